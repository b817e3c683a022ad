#!/usr/bin/env python3
"""Ordinary work on ordinary files, where a plausible rule gives a wrong answer with status 0.

Usage: right_answers_test.py PATH_TO_TSCOPE [unittest options]
"""
import gzip
import json
import os
import random
import shutil
import signal
import struct
import time
import zipfile
import zlib

from support import (FIXTURES, PATIENCE, RUN, SHAPES, TABLE, Case, example, field, framed, header, main, npy,
                     obey_permissions, payloads_of, png, records, safetensors, varint)


def numbered(count, first=0):
    return records(*({"id": [i]} for i in range(first, first + count)))


def floats(name, values, shape=None):
    """The entry and the bytes of one tensor."""
    return name, shape or [len(values)], struct.pack(f"<{len(values)}f", *values)


def weights(*tensors):
    entries, data = {}, b""
    for name, shape, content in tensors:
        entries[name] = {"dtype": "F32", "shape": shape, "data_offsets": [len(data), len(data) + len(content)]}
        data += content
    return safetensors(entries, data)


class Exports(Case):
    def names(self):
        return sorted(self.contents())

    def test_gzip_is_one_member(self):
        noise = random.Random(1)
        source = self.write("in", framed(*[example({"x": [noise.randbytes(3000)]}) for _ in range(9)]) * 300)
        self.tscope("export", "in", "-o", "out.tfrecord.gz")
        member = zlib.decompressobj(31)
        self.assertEqual(member.decompress((self.folder / "out.tfrecord.gz").read_bytes()), source.read_bytes())
        self.assertTrue(member.eof and not member.unused_data)

    def test_weights_beside_a_learning_rate_are_weights(self):
        kept = [tensor["readable_name"]
                for tensor in self.report("ls", FIXTURES / "trainer", "--weights-only")["tensors"]]
        self.assertIn("trainer/encoder/kernel", kept)
        self.assertNotIn("learning_rate", self.tscope("ls", FIXTURES / "keras/after", "--weights-only"))

    def test_a_renamed_scope_is_renamed_in_the_object_graph(self):
        self.tscope("export", FIXTURES / "trainer", "--rename", "encoder=backbone", "--format", "checkpoint", "-o",
                    "new")
        stored = (self.folder / "new.data-00000-of-00001").read_bytes()
        self.assertIn(field(2, b"backbone"), stored)
        self.assertNotIn(b"encoder", stored)

    def test_old_shards_go_only_with_force_and_nothing_else_does(self):
        self.write("in", numbered(9))
        others = ["out-00000-of-00001.csv", "out2-00000-of-00001.tfrecord"]
        for name in others:
            self.write(name, b"other")
        self.tscope("export", "in", "--shards", 3, "-o", "out.tfrecord")
        for shards in (["--shards", 2], []):
            self.assert_refused(["export", "in", *shards, "-o", "out.tfrecord"], "out-00000-of-00003", "--force")
        self.assert_refused(["export", "out-00001-of-00003.tfrecord", "--shards", 2, "--force", "-o", "out.tfrecord"],
                            "input")
        self.write("cut", numbered(9)[:-1])
        self.assert_refused(["export", "cut", "--shards", 2, "--force", "-o", "out.tfrecord"], "damaged", status=1)
        self.tscope("export", "in", "--shards", 2, "--force", "-o", "out.tfrecord")
        self.assertEqual(self.names(),
                         sorted(["cut", "in", *others, *(f"out-0000{i}-of-00002.tfrecord" for i in (0, 1))]))

    def test_old_files_go_only_if_the_old_index_lists_them(self):
        self.write("in", records(*({"picture": [png(2, 2 + i)]} for i in range(3))))
        self.tscope("export", "in", "--format", "files", "-o", "out")
        self.write("out/mine.png", b"mine")
        self.tscope("export", "in", "--limit", 1, "--format", "files", "--force", "-o", "out")
        self.assertEqual(self.names(), ["in", "out", "out/00000000-picture.png", "out/index.csv", "out/mine.png"])

    def test_frames_sort_by_name(self):
        frames = [png(2, 2 + i) for i in range(12)]
        self.write("in", records({"frame": frames}))
        self.tscope("export", "in", "--format", "files", "-o", "out")
        self.assertEqual([path.read_bytes() for path in sorted((self.folder / "out").glob("*.png"))], frames)

    def test_the_filter_for_duplicates_names_its_columns(self):
        self.write("in", records(*({"id": [i], "text": [f"t{i % 3}"]} for i in range(5))))
        finding, = self.report("check", "in", "--columns", "text")["findings"]
        for columns in ([], ["--columns", "id"]):
            self.assertEqual([row["id"] for row in self.rows("in", "--where", finding["where"], *columns)], [[3], [4]])
        self.assertEqual(self.count("in", "--where", 'finding("duplicate")', "--columns", "text"), 0)

    def test_what_a_format_cannot_hold_is_named(self):
        self.write("in", records({"a": [1], "b": [1]}, {"a": [], "b": [2]}, {"b": [3]}))
        self.tscope("export", "in", "-o", "out.csv")
        self.assertRegex(self.messages, '"a".*(empty|absent)')
        self.tscope("export", "in", "--columns", "b", "-o", "plain.csv")
        self.assertEqual(self.messages, "")
        self.tscope("export", "in", "-o", "out.npz")
        self.assertEqual(self.rows("out.npz", "--tensor", "a/present")[0]["values"], [True, True, False])
        self.assertEqual({row["run"] for row in self.rows(FIXTURES / "logs")}, {"a", "b"})
        self.assertNotIn("run", self.rows(FIXTURES / "logs/a")[0])

    def test_shapes_of_different_rank_are_padded(self):
        def tensor(*shape):
            sizes = b"".join(field(2, b"\x08" + varint(size)) for size in shape)
            return b"\x08\x01" + field(2, sizes) + field(4, bytes(24))
        self.write("in", records({"t": [tensor(2, 3)]}, {"t": [tensor(6)]}))
        self.tscope("export", "in", "--decode", "t=tensor", "-o", "out.npz")
        self.assertEqual(self.rows("out.npz", "--tensor", "t/shapes")[0]["values"], [[2, 3], [6, -1]])

    def test_what_a_killed_export_left_is_removed_but_not_that_of_a_running_one(self):
        self.write("large", framed(example({"x": list(range(2000))})) * 40_000)
        self.write("small", numbered(1))
        running = self.start("export", "large", "-o", "large.csv")
        while not (hidden := list(self.folder.glob(".*/*"))):
            time.sleep(0.001)
        running.send_signal(signal.SIGSTOP)
        self.tscope("export", "small", "-o", "first.csv")
        self.assertTrue(hidden[0].exists())
        running.kill()
        running.wait()
        self.tscope("export", "small", "-o", "second.csv")
        self.assertEqual(self.names(), ["first.csv", "large", "second.csv", "small"])


class FilesInFolders(Case):
    def write_parts(self, pattern):
        return [self.write("data/" + pattern.format(i), numbered(5, 5 * i)) for i in range(4)]

    def test_a_sibling_that_cannot_be_read_is_a_problem(self):
        def dangle(path):
            path.unlink()
            path.symlink_to("gone")
        spoilers = (dangle, lambda path: path.chmod(0), lambda path: path.write_bytes(b"overwritten " * 20))
        for pattern in ("part-{:05}", "chunk_{}.bin", "{}.tfrecord"):
            for spoil in spoilers:
                with self.subTest(pattern=pattern, spoil=spoil):
                    spoiled = self.write_parts(pattern)[2]
                    spoil(spoiled)
                    report = self.report("verify", "data", status=1, prepare=obey_permissions)
                    self.assertEqual(report["intact"], 15)
                    self.assertEqual({problem["file"] for problem in report["problems"]}, {"data/" + spoiled.name})
                    shutil.rmtree(self.folder / "data")

    def test_an_unreadable_run_is_a_problem(self):
        shutil.copytree(FIXTURES / "logs", self.folder / "logs")
        (self.folder / "logs/b").chmod(0)
        self.tscope("count", "logs", status=1, prepare=obey_permissions)
        self.assertIn("logs/b", self.messages)

    def test_a_glob_names_a_folder_that_it_cannot_look_into(self):
        for run in "ab":
            self.write(f"runs/{run}/data.tfrecord", numbered(5))
        self.assertEqual(self.count("runs/*/*.tfrecord"), 10)
        (self.folder / "runs/b").chmod(0)
        self.tscope("count", "runs/*/*.tfrecord", status=1, prepare=obey_permissions)
        self.assertIn("runs/b", self.messages)

    def test_a_filter_keeps_a_pair_if_it_holds_on_either_side(self):
        for sides in (("ckpt-7", "ckpt-8"), ("ckpt-8", "ckpt-7")):
            output = self.tscope("diff", *(RUN / side for side in sides), "--where", "nan > 0", status=1)
            self.assertRegex(output, "0 of 8 weights.* 16 of 16 differ")

    def test_a_path_is_read_as_the_view_that_it_is_compared_with(self):
        self.write("raw", records(*({"raw": [bytes([i, i])]} for i in range(5))))
        self.tscope("view", "raw", "--decode", "raw=uint8[2]", "-o", "v.tsview")
        self.assertIn("the same 5 records", self.tscope("diff", "v.tsview", "raw"))
        self.write("longer", records({"raw": [b"abc"]}))
        self.tscope("diff", "v.tsview", "longer", status=1)
        self.assertIn("B is read without decode", self.messages)

    def test_what_would_do_nothing_is_told(self):
        self.tscope("count", TABLE, "--where", 'not finding("box-outside")', status=2)
        self.assertIn("needs boxes", self.messages)
        self.tscope("count", SHAPES, "--split", "validation", "--where", 'not finding("box-nan")')
        self.tscope("export", TABLE, "--decode", "name=uint8[-1]", "-o", "out.tfrecord", status=2)
        self.tscope("ls", RUN, "--rename", "^classifier=net")
        self.assertIn("--readable-names", self.messages)
        self.tscope("ls", RUN, "--readable-names", "--rename", "^classifier=net")
        self.assertEqual(self.messages, "")

    def test_two_models_with_one_layer_name_are_told_apart(self):
        pair = FIXTURES / "keras/pair"
        self.assertEqual(self.count(pair, "--tensor", "gen/*/kernel"), 1)
        self.assertIn("4 of 4", self.tscope("diff", pair, FIXTURES / "keras/pair-training", "--weights-only"))

    def test_an_irregular_table_of_names_is_refused(self):
        command = ["cat", TABLE, "--rows", "1:2", "--columns", "id", "--labels", "id=names.csv"]
        for text in ("Classes\nid,name\n0,a\n1,b\n", "id,name,note\n0,a,x\n1,b,y\n", "0.0,a\n1.0,b\n"):
            self.write("names.csv", text.encode())
            self.assert_refused(command, "is a table")
        for text, name in (("0,tench, a fish\n1,goldfish, a fish\n", "goldfish, a fish"),
                           ("1,000\n2,500\nmore\n", "2,500")):
            self.write("names.csv", text.encode())
            self.assertIn(name, self.tscope(*command))

    def test_side_files_are_no_data_and_no_problem(self):
        self.write_parts("_{}.tfrecord")
        for name, content in {"_0.tfrecord.spec": b"spec", "_0.tfrecord.idx": b"0 29\n", "_stats.pb": numbered(1),
                              "_SUCCESS": b"", "notes": b"some words\n", "v.tsview": b"{}"}.items():
            self.write("data/" + name, content)
        self.assertEqual(self.count("data"), 20)
        self.assertEqual(self.messages, "")
        self.write("data/_0.tfrecord.bak", numbered(5))
        self.assertEqual(self.count("data"), 20)
        self.assertIn("_0.tfrecord.bak", self.messages)

    def test_a_partial_download_is_one_line(self):
        for i in (0, 1, 7):
            self.write(f"data/train-{i:05}-of-02048", numbered(1))
        self.assertEqual(self.count("data", status=1), 3)
        self.assertRegex(self.messages, r"^[^\n]*3 of 2,048 shards are here[^\n]*00003[^\n]*\n$")

    def test_splits_are_not_confused(self):
        self.write("names/val.tfrecord", numbered(1))
        self.write("names/validation.tfrecord", numbered(2))
        self.assertEqual([self.count("names", "--split", name) for name in ("val", "validation")], [1, 2])
        self.write("folders/train/train_part.tfrecord", numbered(3))
        self.write("folders/test/train_part.tfrecord", numbered(4))
        self.assert_refused(["count", "folders"], "--split")

    def test_an_index_is_listed_without_its_data(self):
        shutil.copy(FIXTURES / "dtypes.index", self.folder)
        for command in ("ls", "info"):
            self.tscope(command, "dtypes", status=1)
            self.assertEqual(self.messages.count("\n"), 1)
            self.assertIn("dtypes.data-00000-of-00001", self.messages)
        self.assertIn("bfloat16", self.tscope("ls", "dtypes", status=1))
        self.write("cut.safetensors", weights(floats("a", [1, 2]), floats("b", [3]))[:-1])
        self.assertEqual(len(self.report("ls", "cut.safetensors", status=1)["tensors"]), 2)

    def test_unsupported_is_not_damaged(self):
        with zipfile.ZipFile(self.folder / "mixed.npz", "w") as archive:
            archive.write(FIXTURES / "objects.npy", "objects.npy")
            archive.writestr("plain.npy", npy((1,)) + bytes(4))
        self.assertTrue(self.report("verify", "mixed.npz")["ok"])
        self.assertEqual(self.rows("mixed.npz", "--tensor", "plain")[0]["values"], [0])

    def test_safetensors_as_its_library_reads_them(self):
        entry = {"dtype": "F4", "shape": [2], "data_offsets": [0, 1]}
        self.write("fine", safetensors({"__metadata__": None, "a": entry}, b"\x72"))
        self.assertEqual(self.rows("fine")[0]["values"], [1, 6])
        self.write("overlapping", safetensors({"a": entry, "b": entry}, b"\x72"))
        self.tscope("verify", "overlapping", status=1)

    def test_a_record_past_the_limit_costs_only_itself(self):
        with open(self.folder / "huge", "wb") as file:
            file.write(numbered(2) + header(3 << 30))
            file.seek((3 << 30) + 4, os.SEEK_CUR)
            file.write(numbered(2, 2))
        self.assertEqual([row["id"] for row in self.rows("huge", status=1)], [[0], [1], [2], [3]])
        self.assertIn("limit", self.messages)

    def test_corrupt_gzip_never_passes_as_good(self):
        written = [[i] for i in range(3000)]
        sound = gzip.compress(numbered(3000))
        chance = random.Random(2)
        for _ in range(60):
            corrupt = bytearray(sound)
            corrupt[chance.randrange(20, len(sound) // 2)] ^= 1 << chance.randrange(8)
            self.write("data.tfrecord.gz", corrupt)
            printing = self.start("cat", "data.tfrecord.gz", "--limit", 2000)
            printed = [json.loads(line)["id"] for line in printing.communicate(timeout=PATIENCE)[0].splitlines()]
            self.assertTrue(printing.returncode != 0 or printed == written[:2000])
            self.tscope("export", "data.tfrecord.gz", "--skip-damaged", "--force", "-o", "saved.jsonl")
            saved = [json.loads(line)["id"][0] for line in (self.folder / "saved.jsonl").read_text().splitlines()]
            self.assertEqual(saved, sorted(set(saved)))
            self.assertTrue(set(saved) <= set(range(3000)))


class Figures(Case):
    def test_the_same_figures_on_any_number_of_cores(self):
        chance = random.Random(3)
        self.write("in", b"".join(records({"x": [chance.lognormvariate(0, 3) for _ in range(500)],
                                           "n": [chance.getrandbits(40) for _ in range(500)]}) for _ in range(200)) * 4)
        one_core = self.tscope("stats", "in", "--json", prepare=lambda: os.sched_setaffinity(0, {0}))
        for _ in range(5):
            self.assertEqual(self.tscope("stats", "in", "--json"), one_core)

    def test_distances_hold_at_any_cardinality(self):
        def side(first):
            return b"".join(records({"time": [10**15 + 2 * i for i in range(start, start + 1000)],
                                     "word": [f"w{i}" for i in range(start, start + 1000)]})
                            for start in range(first, first + 80_000, 1000))
        self.write("a", side(0))
        for shift, truth in ((80_000, 1), (20_000, 0.25)):
            self.write("b", side(shift))
            for column in self.report("diff", "a", "b", status=1)["columns"]:
                self.assertAlmostEqual(column["distance"], truth, delta=0.02)

    def test_a_logged_histogram_counts_its_values(self):
        column, = self.report("stats", FIXTURES / "logs/b", "--columns", "summary/weights")["columns"]
        self.assertEqual((column["values"], column["min"], column["max"]), (6, 0, 3))


class Keras(Case):
    layers = ["sequential/" + path for path in ("block_0/fc1", "block_0/fc2", "block_1/fc1", "block_1/fc2", "head")]

    def weights_of(self, path):
        tensors = self.report("ls", FIXTURES / "keras" / path)["tensors"]
        return [tensor for tensor in tensors if tensor["role"] == "weight"]

    def test_a_checkpoint_has_the_names_of_its_layers(self):
        for path in ("before", "after"):
            self.assertEqual(sorted(tensor["readable_name"] for tensor in self.weights_of(path)),
                             [f"{layer}/{weight}" for layer in self.layers for weight in ("bias", "kernel")])
        self.assertIn("block_1/fc2/kernel", self.tscope("ls", FIXTURES / "keras/after"))
        self.assertIn(".ATTRIBUTES", self.rows(FIXTURES / "keras/after", "--tensor", "*/head/bias")[0]["name"])

    def test_an_export_counts_each_weight_once_and_merges_none(self):
        self.assertEqual(self.report("info", FIXTURES / "keras/exported")["parameters"], 4 * 12 + 4)
        self.assertEqual(len({tensor["readable_name"] for tensor in self.weights_of("exported")}), 10)

    def test_frozen_layers_are_the_same(self):
        report = self.report("diff", FIXTURES / "keras/before", FIXTURES / "keras/after", "--weights-only", status=1)
        self.assertEqual({tensor["readable_name"]: tensor["status"] for tensor in report["tensors"]},
                         {f"{layer}/{weight}": "same" if "block_0" in layer else "changed"
                          for layer in self.layers for weight in ("bias", "kernel")})


class Metadata(Case):
    def write_tfds(self, features, *rows):
        self.write("set/features.json", json.dumps({"featuresDict": {"features": features}}).encode())
        self.write("set/dataset_info.json", json.dumps({"name": "set", "splits": [
            {"name": "train", "shardLengths": [str(len(rows))]}, {"name": "test", "shardLengths": ["1"]}]}).encode())
        self.write("set/set-train.tfrecord-00000-of-00001", records(*rows))

    def test_shapes_dtypes_and_encodings_apply(self):
        def tensor(dtype, shape, encoding):
            return {"tensor": {"dtype": dtype, "shape": {"dimensions": shape}, "encoding": encoding}}
        self.write_tfds({"type": tensor("bool", ["2", "2"], "none"), "packed": tensor("uint16", ["2"], "zlib")},
                        {"type": [1, 0, 0, 1], "packed": [zlib.compress(struct.pack("<2H", 7, 300))]})
        self.assertEqual(self.rows("set", "--split", "train"),
                         [{"packed": [7, 300], "type": [[True, False], [False, True]]}])
        self.assertEqual(self.rows("set", "--split", "train", "--as", "tensorflow.Example")[0]["type"], [1, 0, 0, 1])
        self.tscope("export", "set", "--split", "train", "--where", "packed[1] == 300", "--sort", "packed", "-o",
                    "copy.tfrecord")
        self.assertEqual(payloads_of(self.folder / "copy.tfrecord"), payloads_of(*self.folder.glob("set/set-train*")))
        self.write("parser.pbtxt", self.tscope("schema", "set", "--split", "train").encode())
        self.assertEqual(self.report("check", "set", "--split", "train", "--schema", "parser.pbtxt")["findings"], [])

    def test_an_absent_split_is_named(self):
        self.write_tfds({}, {"id": [1]})
        self.assertEqual(self.count("set"), 1)
        self.assertIn("test", self.messages)
        self.tscope("verify", "set", "--split", "all", status=1)

    def test_a_box_format_applies(self):
        box = {"boundingBox": {"shape": {"dimensions": ["4"]}, "dtype": "float32", "bboxFormat": "xywh"},
               "pythonClassName": "tensorflow_datasets.core.features.bounding_boxes.BBoxFeature"}
        examples = [{"id": [i], "image": [png(50, 40)], "box": [30., 20., 10., 25. if i == 2 else 5.]}
                    for i in range(4)]
        self.write_tfds({"box": box}, *examples)
        finding, = self.report("check", "set", "--split", "train", status=1)["findings"]
        self.assertEqual((finding["id"], finding["records"]), ("box-outside", [2]))


class Checks(Case):
    def findings(self, *arguments, status):
        return [(each["id"], each["records"]) for each in self.report("check", *arguments, status=status)["findings"]]

    def test_boxes_in_pixels_are_held_against_their_picture(self):
        def detection(i, scale):
            sides = {"xmin": 10, "ymin": 5, "xmax": 70 if i == 3 else 60, "ymax": 30}
            return {"id": [i], "image/encoded": [png(64, 32)], "image/object/class/label": [1],
                    **{f"image/object/bbox/{side}": [value / scale] for side, value in sides.items()}}
        self.write("pixels", records(*(detection(i, 1) for i in range(20))))
        self.assertEqual(self.findings("pixels", status=1), [("box-outside", [3])])
        self.write("mixed", records(*(detection(i, 1 if i == 7 else 100) for i in range(20))))
        self.assertEqual([found[1] for found in self.findings("mixed", status=1)], [[7]])

    def test_healthy_records_are_quiet(self):
        self.write("in", records(*({"id": [i], "image/encoded": [png(8, 6)], "image/height": [6], "image/width": [8],
                                    "thumbnail": [png(4, 3)], "caption": [png(1, 1) if i == 0 else "BM words"],
                                    "labels": [-100, 1]} for i in range(30))))
        self.write("labels.txt", b"a\nb\n")
        self.assertEqual(self.findings("in", "--labels", "labels=labels.txt", status=0), [])

    def test_healthy_weights_are_quiet_and_others_are_not(self):
        masked = [0, float("-inf"), 0, 0]
        self.write("healthy", weights(floats("attention_mask", masked, [2, 2]), floats("best_loss", [float("inf")]),
                                      floats("attention/query/bias", [0] * 4, [2, 2])))
        self.assertEqual(self.findings("healthy", status=0), [])
        self.write("sick", weights(floats("dense/kernel", [0.5, float("-inf"), 0, 1], [2, 2])))
        self.assertEqual(self.findings("sick", status=1), [("inf", [])])

    def test_pictures_are_checked_without_qt(self):
        """Qt's picture code, first used on a worker thread, corrupted the heap at exit."""
        self.environment["LD_DEBUG"] = "files"
        self.tscope("check", SHAPES, "--split", "train", status=1)
        self.assertIn("libjpeg", self.messages)
        self.assertNotRegex(self.messages, "libQt|libX11")


class Mistakes(Case):
    def test_a_selection_that_misses_gets_a_warning(self):
        for arguments, warning in (([TABLE, "--rows", "100:"], "100 records"), ([TABLE, "--rows", "90:101"], "--rows"),
                                   ([RUN, "--rows", "500:"], "tensors"),
                                   ([RUN, "--exclude", "optimiser*"], "optimiser"),
                                   ([TABLE, "--rows", "99:100"], None), ([RUN, "--exclude", "optimizer*"], None)):
            with self.subTest(arguments=arguments):
                self.count(*arguments)
                self.assertRegex(self.messages, f"warning.*{warning}" if warning else "^$")

    def test_an_option_that_would_be_ignored_is_refused(self):
        parser = FIXTURES / "parser.pbtxt"
        self.write("labels.txt", b"a\n")
        for option, arguments in (("--schema", ["check", RUN, "--all-steps", "--schema", parser]),
                                  ("--columns", ["check", RUN, "--all-steps", "--columns", "a"]),
                                  ("--of", ["stats", RUN, "--of", "lengths"]),
                                  ("--slice", ["cat", TABLE, "--slice", "0"]),
                                  ("--proto", ["cat", TABLE, "--proto", parser]),
                                  ("--raw-text", ["export", TABLE, "--raw-text", "-o", "out.jsonl"]),
                                  ("--labels", ["export", TABLE, "--labels", "id=labels.txt", "-o", "out.tfrecord"]),
                                  ("--descending", ["cat", TABLE, "--descending"]),
                                  ("--schema", ["cat", TABLE, "--schema", parser]),
                                  ("--ignore", ["cat", TABLE, "--ignore", "nan"])):
            with self.subTest(arguments=arguments):
                self.assert_refused(arguments, option)

    def test_verify_keeps_its_status_when_the_pipe_has_closed(self):
        self.write("cut", numbered(3)[:-1])
        reading, writing = os.pipe()
        os.close(reading)
        self.tscope("verify", "cut", status=1, stdout=writing)
        os.close(writing)

    def test_a_decoding_that_does_not_fit_says_what_would(self):
        self.write("in", records({"raw": [bytes(48)]}))
        self.assert_refused(["cat", "in", "--decode", "raw=uint8[3,4]"], "48", "12", "float32")

    def test_a_stale_state_file_and_an_lfs_pointer_say_what_they_know(self):
        for path in RUN.glob("ckpt-[12].*"):
            shutil.copy(path, self.folder)
        self.write("checkpoint", b'model_checkpoint_path: "/old/place/ckpt-2"\n')
        self.tscope("ls", ".")
        self.assertIn("/old/place", self.messages)
        self.write("model.bin", b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 2500000000\n")
        self.assert_refused(["ls", "model.bin"], "2.5 GB")


if __name__ == "__main__":
    main(__doc__)
