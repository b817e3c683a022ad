#!/usr/bin/env python3
"""Reads what tscope exports back with TensorFlow, NumPy, pandas and safetensors.

Usage: read_back.py PATH_TO_TSCOPE [--large] [unittest options]

The inputs are written by TensorFlow, and the expected values are its own reading of them. tests/peers/run
installs those. --large adds an .npz of more than 4 GiB, which takes 9 GB of temporary disk and 5 GB of memory.
"""
import base64
import gzip
import itertools
import json
import os
import random
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import ml_dtypes
import numpy as np
import pandas as pd
import safetensors
import safetensors.numpy
import tensorflow as tf
from google.protobuf import text_format
from tensorflow.core.example.example_parser_configuration_pb2 import ExampleParserConfiguration

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT / "resources" / "samples"
FIXTURES = ROOT / "tests" / "fixtures" / "data"
OBJECT_GRAPH = "_CHECKPOINTABLE_OBJECT_GRAPH"
LISTS = {"int64_list": np.int64, "float_list": np.float32, "bytes_list": object}
TEXTS = ["plain", "", "a,b", 'say "hi"', "two\nlines", "cr\r\nlf", "tab\there", " padded ", "naïve 日本語 🙂", "\\n", "NA"]


def feature(kind, values):
    return tf.train.Feature(**{kind: {"value": values}})


def ints(*values):
    return feature("int64_list", values)


def floats(*values):
    return feature("float_list", values)


def strings(*values):
    return feature("bytes_list", values)


def example(features):
    present = {name: value for name, value in features.items() if value is not None}
    return tf.train.Example(features={"feature": present}).SerializeToString()


def awkward_records(count=300):
    """Extreme numbers, every float bit pattern, text that needs quoting, raw bytes, and missing and empty lists."""
    chance = random.Random(1)
    edges = [0.0, -0.0, np.nan, np.inf, -np.inf, 1e-45, 3.4028235e38, 0.1, 16777216.0]
    return [example({
        "id": ints(i),
        "big": ints(chance.choice([-2 ** 63, 2 ** 63 - 1, 2 ** 53 + 1, -1])),
        "score": floats(edges[i] if i < len(edges) else np.frombuffer(chance.randbytes(4), np.float32)[0]),
        "point/xyz": floats(chance.random(), -chance.random(), i),
        "text": strings(TEXTS[i % len(TEXTS)].encode()),
        "blob": strings(b"\xff" + chance.randbytes(i % 7) + b"\0" * (i % 3)),
        "tokens": ints(*range(-2, i % 6 - 2)),
        "words": strings(*(text.encode() for text in chance.sample(TEXTS, i % 4))),
        "rare": floats(i / 8) if i % 5 == 0 else None,
    }) for i in range(count)]


def write_records(path, records, compression=""):
    tf.data.experimental.TFRecordWriter(str(path), compression).write(tf.data.Dataset.from_tensor_slices(records))
    return path


def read_records(paths, compression=""):
    paths = paths if isinstance(paths, list) else [paths]
    return list(tf.data.TFRecordDataset([str(path) for path in paths], compression).as_numpy_iterator())


def features_of(record):
    features = tf.train.Example.FromString(record).features.feature
    kinds = {name: value.WhichOneof("kind") for name, value in features.items()}
    return {name: np.array(list(getattr(features[name], kind).value), LISTS[kind]) for name, kind in kinds.items()}


def read_checkpoint(prefix):
    reader = tf.train.load_checkpoint(str(prefix))
    return {name: restore(prefix, name, dtype) for name, dtype in reader.get_variable_to_dtype_map().items()}


def restore(prefix, name, dtype):
    tensor, = tf.raw_ops.RestoreV2(prefix=str(prefix), tensor_names=[name], shape_and_slices=[""], dtypes=[dtype])
    return np.asarray(tensor.numpy(), object if dtype == tf.string else None)


def write_checkpoint(prefix, values):
    tf.raw_ops.SaveV2(prefix=str(prefix), tensor_names=list(values), shape_and_slices=[""] * len(values),
                      tensors=[tf.convert_to_tensor(value) for value in values.values()])
    return prefix


def from_json(values, like):
    """Values in tscope's JSON notation, as an array of the type of `like`."""
    if like.dtype == object:
        decode = np.frompyfunc(lambda v: base64.b64decode(v["base64"]) if isinstance(v, dict) else v.encode(), 1, 1)
        return np.asarray(decode(np.array(values, object)), object)
    if like.dtype.kind == "c":
        return np.array(values, object).astype(like.real.dtype).view(like.dtype)[..., 0]
    if like.dtype.kind in "biu":
        return np.array(values, like.dtype)
    return np.array(values, object).astype(np.float64).astype(like.dtype)


def stored_strings(archive, key, name):
    """The strings of an .npz member, with the zero bytes at their ends that NumPy hides."""
    padded = archive[key]
    lengths = archive[f"{name}/lengths"].ravel() if f"{name}/lengths" in archive else itertools.repeat(0)
    return np.array([bytes(s).ljust(n, b"\0") for s, n in zip(padded.ravel(), lengths)], object).reshape(padded.shape)


def dense(value):
    """A parsed feature as a flat array."""
    return np.asarray((value.values if isinstance(value, tf.SparseTensor) else tf.reshape(value, [-1])).numpy())


class Case(unittest.TestCase):
    program = None
    large = False

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.enterContext(np.errstate(all="ignore"))

    def tscope(self, *arguments, status=0):
        result = subprocess.run([self.program, *map(str, arguments)], capture_output=True, cwd=self.folder,
                                env=os.environ | {"XDG_CACHE_HOME": str(self.folder / "cache")})
        self.assertEqual(result.returncode, status, result.stderr.decode())
        return result

    def export(self, source, name, *options):
        self.tscope("export", source, "--force", "-o", name, *options)
        return self.folder / name

    def assert_same(self, got, wanted, name=""):
        """The same type, shape and bits, except that one NaN is as good as another."""
        self.assertEqual((got.dtype, got.shape), (wanted.dtype, wanted.shape), name)
        if wanted.dtype == object:
            self.assertEqual(got.tolist(), wanted.tolist(), name)
            return
        np.testing.assert_array_equal(got != got, wanted != wanted, name)
        known = wanted == wanted
        np.testing.assert_array_equal(got[known].view(np.uint8), wanted[known].view(np.uint8), name)

    def assert_all_same(self, got, wanted):
        self.assertEqual(sorted(got), sorted(wanted))
        self.assertTrue(wanted)
        for name in wanted:
            self.assert_same(got[name], wanted[name], name)


class Records(Case):
    def setUp(self):
        super().setUp()
        self.source = write_records(self.folder / "source", awkward_records())
        self.payloads = read_records(self.source)
        self.rows = [features_of(record) for record in self.payloads]

    def test_tfrecord_keeps_payloads_from_and_to_every_compression(self):
        for given, (suffix, written) in itertools.product(("", "GZIP", "ZLIB", "SNAPPY"), (("", ""), (".gz", "GZIP"))):
            with self.subTest(given=given, written=written):
                source = write_records(self.folder / f"source-{given}", self.payloads, given)
                self.assertEqual(read_records(self.export(source, f"out.tfrecord{suffix}"), written), self.payloads)

    def test_gzip_of_several_members(self):
        plain = self.source.read_bytes()
        source = self.folder / "members.gz"
        source.write_bytes(b"".join(gzip.compress(plain[i:i + 10007]) for i in range(0, len(plain), 10007)))
        self.assertEqual(read_records(self.export(source, "out.tfrecord")), read_records(source, "GZIP"))

    def test_gzip_of_many_megabytes(self):
        chance = random.Random(2)
        payloads = [example({"a": strings(chance.randbytes(size) + bytes(size))})
                    for size in [20_000] * 400 + [5_000_000] + [10] * 1000]
        source = write_records(self.folder / "long", payloads)
        self.assertTrue(read_records(self.export(source, "out.tfrecord.gz"), "GZIP") == payloads)

    def test_shards(self):
        for count, (suffix, compression) in itertools.product((7, 400), ((".tfrecord", ""), (".tfrecord.gz", "GZIP"))):
            with self.subTest(count=count, suffix=suffix):
                self.export(self.source, f"out{suffix}", "--shards", count)
                names = [self.folder / f"out-{i:05}-of-{count:05}{suffix}" for i in range(count)]
                self.assertCountEqual(read_records(names, compression), self.payloads)

    def test_selected_rows_and_columns(self):
        out = self.export(self.source, "out.tfrecord", "--rows", "10:200", "--where", "len(tokens) < 3",
                          "--columns", "rare,tokens,blob,score")
        wanted = [row for row in self.rows[10:200] if len(row["tokens"]) < 3]
        for record, row in zip(read_records(out), wanted, strict=True):
            self.assert_all_same(features_of(record),
                                 {name: row[name] for name in ("rare", "tokens", "blob", "score") if name in row})

    def test_columns_of_sequence_examples(self):
        out = self.export(FIXTURES / "clips", "out.tfrecord", "--columns", "label,frames")
        for got, record in zip(read_records(out), read_records(FIXTURES / "clips"), strict=True):
            wanted = tf.train.SequenceExample.FromString(record)
            del wanted.context.feature["audio"]
            self.assertEqual(tf.train.SequenceExample.FromString(got), wanted)

    def test_repair_of_what_tensorflow_stops_at(self):
        damaged = bytearray(self.source.read_bytes())
        damaged[sum(len(record) + 16 for record in self.payloads[:40]) + 20] ^= 1
        self.source.write_bytes(damaged)
        with self.assertRaises(tf.errors.DataLossError):
            read_records(self.source)
        self.assertEqual(read_records(self.export(self.source, "out.tfrecord", "--skip-damaged")),
                         self.payloads[:40] + self.payloads[41:])

    def test_json_lines(self):
        out = self.export(self.source, "out.jsonl")
        for line, row in zip(out.read_bytes().splitlines(), self.rows, strict=True):
            self.assert_all_same({name: from_json(v, row[name]) for name, v in json.loads(line).items()}, row)
        self.assertEqual(pd.read_json(out, lines=True)["words"].tolist(),
                         [[word.decode() for word in row["words"]] for row in self.rows])

    def test_csv_and_tsv(self):
        for suffix, separator in (("csv", ","), ("tsv", "\t")):
            with self.subTest(suffix):
                out = self.export(self.source, f"out.{suffix}")
                cells = pd.read_csv(out, sep=separator, dtype=str, keep_default_na=False)
                self.assertCountEqual(cells.columns, self.rows[0])
                self.assertEqual(cells["text"].tolist(), [row["text"][0].decode() for row in self.rows])
                for name in ("point/xyz", "tokens", "words"):
                    for cell, row in zip(cells[name], self.rows, strict=True):
                        self.assert_same(from_json(json.loads(cell), row[name]), row[name], name)
                self.assertEqual([base64.b64decode(json.loads(cell)["base64"]) for cell in cells["blob"]],
                                 [row["blob"][0] for row in self.rows])
                typed = pd.read_csv(out, sep=separator, float_precision="round_trip")
                for name in ("id", "big", "score", "rare"):
                    wanted = np.concatenate([row.get(name, np.float32([np.nan])) for row in self.rows])
                    self.assertEqual(typed[name].dtype.kind, wanted.dtype.kind, name)
                    self.assert_same(typed[name].to_numpy().astype(wanted.dtype), wanted, name)

    def test_csv_of_one_column_keeps_rows_that_lack_it(self):
        table = pd.read_csv(self.export(self.source, "out.csv", "--columns", "rare"))
        self.assertEqual(table["rare"].notna().tolist(), ["rare" in row for row in self.rows])

    def test_npz(self):
        with np.load(self.export(self.source, "out.npz"), allow_pickle=False) as archive:
            for name in ("id", "big", "score", "point/xyz", "text", "blob"):
                wanted = np.stack([row[name] for row in self.rows])
                self.assert_same(stored_strings(archive, name, name) if wanted.dtype == object else archive[name],
                                 wanted, name)
            spec = {"tokens": tf.io.RaggedFeature(tf.int64), "words": tf.io.RaggedFeature(tf.string),
                    "rare": tf.io.RaggedFeature(tf.float32)}
            for name, wanted in tf.io.parse_example(self.payloads, spec).items():
                got = tf.RaggedTensor.from_row_splits(archive[f"{name}/values"], archive[f"{name}/row_splits"])
                self.assertEqual(got.to_list(), wanted.to_list(), name)

    def test_npz_of_feature_lists(self):
        spec = {"frames": tf.io.RaggedFeature(tf.float32)}
        wanted = tf.io.parse_sequence_example(read_records(FIXTURES / "clips"), {}, spec)[1]["frames"]
        with np.load(self.export(FIXTURES / "clips", "out.npz")) as archive:
            got = tf.RaggedTensor.from_nested_row_lengths(
                archive["frames/values"], [archive["frames/steps"], archive["frames/step_lengths"]])
        self.assertEqual(got.to_list(), wanted.to_list())

    def test_npy_of_decoded_columns(self):
        rows = [features_of(record) for record in read_records(FIXTURES / "encoded")]
        for column, how, decode in (
                ("pixels", "uint8[height,width]", lambda raw: tf.reshape(tf.io.decode_raw(raw, tf.uint8), [4, 6])),
                ("pixels", "int16[-1,3]", lambda raw: tf.reshape(tf.io.decode_raw(raw, tf.int16), [-1, 3])),
                ("tensor", "tensor", lambda raw: tf.io.parse_tensor(raw, tf.float32))):
            with self.subTest(how):
                out = self.export(FIXTURES / "encoded", "out.npy", "--columns", column, "--decode", f"{column}={how}")
                self.assert_same(np.load(out), np.stack([decode(row[column][0]) for row in rows]))

    def test_files(self):
        source = SAMPLES / "shapes" / "validation-00000-of-00001.tfrecord"
        out = self.export(source, "pictures", "--format", "files")
        index = pd.read_csv(out / "index.csv")
        for name, record in zip(index["image/encoded"], read_records(source), strict=True):
            self.assertEqual(Path(name).suffix, ".jpg")
            self.assertEqual((out / name).read_bytes(), features_of(record)["image/encoded"][0])

    def test_snapshot_as_examples_and_arrays(self):
        grids = np.random.default_rng(3).normal(size=(20, 2, 3)).astype(np.float32)
        data = tf.data.Dataset.from_tensor_slices({"grid": grids, "pair": (np.arange(20, dtype=np.int32), ["é"] * 20)})
        for compression in (None, "GZIP", "SNAPPY"):
            with self.subTest(compression):
                source = str(self.folder / f"saved-{compression}")
                data.save(source, compression=compression)
                wanted = next(tf.data.Dataset.load(source, compression=compression).batch(20).as_numpy_iterator())
                got = tf.io.parse_example(read_records(self.export(source, "out.tfrecord")), {
                    "grid": tf.io.FixedLenFeature([2, 3], tf.float32), "pair/0": tf.io.FixedLenFeature([], tf.int64),
                    "pair/1": tf.io.FixedLenFeature([], tf.string)})
                self.assert_all_same({name: value.numpy() for name, value in got.items()}, {
                    "grid": wanted["grid"], "pair/0": wanted["pair"][0].astype(np.int64), "pair/1": wanted["pair"][1]})
                self.assert_same(np.load(self.export(source, "out.npy", "--columns", "grid")), wanted["grid"])


class Tensors(Case):
    def setUp(self):
        super().setUp()
        chance = np.random.default_rng(4)
        types = [np.float16, np.float32, np.float64, np.int8, np.int16, np.int32, np.int64, np.uint8, np.uint16,
                 np.uint32, np.uint64, ml_dtypes.bfloat16, ml_dtypes.float8_e4m3fn, ml_dtypes.float8_e5m2]
        values = {f"bits/{dtype.name}": np.frombuffer(chance.bytes(105 * dtype.itemsize), dtype).reshape(3, 5, 7)
                  for dtype in map(np.dtype, types)}
        values |= {"bool": [True, False], "scalar": np.float32(0.1), "empty": np.zeros((2, 0), np.int32),
                   "complex": np.complex64([[1 + 2j, -0.5j]]), "words": [[b"a", b""], [b"\xff\0", b"x" * 300]],
                   "kernel": chance.normal(size=(3, 4, 5, 6)).astype(np.float32)}
        self.source = write_checkpoint(self.folder / "source", values)
        self.tensors = read_checkpoint(self.source)

    def test_checkpoint(self):
        for source in (self.source, FIXTURES / "sliced", FIXTURES / "tf1", SAMPLES / "run" / "ckpt-7"):
            with self.subTest(source.name):
                self.assert_all_same(read_checkpoint(self.export(source, "out", "--format", "checkpoint")),
                                     read_checkpoint(source))

    def test_checkpoint_with_an_index_of_many_blocks(self):
        values = {f"{i * 7919 % 3000}/é/{'long' * 40}": np.int32([i]) for i in range(3000)}
        source = write_checkpoint(self.folder / "many", values)
        reader = tf.train.load_checkpoint(str(self.export(source, "out", "--format", "checkpoint")))
        self.assert_all_same({name: reader.get_tensor(name) for name in reader.get_variable_to_shape_map()}, values)

    def test_checkpoint_from_other_formats(self):
        for name in ("grid.safetensors", "version1", "compressed.npz"):
            with self.subTest(name):
                out = self.export(FIXTURES / name, "out", "--format", "checkpoint", "--tensor", "grid")
                self.assert_all_same(read_checkpoint(out), read_checkpoint(FIXTURES / "sliced"))

    def test_renamed_checkpoint_restores_with_a_saver(self):
        out = self.export(FIXTURES / "tf1", "out", "--format", "checkpoint", "--weights-only", "--rename", "^dense=zz")
        self.assertEqual([name for name in read_checkpoint(out) if "Adam" in name or "power" in name], [])
        with tf.Graph().as_default(), tf.compat.v1.Session() as session:
            kernel = tf.compat.v1.get_variable("zz/kernel", [6, 10])
            tf.compat.v1.train.Saver().restore(session, str(out))
            got = session.run(kernel)
        self.assert_same(got, read_checkpoint(FIXTURES / "tf1")["dense/kernel"])

    def test_npz_widens_without_loss(self):
        with np.load(self.export(self.source, "out.npz"), allow_pickle=False) as archive:
            self.assertCountEqual(archive.files, [*self.tensors, "words/lengths"])
            for name, wanted in self.tensors.items():
                got = stored_strings(archive, name, name) if wanted.dtype == object else archive[name]
                self.assert_same(got, wanted.astype(np.float32) if "bfloat" in name or "float8" in name else wanted)

    def test_json_lines(self):
        lines = [json.loads(line) for line in self.export(self.source, "out.jsonl").read_bytes().splitlines()]
        self.assert_all_same({line["name"]: from_json(line["values"], self.tensors[line["name"]]) for line in lines},
                             self.tensors)
        for line in lines:
            wanted = self.tensors[line["name"]]
            self.assertEqual((line["dtype"], tuple(line["shape"])), (tf.as_dtype(wanted.dtype).name, wanted.shape))

    def test_csv(self):
        out = self.export(self.source, "out.csv", "--tensor", "kernel", "--slice", "1,2")
        self.assert_same(np.loadtxt(out, np.float32, delimiter=","), self.tensors["kernel"][1, 2])
        table = pd.read_csv(self.export(self.source, "out.csv", "--tensor", "kernel", "--tensor", "scalar"))
        self.assertEqual(len(table), self.tensors["kernel"].size + 1)
        self.assert_same(table["value"].to_numpy(np.float32), np.array(
            [self.tensors[name][tuple(json.loads(index))] for name, index in zip(table["tensor"], table["index"])]))

    def test_slices(self):
        for text, index in (("2,:,1:9:2", np.s_[2, :, 1:9:2]), ("-1,::-1", np.s_[-1, ::-1]), ("...,3", np.s_[..., 3]),
                            ("0,1,2,3", np.s_[0, 1, 2, 3]), (":,3:1", np.s_[:, 3:1]),
                            ("-9:,9:0:-2", np.s_[-9:, 9:0:-2])):
            with self.subTest(text):
                out = self.export(self.source, "out.npy", "--tensor", "kernel", f"--slice={text}")
                self.assert_same(np.load(out), np.asarray(self.tensors["kernel"][index]))

    def test_safetensors(self):
        codes = {"F16": np.float16, "F32": np.float32, "F64": np.float64, "BF16": ml_dtypes.bfloat16, "BOOL": bool,
                 "F8_E4M3": ml_dtypes.float8_e4m3fn, "F8_E5M2": ml_dtypes.float8_e5m2, "C64": np.complex64}
        codes |= {f"{kind.upper()}{8 * size}": f"{kind}{size}" for kind in "iu" for size in (1, 2, 4, 8)}
        self.assertIn(b'"words"', self.tscope("export", self.source, "-o", "out.safetensors").stderr)
        got = {name: np.frombuffer(entry["data"], codes[entry["dtype"]]).reshape(entry["shape"])
               for name, entry in safetensors.deserialize((self.folder / "out.safetensors").read_bytes())}
        self.assert_all_same(got, {name: value for name, value in self.tensors.items() if name != "words"})

    def test_conversion_rounds_as_tensorflow_does(self):
        ties = np.arange(0, 2 ** 32, 2 ** 12, np.int64)
        values = np.concatenate([ties[::5] - 1, ties, ties[::5] + 1]).astype(np.uint32).view(np.float32)
        source = write_checkpoint(self.folder / "ties", {"values": values, "step": np.int64(2 ** 40 + 1)})
        for dtype in (tf.float16, tf.bfloat16, tf.float64, tf.dtypes.experimental.float8_e4m3fn,
                      tf.dtypes.experimental.float8_e5m2):
            with self.subTest(dtype.name):
                got = read_checkpoint(self.export(source, "out", "--format", "checkpoint", "--dtype", dtype.name))
                self.assert_all_same(got, {"values": values.astype(dtype.as_numpy_dtype),
                                           "step": np.array(2 ** 40 + 1)})

    def test_transposing_more_than_one_chunk(self):
        kernel = np.random.default_rng(5).normal(size=(3, 3, 1031, 1021)).astype(np.float32)
        source = write_checkpoint(self.folder / "wide", {"kernel": kernel})
        out = self.export(source, "out.safetensors", "--transpose", "kernel=3,2,0,1", "--dtype", "float16")
        self.assert_all_same(safetensors.numpy.load_file(out),
                             {"kernel": kernel.transpose(3, 2, 0, 1).astype(np.float16)})

    def test_npz_past_4_gib(self):
        if not self.large:
            self.skipTest("needs --large")
        rows, step = 4100, np.arange(2 ** 18, dtype=np.int32)
        source = np.lib.format.open_memmap(self.folder / "huge.npy", "w+", np.int32, (rows, step.size))
        for row in range(rows):
            source[row] = step + row * step.size
        tf.raw_ops.SaveV2(prefix=str(self.folder / "huge"), tensor_names=["huge"] * 41 + ["tail"],
                          shape_and_slices=[f"{rows} {step.size} {row},100:-" for row in range(0, rows, 100)] + [""],
                          tensors=[*np.split(source, 41), step])
        del source
        (self.folder / "huge.npy").unlink()
        out = self.export(self.folder / "huge", "out.npz")
        self.assertGreater(out.stat().st_size, 2 ** 32)
        with np.load(out) as archive:
            self.assert_same(archive["tail"], step)
            huge = archive["huge"]
        self.assertEqual(huge.shape, (rows, step.size))
        self.assertEqual([row for row in range(rows) if not np.array_equal(huge[row], step + row * step.size)], [])


class Models(Case):
    inputs = np.random.default_rng(6).normal(size=(4, 8, 8, 3)).astype(np.float32)

    @staticmethod
    def make_model():
        layers = tf.keras.layers
        return tf.keras.Sequential([layers.Input((8, 8, 3)), layers.Conv2D(4, 3, name="conv"),
                                    layers.BatchNormalization(name="norm"), layers.GlobalMaxPool2D(),
                                    layers.Dense(4, name="square")], name="net")

    def setUp(self):
        super().setUp()
        self.model = self.make_model()
        self.optimizer = tf.keras.optimizers.Adam(0.1)
        self.model.compile(self.optimizer, "mse")
        with tf.GradientTape() as tape:
            loss = tf.reduce_sum((self.model(self.inputs, training=True) - 1) ** 2)
        self.optimizer.apply(tape.gradient(loss, self.model.trainable_variables), self.model.trainable_variables)
        self.source = tf.train.Checkpoint(model=self.model, optimizer=self.optimizer).save(str(self.folder / "ckpt"))

    def assert_restores(self, prefix, holder=lambda model: tf.train.Checkpoint(model=model)):
        fresh = self.make_model()
        status = holder(fresh).restore(str(prefix)).expect_partial()
        status.assert_existing_objects_matched()
        for got, wanted in zip(fresh.get_weights(), self.model.get_weights(), strict=True):
            self.assert_same(got, wanted)
        return status

    def test_weights_restore_without_the_optimizer(self):
        for scope, options in (("model", []), ("net", ["--rename", "^model/=net/"])):
            with self.subTest(options):
                out = self.export(self.source, "out", "--format", "checkpoint", "--weights-only", *options)
                self.assert_restores(out, lambda model: tf.train.Checkpoint(**{scope: model})).assert_consumed()
                kept = [value for name, value in read_checkpoint(out).items() if value.dtype == np.float32]
                self.assertEqual(sum(value.size for value in kept), self.model.count_params())

    def test_a_prefix_puts_the_model_within_another_object(self):
        out = self.export(self.source, "out", "--format", "checkpoint", "--weights-only", "--rename", "^=renamed/")
        fresh = self.make_model()
        status = tf.train.Checkpoint(renamed=tf.train.Checkpoint(model=fresh)).read(str(out)).expect_partial()
        status.assert_existing_objects_matched()
        for got, wanted in zip(fresh.get_weights(), self.model.get_weights(), strict=True):
            self.assert_same(got, wanted)

    def test_readable_names_make_a_checkpoint_that_is_read_by_name(self):
        result = self.tscope("export", self.source, "--format=checkpoint", "--weights-only", "--readable-names",
                             "--exclude", "save_counter*", "-o", "out")
        self.assertIn(b"object graph is left out", result.stderr)
        self.assert_all_same(read_checkpoint(self.folder / "out"),
                             {variable.path: variable.numpy() for variable in self.model.weights})

    def test_a_whole_copy_restores_the_optimizer_too(self):
        out = self.export(self.source, "out", "--format", "checkpoint", "--rename", "^optimizer/=adam/")
        model, optimizer = self.make_model(), tf.keras.optimizers.Adam()
        model.compile(optimizer, "mse")
        optimizer.build(model.trainable_variables)
        tf.train.Checkpoint(model=model, optimizer=optimizer).restore(str(out)).assert_consumed()
        for got, wanted in zip(optimizer.variables, self.optimizer.variables, strict=True):
            self.assert_same(np.asarray(got.numpy()), np.asarray(wanted.numpy()))

    def test_slot_variables_go_with_their_optimizer(self):
        out = self.export(FIXTURES / "tf2", "out", "--format", "checkpoint", "--weights-only")
        self.assertEqual(len(read_checkpoint(out).keys() - {OBJECT_GRAPH}), 1)
        module = tf.Module()
        module.layers = {"a.b/c": tf.Variable([0.0, 0.0])}
        module.cycle = module
        tf.train.Checkpoint(model=module).read(str(out)).assert_consumed()
        self.assert_same(module.layers["a.b/c"].numpy(), next(
            value for name, value in read_checkpoint(FIXTURES / "tf2").items()
            if name.startswith("model/") and "OPTIMIZER_SLOT" not in name))

    def test_safetensors_in_pytorch_layout(self):
        out = self.export(self.source, "out.safetensors", "--weights-only", "--readable-names",
                          "--where", 'dtype == "float32"', "--rename", "^net/=", "--rename", "/=.",
                          "--rename", "kernel$=weight")
        wanted = {variable.path.removeprefix("net/").replace("/", ".").replace("kernel", "weight"): variable.numpy()
                  for variable in self.model.weights}
        self.assert_all_same(safetensors.numpy.load_file(out), wanted)
        out = self.export(out, "torch.safetensors", "--transpose", "conv.weight=3,2,0,1",
                          "--transpose", "square.weight=1,0")
        self.assert_all_same(safetensors.numpy.load_file(out), wanted | {
            "conv.weight": wanted["conv.weight"].transpose(3, 2, 0, 1), "square.weight": wanted["square.weight"].T})

    def test_saved_model(self):
        self.model.export(str(self.folder / "saved"), verbose=False)
        self.assert_all_same(read_checkpoint(self.export(self.folder / "saved", "out", "--format", "checkpoint")),
                             read_checkpoint(self.folder / "saved" / "variables" / "variables"))


class Parsers(Case):
    def generated(self, *arguments):
        # AutoGraph wants the source of the functions that it is given.
        path = self.folder / f"generated_{len(list(self.folder.iterdir()))}.py"
        path.write_bytes(self.tscope("schema", *arguments, "--format", "python").stdout)
        module = {"__name__": __name__}
        exec(compile(path.read_bytes(), path, "exec"), module)
        return module

    def assert_loads(self, module, records):
        for parsed, record in zip(module["load"](), records, strict=True):
            got = {name: dense(value) for name, value in parsed.items()}
            self.assert_all_same(got, {name: value[:0] for name, value in got.items()} | features_of(record))

    def test_python_opens_every_compression(self):
        records = awkward_records(30)
        for compression in ("", "GZIP", "ZLIB", "SNAPPY"):
            with self.subTest(compression):
                self.assert_loads(self.generated(write_records(self.folder / "data", records, compression)), records)

    def test_python_opens_a_split(self):
        self.assert_loads(self.generated(SAMPLES / "shapes", "--split", "train"),
                          read_records(sorted((SAMPLES / "shapes").glob("train-*"))))

    def test_python_keeps_odd_names_and_paths(self):
        names = ['"); raise SystemExit #', "back\\slash", "new\nline", "nul\0", "🙂\u2028", "\x1b[2J", "'''", "{0}"]
        records = [example({name: ints(i) for i, name in enumerate(names)})]
        self.assert_loads(self.generated(write_records(self.folder / 'a "b"\\n é🙂\'', records).name), records)

    def test_python_for_sequence_examples(self):
        records = [tf.train.SequenceExample(context={"feature": {"even": ints(i)}}, feature_lists={"feature_list": {
            "even": {"feature": [floats(i, step) for step in range(i)]},
            "uneven": {"feature": [ints(*range(step)) for step in range(3)]},
            **({"rare": {"feature": [strings(b"x")]}} if i == 2 else {})}}).SerializeToString() for i in range(4)]
        parsed = list(self.generated(write_records(self.folder / "data", records))["load"]())
        self.assertEqual(len(parsed), 4)
        for i, (context, lists) in enumerate(parsed):
            self.assertEqual(dense(context["even"]).tolist(), [i])
            self.assertEqual(dense(lists["even"]).tolist(), [value for step in range(i) for value in (i, step)])
            self.assertEqual(dense(lists["uneven"]).tolist(), [0, 0, 1])
            self.assertEqual(dense(lists["rare"]).tolist(), [b"x"] if i == 2 else [])

    def test_python_for_snapshots(self):
        for name, compression in (("triples", None), ("shards", "GZIP"), ("composites", "SNAPPY")):
            with self.subTest(name):
                source = FIXTURES / f"snapshot-{name}"
                got, wanted = self.generated(source)["load"](), tf.data.Dataset.load(str(source), None, compression)
                self.assertEqual(got.element_spec, wanted.element_spec)
                if name == "composites":
                    got, wanted = (data.map(lambda element: element["ragged"].flat_values) for data in (got, wanted))
                self.assertCountEqual([np.asarray(element).tolist() for element in got],
                                      [np.asarray(element).tolist() for element in wanted])

    def test_inferred_configuration_parses_its_data(self):
        records = awkward_records(30)
        source = write_records(self.folder / "data", records)
        configuration = text_format.Parse(self.tscope("schema", source).stdout, ExampleParserConfiguration())
        self.assertEqual(ExampleParserConfiguration.FromString(self.tscope("schema", source, "--format=binary").stdout),
                         configuration)
        spec = {name: tf.io.VarLenFeature(tf.as_dtype(entry.var_len_feature.dtype))
                if entry.HasField("var_len_feature") else
                tf.io.FixedLenFeature(tf.TensorShape(entry.fixed_len_feature.shape),
                                      tf.as_dtype(entry.fixed_len_feature.dtype))
                for name, entry in configuration.feature_map.items()}
        self.assertCountEqual([name for name in spec if isinstance(spec[name], tf.io.VarLenFeature)],
                              ["tokens", "words", "rare"])
        rows = [features_of(record) for record in records]
        self.assert_all_same({name: dense(value) for name, value in tf.io.parse_example(records, spec).items()},
                             {name: np.concatenate([row[name] for row in rows if name in row]) for name in rows[0]})

    def test_verdicts_agree_with_parse_example(self):
        forms = [None, tf.train.Feature()] + [make(*[value] * count) for count in (0, 1, 2, 4)
                                              for make, value in ((ints, 1), (floats, 1), (strings, b"a"))]
        records = [example({"id": ints(i), "x": form}) for i, form in enumerate(forms)]
        source = write_records(self.folder / "data", records)
        for dtype, shape, has_default in itertools.product((tf.int64, tf.float32, tf.string),
                                                           (None, [], [1], [2], [2, 2]), (False, True)):
            configuration = ExampleParserConfiguration()
            if shape is None:
                spec = tf.io.VarLenFeature(dtype)
                configuration.feature_map["x"].var_len_feature.dtype = dtype.as_datatype_enum
            else:
                default = tf.zeros(shape if has_default else [0], dtype)
                spec = tf.io.FixedLenFeature(shape, dtype, default if has_default else None)
                fixed = configuration.feature_map["x"].fixed_len_feature
                fixed.dtype = dtype.as_datatype_enum
                fixed.shape.CopyFrom(tf.TensorShape(shape).as_proto())
                fixed.default_value.CopyFrom(tf.make_tensor_proto(default))
            with self.subTest(spec):
                (self.folder / "parser.pbtxt").write_text(text_format.MessageToString(configuration))
                report = json.loads(self.tscope("check", source, "--schema", "parser.pbtxt", "--json", status=1).stdout)
                got = {row for finding in report["findings"] if finding["id"].startswith("schema")
                       for row in finding["records"]}
                self.assertEqual(sorted(got), [i for i, record in enumerate(records) if self.rejects(record, spec)])

    @staticmethod
    def rejects(record, spec):
        try:
            tf.io.parse_example([record], {"x": spec})
        except tf.errors.InvalidArgumentError:
            return True
        return False


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    Case.program = Path(sys.argv[1]).resolve()
    Case.large = "--large" in sys.argv
    unittest.main(argv=[sys.argv[0], *(argument for argument in sys.argv[2:] if argument != "--large")])
