#!/usr/bin/env python3
"""Saved views, and the options that came with them.

Usage: views_test.py PATH_TO_TSCOPE [unittest options]
"""
import json
import shutil

from support import RUN, SHAPES, TABLE, Case, main, png, records


class Views(Case):
    options = ["--split", "train", "--where", 'image/object/class/label == "circle"', "--sort", "size(image/encoded)",
               "--descending", "--limit", 40, "--labels", "image/object/class/label=work/shapes/label_map.pbtxt"]

    def setUp(self):
        super().setUp()
        shutil.copytree(SHAPES, self.folder / "work/shapes")

    def test_a_view_does_what_its_options_do_wherever_it_is_moved(self):
        commands = (["cat"], ["count"], ["ls"], ["stats", "--json"], ["verify"], ["schema"],
                    ["export", "--format", "csv", "-o", "-"])
        expected = [self.tscope(*command, "work/shapes", *self.options) for command in commands]
        self.tscope("view", "work/shapes", *self.options, "-o", "work/v.tsview")
        (self.folder / "work").rename(self.folder / "else [where]")
        self.assertEqual([self.tscope(*command, "else [where]/v.tsview") for command in commands], expected)
        self.assertEqual(self.report("info", "else [where]/v.tsview")["records"], 240)

    def test_a_pattern_moves_too(self):
        self.tscope("view", "work/shapes/train-*", "-o", "work/v.tsview")
        self.assertEqual(json.loads((self.folder / "work/v.tsview").read_text()),
                         {"version": 1, "paths": ["shapes/train-*"]})
        (self.folder / "work").rename(self.folder / "run [2]")
        self.assertEqual(self.count("run [2]/v.tsview"), 240)

    def test_a_filter_narrows_and_other_options_replace(self):
        self.tscope("view", TABLE, "--where", "id < 5 or id > 97", "--sort=-id", "--limit", 1, "--columns", "name",
                    "-o", "v.tsview")
        self.assertEqual(self.rows("v.tsview"), [{"name": ["row 99"]}])
        self.assertEqual(self.rows("v.tsview", "--where", "id % 2 == 0", "--limit", 3, "--columns", "id"),
                         [{"id": [98]}, {"id": [4]}, {"id": [2]}])
        self.assert_refused(["count", "v.tsview", "--where", "id > 0) or (true"], "position 7")

    def test_nothing_is_saved_that_would_not_open_or_would_replace(self):
        self.tscope("view", TABLE, "-o", "v.tsview")
        self.assert_refused(["view", TABLE, "-o", "v.tsview"], "--force")
        self.assert_refused(["view", "v.tsview", "--force", "-o", "v.tsview"], "input")
        self.assert_refused(["export", "v.tsview", "--format", "csv", "--force", "-o", "v.tsview"], "input")
        self.assert_refused(["view", TABLE, "-o", "v.json"], ".tsview")
        self.assert_refused(["view", TABLE, "--sort", "scor", "-o", "new.tsview"], '"score"')
        self.assert_refused(["view", RUN, "--columns", "a", "-o", "new.tsview"], "--columns")
        self.assert_refused(["count", "v.tsview", TABLE], "pooled")

    def test_a_view_that_no_longer_fits_is_an_error(self):
        self.write("data", records({"a": [1]}))
        self.tscope("view", "data", "--where", "a > 0", "-o", "v.tsview")
        self.write("data", records({"b": [1]}))
        self.assert_refused(["count", "v.tsview"], '"a"')

    def test_two_views_are_compared_each_as_it_is(self):
        self.tscope("view", TABLE, "--where", "id < 60", "-o", "a.tsview")
        self.tscope("view", TABLE, "--where", "id >= 50", "-o", "b.tsview")
        counts = [[self.report("diff", *arguments, status=1)[key]
                   for key in ("records_a", "records_b", "shared_records")]
                  for arguments in (["a.tsview", "b.tsview"], ["a.tsview", TABLE, "--where", "id > 9"],
                                    [TABLE, TABLE, "--where", "id < 3", "--where-b", ""],
                                    [TABLE, TABLE, TABLE.with_name("table-gzip"), "--paths-a", 1, "--limit", 150])]
        self.assertEqual(counts, [[60, 50, 10], [50, 90, 50], [3, 100, 3], [100, 150, 150]])

    def test_a_part_of_a_mixed_folder_can_be_picked(self):
        self.assertEqual(self.report("info", RUN, "--pick", "log")["payload"], "tensorflow.Event")
        self.assertIn("saves", self.report("info", RUN, "--pick", "checkpoints"))
        self.assert_refused(["info", RUN, "--pick", "records"], "no records")


class Orders(Case):
    def test_every_format_keeps_the_order(self):
        options = ["--sort", "id % 10", "--descending", "--limit", 3]
        for name in ("out.tfrecord", "out.tfrecord.gz"):
            self.tscope("export", TABLE, *options, "-o", name)
            self.assertEqual([row["id"] for row in self.rows(name)], [[9], [19], [29]])
        self.tscope("export", TABLE, *options, "-o", "out.npz")
        self.assertEqual(self.rows("out.npz", "--tensor", "id")[0]["values"], [[9], [19], [29]])
        self.tscope("export", TABLE, *options[:3], "--format", "files", "-o", "out")
        self.assertEqual([line.split(",")[0] for line in (self.folder / "out/index.csv").read_text().split("\n")[:3]],
                         ["record", "9", "19"])

    def test_the_limit_is_of_the_sorted_records_for_every_command(self):
        column, = self.report("stats", TABLE, "--columns", "id", "--sort", "score", "--descending", "--limit",
                              3)["columns"]
        self.assertEqual((column["min"], column["max"]), (97, 99))

    def test_the_largest_weights(self):
        listed = self.report("ls", RUN, "--weights-only", "--sort", "values", "--descending", "--limit", 2)["tensors"]
        self.assertEqual([tensor["values"] for tensor in listed], [4608, 3072])

    def test_a_mistake_is_pointed_at(self):
        self.assert_refused(["cat", TABLE, "--sort", "len(tags"], "The order has a mistake at position 9")


class Checks(Case):
    def test_boxes_under_any_names(self):
        examples = [{"id": [i], "photo": [png(40, 40)], "l": [1.], "t": [0.5], "r": [0.5 if i == 2 else 1.2], "b": [1.]}
                    for i in range(4)]
        self.write("in", records(*examples))

        def found(boxes):
            findings = self.report("check", "in", "--boxes", boxes, status=1)["findings"]
            for finding in findings:
                self.assertEqual(self.count("in", "--boxes", boxes, "--where", finding["where"]), finding["count"])
            return {finding["id"]: finding["records"] for finding in findings}
        self.assertEqual(self.report("check", "in")["findings"], [])
        self.assertEqual(found("l,t,r,b:pixels"), {"box-inverted": [2]})
        self.assertEqual(found("l,t,r,b:relative"), {"box-inverted": [2], "box-outside": [0, 1, 3]})
        self.assert_refused(["check", "in", "--boxes", "l,t,r"], "four")
        self.assert_refused(["check", "in", "--boxes", "l,t,r,photo"], "photo")

    def test_waived_findings_are_counted_and_change_the_status(self):
        self.write("in", records(*({"id": [i], "a": [float("nan")], "b": [float("nan")]} for i in range(2))))
        report = self.report("check", "in", "--ignore", "nan:a", status=1)
        self.assertEqual(([finding["column"] for finding in report["findings"]], report["waived"]), (["b"], 1))
        self.tscope("view", "in", "--ignore", "nan", "-o", "v.tsview")
        self.assertEqual(self.tscope("check", "v.tsview"), "No findings.\n2 findings waived.\n")
        self.assertEqual(self.count("v.tsview", "--where", 'finding("nan")'), 2)
        self.assertIn("No NaN", self.tscope("check", RUN, "--all-steps", "--ignore", "nan"))
        self.assert_refused(["check", "in", "--ignore", "nans"], '"nan"')


if __name__ == "__main__":
    main(__doc__)
