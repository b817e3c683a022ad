#!/usr/bin/env python3
"""Groups, rankings, drift, stray values and reports.

Usage: questions_test.py PATH_TO_TSCOPE [unittest options]
"""
import math
import random
from html.parser import HTMLParser

from support import Case, RUN, main, records


class Groups(Case):
    def groups(self, *options):
        return {tuple(group["key"]): group for group in self.report("group", "d.tfrecord", *options)["groups"]}

    def test_lists_count_once_under_each_value_and_none_under_null(self):
        self.write("d.tfrecord", records({"k": [1, 1, 2], "v": [1.0, math.nan]}, {"k": [2], "v": [3.0]}, {"k": []}, {}))
        groups = self.groups("--by", "k", "--columns", "v")
        self.assertEqual({key: each["records"] for key, each in groups.items()}, {(1,): 1, (2,): 2, (None,): 2})
        self.assertEqual(groups[2,]["columns"], [{"name": "v", "values": 3, "mean": 2, "std": 1, "min": 1, "max": 3}])
        self.assertIsNone(groups[None,]["columns"][0]["mean"])
        self.assertEqual(self.groups("--by", "k", "--by", "len(v) > 1")[2, 1]["records"], 1)

    def test_large_integers_stay_exact(self):
        self.write("d.tfrecord", records(*({"k": [2 ** 62 + n % 2], "t": [2 ** 62 + n]} for n in range(4))))
        figures = self.groups("--by", "k", "--columns", "t")[2 ** 62 + 1,]["columns"][0]
        self.assertEqual((figures["min"], figures["max"], figures["std"]), (2 ** 62 + 1, 2 ** 62 + 3, 1))

    def test_only_floats_with_many_values_are_binned(self):
        self.write("d.tfrecord", records(*({"x": [n / 1000], "few": [n % 3 / 10]} for n in range(1000))))
        self.assertEqual(set(self.groups("--by", "few")), {(0,), (0.1,), (0.2,)})
        for group in self.groups("--by", "x").values():
            self.assertEqual((group["records"], self.count("d.tfrecord", "--where", group["where"])), (50, 50))

    def test_too_many_are_refused(self):
        self.write("d.tfrecord", records({"a": list(range(1001)), "b": list(range(1000))}))
        self.assert_refused(["group", "d.tfrecord", "--by", "a", "--by", "b"], "1,000,000")
        self.assert_refused(["group", "d.tfrecord", "--by", "c"], '"c"')


class Ranking(Case):
    def test_any_shape_counts_and_ids_do_not(self):
        chance, rows = random.Random(1), []
        for number in range(2000):
            x = chance.uniform(-1, 1)
            y = int(abs(x) > 0.5)
            rows.append({"y": [y], "bowl": [x], "noise": [chance.random()], "id": [chance.getrandbits(40)],
                         "name": [f"user{number}"], "code": [2 * chance.randrange(60) + y],
                         "list": [0] * (2 + y)} | ({"there": [1.0]} if y else {}))
        path = self.write("d.tfrecord", records(*rows))
        scores = {each["name"]: each["score"] for each in self.report("rank", path, "--target", "y")["columns"]}
        self.assertEqual({name for name, score in scores.items() if score > 0.85}, {"bowl", "code", "list", "there"})
        self.assertEqual({name for name, score in scores.items() if score < 0.01}, {"noise", "id", "name"})
        self.assertNotIn("bowl", self.tscope("rank", path, "--target", "bowl > 0"))
        self.assert_refused(["rank", path, "--target", "y", "--where", "y == 1"], "one value")


class Drift(Case):
    def test_drift_is_told_from_noise(self):
        chance = random.Random(2)
        for name, shift in (("a", 0), ("b", 1)):
            self.write(f"{name}.tfrecord", records(*(
                {"still": [chance.gauss(0, 1)], "moved": [chance.gauss(0.4 * shift, 1)], "id": [f"{name}{number}"],
                 "rare": [f"v{int(chance.paretovariate(0.3))}"], "kind": ["xy"[chance.random() < 0.2 + 0.3 * shift]]}
                | ({"gone": [1]} if number % 20 >= 1 + 7 * shift else {}) for number in range(1500))))
        columns = self.report("diff", "a.tfrecord", "b.tfrecord", status=1)["columns"]
        self.assertEqual([each["drifted"] for each in columns], [True] * 3 + [False] * 3)
        notes = {each["name"]: each["note"] for each in columns[:3]}
        self.assertEqual(notes["gone"], "present in 95%, then 60%")
        self.assertRegex(notes["moved"], "^median ")
        self.assertRegex(notes["kind"], "^[xy] is ")

    def test_a_new_value_is_drift(self):
        for name, new in (("a", 0), ("b", 60)):
            self.write(f"{name}.tfrecord", records(*({"k": ["new" if n < new else "xyz"[n % 3]]} for n in range(3000))))
        self.assertIn("new is 0%, then 2.0%", self.tscope("diff", "a.tfrecord", "b.tfrecord", status=1))


class StrayValues(Case):
    def findings(self, values):
        path = self.write("d.tfrecord", records(*({"x": [value], "id": [n]} for n, value in enumerate(values))))
        found = self.report("check", path)["findings"]
        for finding in found:
            self.assertEqual(self.count(path, "--where", finding["where"]), finding["count"])
        return {finding["id"]: finding["count"] for finding in found}

    def test_both_are_found(self):
        chance = random.Random(3)
        usual = [chance.gauss(5, 1) for _ in range(1000)]
        self.assertEqual(self.findings(usual + [-999.0] * 40 + [3e4, -5e3]), {"outlier": 2, "sentinel": 40})
        self.assertEqual(self.findings([n % 90 for n in range(500)] + [9999] * 3), {"sentinel": 3})
        self.assertEqual(self.findings([1000 + n % 90 for n in range(500)] + [-1] * 9), {"sentinel": 9})

    def test_long_tails_and_classes_are_left_alone(self):
        chance = random.Random(4)
        for draw in (lambda: chance.lognormvariate(0, 2), lambda: int(chance.paretovariate(1)),
                     lambda: min(chance.randrange(1010), 999), lambda: chance.choice([0, 999]),
                     lambda: chance.randrange(-1, 9),
                     lambda: chance.expovariate(0.01) * (chance.random() < 0.03), lambda: chance.uniform(-999, 0)):
            self.assertEqual(self.findings([draw() for _ in range(2000)]), {})


class Page(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, data):
        self.text += data


class Reports(Case):
    def page(self, *arguments):
        page = Page(self.tscope("report", *arguments, "-o", "-"))
        self.assertFalse(page.tags & {"script", "img", "link", "a", "i"})
        self.assertFalse([name for name in page.attributes if name.startswith("on") or name in ("src", "href")])
        self.assertIn("svg", page.tags)
        return page.text

    def test_the_users_text_stays_text(self):
        odd = '"><script src=x onload=y></script>'
        path = self.write("<i>.tfrecord",
                          records(*({odd: [f"<i>{n % 2}"], "x": [n or math.nan]} for n in (0, 1.0, 2.0))))
        text = self.page(path, "--by", f"`{odd}`", "--target", f"`{odd}`", "--means", "x")
        for words in (odd, "<i>0", "<i>.tfrecord", "record 0: NaN", "What predicts", "tscope report"):
            self.assertIn(words, text)
        self.assertIn(odd, self.page(path, path, "--where-b", "x > 1"))
        self.assert_refused(["report", path, "-o", path, "--force"], "input")

    def test_models_and_their_comparison(self):
        self.assertIn("classifier/logits/kernel", self.page(RUN / "ckpt-7"))
        self.assertIn("every layer moved", self.page(RUN / "ckpt-6", RUN / "ckpt-7"))


if __name__ == "__main__":
    main(__doc__)
