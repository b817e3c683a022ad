#!/usr/bin/env python3
"""The numbers of a log in their long form.

Usage: curves_test.py PATH_TO_TSCOPE [unittest options]
"""
import math
import struct

from support import Case, RUN, TABLE, field, framed, main, png, varint


def event(step, **values):
    """Of numbers and pictures, logged at the second 1000 + step."""
    def content(value):
        return field(4, field(4, value)) if isinstance(value, bytes) else b"\x15" + struct.pack("<f", value)
    summary = b"".join(field(1, field(1, tag.encode()) + content(value)) for tag, value in values.items())
    return b"\x09" + struct.pack("<d", 1000 + step) + b"\x10" + varint(step) + field(5, summary)


class Curves(Case):
    def setUp(self):
        super().setUp()
        self.write("logs/a/events.out.tfevents.1", framed(event(1, loss=0.5, lr=2.0), event(2, picture=png(2, 2)),
                                                          event(2, loss=math.nan), event(1, loss=0.25)))
        self.write("logs/b/events.out.tfevents.1", framed(event(7, **{"=sum": 1.0})))
        self.table = ["run,tag,step,wall_time,value", "a,loss,1,1001.0,0.5", "a,lr,1,1001.0,2.0", "a,loss,2,1002.0,NaN",
                      "a,loss,1,1001.0,0.25", "b,'=sum,7,1007.0,1.0"]

    def test_a_row_for_each_number(self):
        self.assertEqual(self.tscope("curves", "logs").splitlines(), self.table)
        curves = {(each["run"], each["tag"]): (each["steps"], each["values"])
                  for each in self.report("curves", "logs")["curves"]}
        self.assertEqual(curves, {("a", "loss"): ([1, 2, 1], [0.5, "NaN", 0.25]), ("a", "lr"): ([1], [2]),
                                  ("b", "=sum"): ([7], [1])})

    def test_check_says_where_a_nan_began(self):
        self.assertIn("first at step 2 of the run a", self.tscope("check", "logs", status=1))

    def test_it_respects_the_selection(self):
        self.assertEqual(self.tscope("curves", "logs", "--columns", "lr").splitlines()[1:], self.table[2:3])
        self.assertEqual(self.tscope("curves", "logs", "--columns", "summary/lr").splitlines()[1:], self.table[2:3])
        self.assertEqual(self.tscope("curves", "logs", "--where", "step == 2").splitlines()[1:], self.table[3:4])
        self.assertEqual(self.tscope("curves", "logs", "--where", "step > 9").splitlines(), self.table[:1])

    def test_a_table_is_exported_in_that_form_unless_columns_are_chosen(self):
        self.assertEqual(self.tscope("export", "logs", "--format", "csv", "-o", "-").splitlines(), self.table)
        self.tscope("export", "logs", "-o", "log.npz")
        arrays = {tensor["name"]: tensor["shape"] for tensor in self.report("ls", "log.npz")["tensors"]}
        self.assertEqual(arrays, dict.fromkeys(self.table[0].split(","), [5, 1]))
        chosen = self.tscope("export", "logs", "--columns", "step,summary/lr", "--limit", 1, "--format", "csv", "-o",
                             "-")
        self.assertEqual(chosen.splitlines(), ["step,summary/lr", "1,2.0"])

    def test_damage_is_told_and_the_rest_is_given(self):
        path = self.folder / "logs/a/events.out.tfevents.1"
        path.write_bytes(path.read_bytes().replace(b"lr", b"LR"))
        self.assertEqual(self.tscope("curves", "logs", status=1).splitlines()[1:], self.table[3:])
        self.assertIn("checksum", self.messages)
        self.assertEqual(len(self.report("curves", "logs", status=1)["curves"]), 2)

    def test_the_folder_of_a_run_means_its_log(self):
        self.assertEqual({each["tag"] for each in self.report("curves", RUN)["curves"]},
                         {"accuracy", "learning_rate", "loss"})
        self.assert_refused(["curves", TABLE], "not a log")
        self.assert_refused(["curves", RUN / "ckpt-1"], "tensors")


if __name__ == "__main__":
    main(__doc__)
