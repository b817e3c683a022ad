#!/usr/bin/env python3
"""Has pyarrow, Polars and DuckDB read our Parquet and Arrow, and holds groups and draws against pandas.

Usage: tables.py PATH_TO_TSCOPE [unittest options]
"""
import math
import random
import sys
from pathlib import Path

import duckdb
import polars
import pyarrow as pa
import pyarrow.parquet as pq
import tensorflow as tf

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "app" / "cli"))
from support import Case, example, main  # noqa: E402


class WithRecords(Case):
    def save(self, payloads):
        with tf.io.TFRecordWriter(str(self.folder / "d.tfrecord")) as writer:
            for payload in payloads:
                writer.write(payload)
        return "d.tfrecord"

    def read_back(self, *arguments):
        """The table as pyarrow has it, once all readers have agreed."""
        for suffix in ("parquet", "arrow"):
            self.tscope("export", *arguments, "--force", "-o", f"out.{suffix}")
        parquet, arrow = str(self.folder / "out.parquet"), str(self.folder / "out.arrow")
        table = pa.ipc.open_file(arrow).read_all()
        table.validate(full=True)
        stream = self.start("export", *arguments, "--format", "arrow", "-o", "-").communicate()[0]
        self.assertTrue(pa.ipc.open_stream(stream).read_all().equals(table))
        self.assertTrue(pq.read_table(parquet).equals(table))
        rows = table.to_pylist()
        self.assertTrue(polars.read_parquet(parquet).to_dicts() == rows)
        self.assertTrue(polars.read_ipc(arrow).to_dicts() == rows)
        self.assertTrue(duckdb.read_parquet(parquet).fetchall() == [tuple(row.values()) for row in rows])
        return table


class Tables(WithRecords):
    def test_scalars_lists_and_nulls(self):
        rows = [{"n": [-1], "list": [1, 2], "text": ["é"], "bytes": [b"\xff"], "x": [0.5]}, {"list": [], "text": [""]},
                {"n": [2 ** 62], "bytes": ["a"], "x": [7]}, {"list": [3]}]
        path = self.save(map(example, rows))
        table = self.read_back(path)
        self.assertEqual(table.to_pydict(), {
            "bytes": [b"\xff", None, b"a", None], "list": [[1, 2], [], None, [3]], "n": [-1, None, 2 ** 62, None],
            "text": ["é", "", None, None], "x": [0.5, None, None, None], "x:int64": [None, None, 7, None]})
        self.assertEqual(self.read_back(path, "--rows", "3:").schema, table.schema)
        self.assertEqual(self.read_back(path, "--where", "false").num_rows, 0)

    def test_sequences_are_nested_lists(self):
        steps, payloads = [[[1, 2], [], [3]], [], None, [[]]], []
        for own in steps:
            message = tf.train.SequenceExample()
            message.context.feature["id"].int64_list.value.append(1)
            if own is not None:
                message.feature_lists.feature_list["steps"].SetInParent()
            for step in own or []:
                message.feature_lists.feature_list["steps"].feature.add().int64_list.value.extend(step)
            payloads.append(message.SerializeToString())
        self.assertEqual(self.read_back(self.save(payloads))["steps"].to_pylist(), steps)

    def test_tensors_keep_their_shapes_and_types(self):
        cube = tf.reshape(tf.range(12), [2, 3, 2])
        types = "bool int8 uint8 int16 uint16 int32 uint32 uint64 float16 bfloat16 float64".split()
        tensors = {name: tf.cast(cube, name) for name in types}
        tensors |= {"one": tf.constant(True), "top": tf.constant(2 ** 64 - 1, tf.uint64), "pair": tf.constant([1 + 2j])}
        payloads = [example({name: [tf.io.serialize_tensor(tensor).numpy()] for name, tensor in own.items()})
                    for own in (tensors | {"any": cube}, {"any": cube[0, 0]})]
        options = [word for name in [*tensors, "any"] for word in ("--decode", f"{name}=tensor")]
        table = self.read_back(self.save(payloads), *options).to_pydict()
        for name in types + ["one", "top"]:
            self.assertEqual(table[name], [tensors[name].numpy().tolist(), None], name)
        self.assertEqual((table["pair"][0], table["any/shape"], table["any"][1]), ([1, 2], [[2, 3, 2], [2]], [0, 1]))

    def test_row_groups_have_true_statistics(self):
        chance = random.Random(1)
        path = self.save(example({"id": [n], "name": [f"{n:04}"], "x": [math.nan if n == 5 else 1.0],
                                  "blob": [chance.randbytes(100_000)]}) for n in range(1500))
        self.tscope("export", path, "-o", "out.parquet")
        file = pq.ParquetFile(self.folder / "out.parquet")
        self.assertGreater(file.num_row_groups, 1)
        for index in range(file.num_row_groups):
            ids, chunks = file.read_row_group(index)["id"].to_pylist(), file.metadata.row_group(index)
            self.assertEqual([(chunks.column(n).statistics.min, chunks.column(n).statistics.max) for n in (1, 2)],
                             [(ids[0], ids[-1]), (f"{ids[0]:04}", f"{ids[-1]:04}")])
            self.assertEqual(chunks.column(0).compression, "ZSTD")
        found = duckdb.read_parquet(str(self.folder / "out.parquet")).filter("isnan(x) or id = 1400").project("id")
        self.assertEqual(found.fetchall(), [(5,), (1400,)])


class AgainstPandas(WithRecords):
    def setUp(self):
        super().setUp()
        chance = random.Random(2)
        self.path = self.save(
            example({"id": [n], "a": [chance.randrange(30)], "x": [chance.gauss(1e4, 1)], "pad": ["." * 50]}
                    | ({"b": [chance.choice("pqr")]} if n % 7 else {})) for n in range(40_000))
        self.frame = self.read_back(self.path).to_pandas().astype({"x": float})

    def test_groups(self):
        expected = self.frame.fillna("none").groupby(["a", "b"]).x
        groups = self.report("group", self.path, "--by", "a", "--by", "b", "--columns", "x")["groups"]
        self.assertEqual([group["records"] for group in groups], sorted(expected.size(), reverse=True))
        for group in groups:
            own = expected.get_group((group["key"][0], group["key"][1] or "none"))
            self.assertEqual(group["records"], len(own))
            self.assertAlmostEqual(group["columns"][0]["mean"], own.mean(), places=8)
            self.assertAlmostEqual(group["columns"][0]["std"], own.std(ddof=0), places=8)

    def test_duplicates_samples_and_shuffles(self):
        def frame(*options):
            return self.read_back(self.path, *options).to_pandas()
        self.assertEqual(list(frame("--unique", "a,b").id), list(self.frame.drop_duplicates(["a", "b"]).id))
        sample = frame("--sample", 4000)
        self.assertEqual((len(sample), list(sample.a)), (4000, list(self.frame.a[sample.id])))
        self.assertAlmostEqual(len(frame("--sample", "10%")), 4000, delta=200)
        shuffled = frame("--shuffle").id
        self.assertEqual(sorted(shuffled), list(self.frame.id))
        self.assertLess(max(abs(shuffled.corr(self.frame.id)), abs(shuffled.autocorr())), 0.02)


if __name__ == "__main__":
    main(__doc__)
