#!/usr/bin/env python3
"""Uses the Python package as its manual does, and on damaged data.

Usage: python_package.py PATH_TO_TSCOPE [unittest options]
"""
import contextlib
import doctest
import gc
import os
import re
import signal
import subprocess
import sys
from pathlib import Path
from unittest import mock

import duckdb
import polars

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "app" / "cli"))
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "packaging" / "python"))
import tensorscope  # noqa: E402
from support import ROOT, SHAPES, Case, main, records  # noqa: E402


def children():
    return [int(pid) for path in Path("/proc/self/task").glob("*/children") for pid in path.read_text().split()]


class Package(Case):
    def setUp(self):
        super().setUp()
        self.environment["PATH"] = f"{self.program.parent}:{os.environ['PATH']}"
        self.enterContext(mock.patch.dict(os.environ, self.environment))
        self.enterContext(contextlib.chdir(self.folder))
        self.write("-a.tfrecord", records(*({"x": [i], "a,b\\": ["t"]} for i in range(5))))

    def write_long(self):
        """Its stream is far more than a pipe holds."""
        return self.write("long.tfrecord", records({"text": ["x" * 1000]}) * 20_000)

    def test_the_manual(self):
        examples = re.findall(r"```pycon\n(.*?)```", (ROOT / "docs" / "python.md").read_text(), re.DOTALL)
        with contextlib.chdir(SHAPES.parent):
            outcome = doctest.DocTestRunner().run(
                doctest.DocTestParser().get_doctest("".join(examples), {}, "python.md", None, 0))
        self.assertEqual((outcome.failed, outcome.attempted), (0, 6))

    def test_names_and_values_stay_what_they_are(self):
        table = tensorscope.read(Path("-a.tfrecord"), columns=["a,b\\", "x", "y"], sort="-x", rows=range(1, 4),
                                 set={"y": "x * 2"}, shuffle=False, split=None).read_all()
        self.assertEqual(table.to_pylist(), [{"a,b\\": "t", "x": x, "y": 2 * x} for x in (3, 2, 1)])
        self.assertEqual(tensorscope.read("-a.tfrecord", where="", limit=0).read_all().num_rows, 0)
        self.assertEqual(tensorscope.read("-a.tfrecord", as_="bytes").schema.names, ["bytes"])

    def test_reports_are_those_of_the_command_line(self):
        self.assertEqual(tensorscope.stats(SHAPES, split="train", bins=3),
                         self.report("stats", SHAPES, "--split", "train", "--bins", 3))
        self.assertEqual(tensorscope.check(SHAPES, split="train", ignore=["box-empty", "box-inverted"]),
                         self.report("check", SHAPES, "--split", "train", "--ignore", "box-empty", "--ignore",
                                     "box-inverted", status=1))

    def test_mistakes_are_exceptions_with_our_message(self):
        for function in (tensorscope.read, tensorscope.stats, tensorscope.check):
            with self.assertRaisesRegex(tensorscope.Error, "Did you mean") as caught:
                function("-a.tfrecord", where="xx > 1")
            self.assertNotIsInstance(caught.exception, tensorscope.DamageError)
        with mock.patch.dict(os.environ, PATH="/nowhere"), self.assertRaisesRegex(tensorscope.Error, "not on PATH"):
            tensorscope.read("-a.tfrecord")

    def test_damage_is_never_a_short_table_in_silence(self):
        path = self.write("cut.tfrecord", (self.folder / "-a.tfrecord").read_bytes()[:-3])
        for use in (lambda: tensorscope.read(path).read_all(), lambda: tensorscope.stats(path)):
            with self.assertRaisesRegex(tensorscope.DamageError, "record 4"):
                use()
        with self.assertWarnsRegex(tensorscope.DataWarning, "record 4"):
            self.assertEqual(tensorscope.read(path, skip_damaged=True).read_all().num_rows, 4)
        with self.assertWarnsRegex(tensorscope.DataWarning, "record 4"):
            self.assertEqual(len(tensorscope.check(path)["problems"]), 1)

    def test_a_process_that_dies_fails_every_kind_of_reader(self):
        path = self.write_long()
        uses = (lambda reader: reader.read_all(), polars.DataFrame,
                lambda reader: duckdb.from_arrow(reader).count("*").fetchall())
        for use in uses:
            reader = tensorscope.read(path)
            os.kill(*children(), signal.SIGKILL)
            with self.assertRaisesRegex(Exception, "ended by signal 9"):
                use(reader)

    def test_no_process_is_left_behind(self):
        path = self.write_long()
        for batches_read in (0, 1):
            reader = tensorscope.read(path)
            for _ in range(batches_read):
                reader.read_next_batch()
            self.assertEqual(len(children()), 1)
            del reader
            gc.collect()
            self.assertEqual(children(), [])
        reader = tensorscope.read(path)
        self.assertEqual((reader.read_all().num_rows, children()), (20_000, []))

    def test_show_opens_the_window(self):
        with mock.patch.dict(os.environ, QT_QPA_PLATFORM="offscreen", XDG_CONFIG_HOME=str(self.folder)):
            self.assertEqual(tensorscope.show("-a.tfrecord", screenshot="window.png").wait(), 0)
        self.assertTrue(Path("window.png").read_bytes().startswith(b"\x89PNG"))

    def test_pip_installs_it_from_git(self):
        subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", "--no-index", "--no-deps",
                        "--no-build-isolation", "--target", "site", f"git+{ROOT.as_uri()}"], check=True)
        script = "import tensorscope; print(tensorscope.__file__, tensorscope.stats('-a.tfrecord')['records'])"
        printed = subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONPATH": "site"})
        self.assertEqual(printed.decode().split(), [str(self.folder / "site/tensorscope/__init__.py"), "5"])
        self.assertTrue(Path("site/tensorscope/py.typed").exists())


if __name__ == "__main__":
    main(__doc__)
