#!/usr/bin/env python3
"""Computed columns, samples, shuffles, duplicates, splits and marks.

Usage: curating_test.py PATH_TO_TSCOPE [unittest options]
"""
import collections
import json
import os

from support import Case, FIXTURES, example, field, framed, main, payloads_of, records


class WithNumbers(Case):
    def setUp(self):
        super().setUp()
        self.path = self.write("d.tfrecord", records(*({"id": [n], "user": [n % 50]} for n in range(1000))))

    def ids(self, *options, path=None, **others):
        return [row["id"][0] for row in self.rows(path or self.path, *options, **others)]


class Setting(Case):
    def values(self, expression, *rows):
        return [row.get("out")
                for row in self.rows(self.write("d.tfrecord", records(*rows)), "--set", f"out={expression}")]

    def test_if_goes_item_by_item(self):
        rows = {"a": [7, 1, 7]}, {"a": [7]}, {"a": []}, {}
        self.assertEqual(self.values("if(a == 7, 2, a)", *rows), [[2, 1, 2], [2], [], None])
        self.assertEqual(self.values("if(a != 7, a)", *rows), [[1], None, [], None])
        self.assertEqual(self.values("if(missing(a), 0, a)", *rows), [[7, 1, 7], [7], [], [0]])
        self.assertEqual(self.values('if(a > 1, "big", "small")', *rows[:2]), [["big", "small", "big"], ["big"]])
        self.assert_refused(["cat", "d.tfrecord", "--set", 'b=if(a, 1, "x")'], "either way")
        self.assert_refused(["cat", "d.tfrecord", "--set", "a==1"], "NAME=EXPR")

    def test_no_value_is_dropped_or_retyped_in_silence(self):
        path = self.write("d.tfrecord", records({"a": [1, 2, 3], "b": [1, 2], "raw": [b"abcd"]}))
        for assignment in ("a=if(b == 1, 0, a)", "a=if(a == 3, b, a)"):
            self.assert_refused(["cat", path, "--set", assignment], "not as many values")
        self.assert_refused(["export", path, "--decode", "raw=uint8[4]", "--set", "raw=raw + 1", "-o", "o.tfrecord"],
                            "decoded")

    def test_steps_stay_where_they_are(self):
        def steps(name, *lists):
            features = b"".join(field(1, field(3, field(1, bytes(each)))) for each in lists)
            return field(1, field(1, name) + field(2, features))
        path = self.write("d.tfrecord", framed(field(2, steps(b"k", [1], [2], [3]) + steps(b"s", [7, 1], [2]))))
        for assignment, expected in (("k=if(row() == 9, s, k)", [[1], [2], [3]]), ("k=5", [[5]])):
            self.tscope("export", path, "--set", assignment, "--force", "-o", "out.tfrecord")
            self.assertEqual(self.rows("out.tfrecord")[0]["k"], expected)

    def test_a_column_has_one_type(self):
        path = self.write("d.tfrecord", records({"x": [-1.5], "n": [4]}, {"x": [2.5], "n": [3]}))
        sets = ["--set", "a=if(x > 0, x, 0)", "--set", "b=n / 2", "--set", "c=n > 3", "--set", "d=b * 2"]
        self.assertEqual([(each["name"], each["dtype"]) for each in self.report("ls", path, *sets)["columns"]][:4],
                         [("a", "float32"), ("b", "float64"), ("c", "int64"), ("d", "float64")])
        self.assert_refused(["cat", path, "--set", "n=n * 4611686018427387904"], "int64 cannot hold")

    def test_unchanged_records_keep_their_bytes(self):
        payloads = [example({"z": [b"\xff"], "label": [n], "a": [0.5]}) for n in (1, 7, 3)]
        names = self.write("names.txt", b"".join(b"c%d\n" % n for n in range(8)))
        self.tscope("export", self.write("d.tfrecord", framed(*payloads)), "--set", "label=if(label == 7, 2, label)",
                    "--labels", f"label={names}", "--sort=-row()", "-o", "out.tfrecord")
        self.assertEqual(payloads_of(self.folder / "out.tfrecord")[::2], payloads[::-2])
        self.assertEqual(self.rows("out.tfrecord")[1], self.rows("d.tfrecord")[1] | {"label": [2]})

    def test_a_sequence_example_stays_one(self):
        before = self.rows(FIXTURES / "clips")
        name = next(name for name, cell in before[0].items()
                    if cell and isinstance(cell[0], list) and cell[0] and not isinstance(cell[0][0], (str, dict)))
        self.tscope("export", FIXTURES / "clips", "--set", f"copy=`{name}` + 0", "--set", "n=1", "-o", "out.tfrecord")
        self.assertEqual(self.rows("out.tfrecord", "--limit", 1), [before[0] | {"copy": before[0][name], "n": [1]}])

    def test_hashes_never_change(self):
        self.assertEqual(self.values("hash(a)", {"a": [1, 2]}, {"a": [1.0, 2.0]}, {"a": ["x"]}),
                         [[0.9874053011990321]] * 2 + [[0.8738394942182487]])

    def test_search_looks_into_all_text(self):
        path = self.write("d.tfrecord", records({"a": ["The  Café (x)"]}, {"b": ["", "the café"]}, {"a": ["the"]},
                                                {"a": [b"\xffthe caf\xc3\xa9"]}, {"t": [0, 1]}))
        self.assertEqual(self.count(path, "--where", 'search("the CAFÉ")'), 2)
        self.assertEqual(self.count(path, "--where", 'search("(x")', "--columns", "b"), 1)
        self.assert_refused(["count", path, "--where", '"café"'], "search()")
        vocabulary = self.write("v.txt", "the\ncafé\n".encode())
        self.assertEqual(self.count(path, "--where", 'search("the café")', "--vocab", f"t={vocabulary}"), 3)

    def test_dates(self):
        path = self.write("d.tfrecord", records(*({"t": [t]} for t in (1790000000, 1790000000250, -1, 179 * 10 ** 16))))
        self.assertEqual([row["t"][0] for row in self.rows(path, "--dates", "t")],
                         ["2026-09-21T14:13:20Z", "2026-09-21T14:13:20.25Z", "1969-12-31T23:59:59Z",
                          "2026-09-21T14:13:20Z"])
        self.assertEqual(self.count(path, "--dates", "t", "--where", 't > "2026-09-21 14:13:20"'), 1)
        self.assert_refused(["count", path, "--dates", "t", "--where", 't > "2026-02-30"'], "write a date")


class Drawing(WithNumbers):
    def test_the_steps_come_in_order(self):
        ids = self.ids("--set", "user=user % 20", "--where", "id >= 500", "--unique", "user", "--sample", 7)
        self.assertEqual((len(ids), ids), (7, sorted(ids)))
        self.assertLessEqual(set(ids), set(range(500, 520)))
        self.assertEqual(self.count(self.path, "--unique", "*", "--columns", "user"), 1000)
        self.assertEqual([self.count(self.path, "--sample", size) for size in (0, 999, 5000, "100%")],
                         [0, 999, 1000, 1000])

    def test_a_seed_gives_one_result(self):
        shuffled = self.ids("--shuffle", "--seed", 5)
        self.assertEqual(sorted(shuffled), list(range(1000)))
        self.assertEqual(self.ids("--shuffle", "--seed", 5,
                                  prepare=lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])), shuffled)
        self.assertEqual(self.ids("--shuffle", "--seed", 5, "--limit", 9), shuffled[:9])
        self.assertNotEqual(self.ids("--shuffle"), shuffled)
        self.assert_refused(["cat", self.path, "--seed", 5], "no effect")
        self.assert_refused(["cat", self.path, "--shuffle", "--sort", "id"], "Choose one")

    def test_draws_are_uniform(self):
        orders, samples = collections.Counter(), collections.Counter()
        for seed in range(120):
            orders[tuple(self.ids("--rows", ":3", "--shuffle", "--seed", seed))] += 1
            samples.update(number // 100 for number in self.ids("--sample", 25, "--seed", seed))
        # Chi-squared, which passes these bounds once in a thousand times.
        self.assertLess(sum((orders[order] - 20) ** 2 / 20 for order in orders) + 20 * (6 - len(orders)), 20.5)
        self.assertLess(sum((samples[tenth] - 300) ** 2 / 300 for tenth in range(10)), 27.9)

    def test_a_finding_names_the_records_of_a_sample(self):
        found = self.report("check", self.path, "--sample", 300, "--columns", "user")["findings"][0]
        self.assertEqual(self.count(self.path, "--where", found["where"]), found["count"])

    def test_splits_share_no_record_and_no_key(self):
        self.tscope("export", self.path, "--shuffle", "--splits", "train=80,test=20", "--keep-together", "user",
                    "--columns", "id", "-o", "out.tfrecord.gz")
        train, test = (self.ids(path=f"out-{name}.tfrecord.gz") for name in ("train", "test"))
        self.assertEqual(sorted(train + test), list(range(1000)))
        self.assertEqual(test, self.ids("--shuffle", "--where", 'hash(user, "train", "test") >= 0.8'))
        self.assert_refused(["export", self.path, "--splits", "a=50,test=50", "-o", "out.tfrecord.gz"], "out-test")
        self.assert_refused(["export", self.path, "--splits", "a=50,b=40", "-o", "x.csv"], "90%")


class Marks(WithNumbers):
    def test_they_follow_their_records_or_are_lost(self):
        self.tscope("view", self.path, "--marks", "3,5,7", "--where", "marked()", "-o", "v.tsview")
        self.assertEqual(json.loads((self.folder / "v.tsview").read_text())["marks"][0], "3:ac9518ebc2c6dba1")
        self.assertEqual(self.ids(path="v.tsview"), [3, 5, 7])
        self.write("d.tfrecord", records(*({"id": [n], "user": [n]} for n in (0, 1, 2, 4, 6, 8, 3, 9, 7, 7))))
        self.assertEqual(self.ids(path="v.tsview"), [3])
        self.assertIn("2 of 3 marked records cannot be found", self.messages)
        self.assertEqual(self.count("v.tsview", "--set", "m=marked()", "--where", "m == 1"), 1)


if __name__ == "__main__":
    main(__doc__)
