#!/usr/bin/env python3
"""Runs tscope as people and scripts do, and checks what it prints, its exit status and what it leaves on disk.

Usage: command_line_test.py PATH_TO_TSCOPE [unittest options]
"""
import csv
import gzip
import io
import json
import os
import resource
import shlex
import shutil
import signal
import struct
import subprocess
import time
import wave
import zipfile
from pathlib import Path

from support import (FIXTURES, MIB, PATIENCE, RUN, SHAPES, TABLE, Case, deflated_zeros, example, field, framed, header,
                     limit, main, npy, obey_permissions, payloads_of, safetensors, varint)


class Usage(Case):
    def test_help_and_version(self):
        self.assertRegex(self.tscope("--version"), r"\d+\.\d+\.\d+")
        for command in ("info", "ls", "cat", "count", "stats", "verify", "check", "schema", "diff", "export"):
            self.assertIn(f"Usage: tscope {command}", self.tscope(command, "--help"))
        self.tscope(status=2)

    def test_mistakes_are_named(self):
        tensors = FIXTURES / "dtypes"
        for arguments, *words in (
                (["frobnicate", TABLE], "frobnicate"),
                (["cat", TABLE, "--frobnicate"], "--frobnicate"),
                (["cat", "absent"], "absent", "no such file"),
                (["cat", TABLE, "--rows", "x"], "--rows", "A:B"),
                (["cat", TABLE, "--limit", "-1"], "--limit"),
                (["cat", TABLE, "--columns", "nam"], '"nam"', '"name"'),
                (["count", TABLE, "--where", "scor > 1"], '"scor"', '"score"'),
                (["count", TABLE, "--where", "id == = 1"], "  id == = 1\n        ^"),
                (["cat", TABLE, "--labels", "id=absent.txt"], "absent.txt"),
                (["cat", TABLE, "--decode", "name=tensor"], "name=tensor", "serialized tensor"),
                (["cat", TABLE, "--tensor", "id"], "holds records"),
                (["cat", tensors, "--tensor", "grit"], '"grit"', '"grid"'),
                (["cat", tensors, "--tensor", "grid", "--slice", "9"], "[6, 10]"),
                (["count", SHAPES], "train", "validation", "--split"),
                (["count", SHAPES, "--split", "test"], "train", "validation"),
                (["diff", TABLE], "two paths"),
                (["export", TABLE], "-o"),
                (["export", TABLE, "-o", "out.what"], "--format"),
                (["export", TABLE, "-o", "out.safetensors"], "safetensors"),
                (["export", TABLE, "-o", "out.npy"], "--columns", ".npz"),
                (["export", TABLE, "-o", "absent/out.csv"], "absent/out.csv"),
                (["export", TABLE, "-o", "out.csv", "--where", "scor > 1"], '"score"'),
                (["export", tensors, "-o", "out.npz", "--rename", ".*=same"], "clash")):
            with self.subTest(arguments):
                self.assert_refused(arguments, *words)

    def test_other_kinds_of_file_are_named(self):
        archive = io.BytesIO()
        with zipfile.ZipFile(archive, "w") as members:
            members.writestr("train", TABLE.read_bytes())
        for word, content in (("Git LFS", b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"),
                              ("HTML", b"<!DOCTYPE html><html><body>Sign in</body></html>"),
                              ("HDF5", b"\x89HDF\r\n\x1a\n" + bytes(99)), ("Parquet", b"PAR1" + bytes(99) + b"PAR1"),
                              ("zip", archive.getvalue())):
            with self.subTest(word):
                self.assert_refused(["cat", self.write("data.tfrecord", content).name], "data.tfrecord", word)

    def test_a_file_without_permission(self):
        self.write("secret", TABLE.read_bytes()).chmod(0)
        self.tscope("cat", "secret", status=2, prepare=obey_permissions)
        self.assertRegex(self.messages, "(?i)secret.*permission")

    def test_odd_paths_and_an_unwritable_cache(self):
        self.environment["XDG_CACHE_HOME"] = str(self.write("not a folder", b""))
        self.write("a1 é x", framed(example({"id": [0]})))
        self.assertEqual(self.count(self.write("a[1] é *", TABLE.read_bytes()).name), 100)

    def test_each_choice_in_a_mixed_folder_can_be_pasted(self):
        for name in ("part-1", "part-2", "part-3", "high_temperature/data", "ckpt-2_temp/data"):
            self.write(f"my [runs]/{name}", TABLE.read_bytes())
        for path in FIXTURES.glob("dtypes.*"):
            self.write(f"my [runs]/ckpt-1{path.suffix}", path.read_bytes())
        self.tscope("count", "my [runs]", status=2)
        counts = [subprocess.check_output(["sh", "-c", f'"$0" count {line}', self.program], cwd=self.folder)
                  for line in self.messages.splitlines()[1:]]
        self.assertEqual(list(map(int, counts)), [self.count(FIXTURES / "dtypes"), 300, 100])
        self.write("my [runs]/part-w.npy", (FIXTURES / "fortran.npy").read_bytes())
        self.assert_refused(["count", "my [runs]"], "'my [runs]/part-1' 'my [runs]/part-2' 'my [runs]/part-3'")

    def test_rows_then_filter_then_limit(self):
        output = self.tscope("cat", TABLE, "--limit=2", "--where=len(tags) == 3", "--rows=10:", "--columns=score,id")
        self.assertEqual(output, '{"score": [2.75], "id": [11]}\n{"score": [3.75], "id": [15]}\n')
        self.assertEqual(self.messages, "")

    def test_text_files_from_windows(self):
        for option, name, text in (
                ("--labels", "labels.txt", "zero\ncafé"), ("--vocab", "vocab.txt", "zero\ncafé"),
                ("--vocab", "VOCAB.JSON", '{"zero": 0,\n"café": 1}'),
                ("--labels", "MAP.PBTXT", "item {\nid: 0\nname: 'zero'\n}\nitem {\nid: 1\nname: 'café'\n}")):
            with self.subTest(name):
                self.write(name, text.replace("\n", "\r\n").encode("utf-8-sig"))
                self.assertEqual(self.rows(TABLE, "--limit=2", "--columns=id", option, f"id={name}"),
                                 [{"id": ["zero"]}, {"id": ["café"]}])


class Jobs(Case):
    def test_find_and_drop_bad_detection_records(self):
        train = (SHAPES, "--split", "train")
        findings = self.report("check", *train, status=1)["findings"]
        self.assertEqual({finding["id"]: finding["records"] for finding in findings},
                         {"box-inverted": [17, 101], "box-outside": [58], "box-empty": [204], "lists-uneven": [170],
                          "image-truncated": [133]})
        bad = " or ".join(finding["where"] for finding in findings)
        self.tscope("export", *train, "--where", f"not ({bad})", "--shards", 3, "-o", "clean.tfrecord")
        self.assertEqual(sorted(self.contents()), [f"clean-0000{i}-of-00003.tfrecord" for i in range(3)])
        self.assertCountEqual(payloads_of(*self.folder.iterdir()), [
            payload for number, payload in enumerate(payloads_of(*sorted(SHAPES.glob("train-*"))))
            if number not in (17, 58, 101, 133, 170, 204)])
        self.assertEqual(self.report("check", "clean-*")["findings"], [])

        label, text = "image/object/class/label", "image/object/class/text"
        rows = self.rows("clean-*", "--columns", f"{label},{text}", "--labels", f"{label}={SHAPES}/label_map.pbtxt")
        self.assertEqual([row[label] for row in rows], [row[text] for row in rows])
        names = [name for row in rows for name in row[text]]
        self.assertEqual(self.report("stats", "clean-*", "--columns", text)["columns"][0]["top"],
                         [{"value": name, "count": names.count(name)} for name in ("circle", "square", "triangle")])

    def test_find_where_a_run_blew_up(self):
        self.assertRegex(self.tscope("check", RUN, "--all-steps", status=1),
                         r"first appears at step 800 \(ckpt-8\).*classifier/conv1/kernel")
        self.assertTrue(self.report("check", RUN / "ckpt-7")["ok"])
        events = next(RUN.glob("events.*"))
        self.assertEqual(self.rows(events, "--where", "isnan(summary/loss)", "--columns", "step", "--limit", 1),
                         [{"step": 795}])
        tensors = self.report("diff", RUN / "ckpt-6", RUN / "ckpt-7", status=1)["tensors"]
        changed = [tensor for tensor in tensors if tensor["status"] == "changed"]
        self.assertGreater(len(changed), 20)
        weights, others = changed[:8], changed[8:]
        self.assertTrue(all(tensor["readable_name"].startswith("classifier/") for tensor in weights))
        for group in (weights, others):
            changes = [tensor["relative_l2"] for tensor in group]
            self.assertEqual(changes, sorted(changes, reverse=True))

    def test_check_a_tokenised_corpus(self):
        texts = [[i % 5, i // 5 % 5, i // 25] + [1] * (i % 3) for i in range(100)]
        texts[41], texts[77] = [2, 9], texts[3]
        for shard in range(10):
            self.write(f"corpus/train-{shard:05}-of-00010.gz", gzip.compress(framed(
                *(example({"ids": ids}) for ids in texts[shard * 10:shard * 10 + 10]))))
        self.write("corpus/validation-00000-of-00001.gz",
                   gzip.compress(framed(example({"ids": texts[8]}), example({"ids": [4] * 9}))))
        self.write("vocab.txt", b"the\ncat\n##s\nsat\ndown\n")
        train = ("corpus", "--split", "train")
        self.assertEqual(self.count(*train), 100)
        ids, = self.report("stats", *train)["columns"]
        self.assertEqual([ids[key] for key in ("values", "min_length", "max_length", "max")],
                         [sum(map(len, texts)), 2, 5, 9])
        self.assertEqual(self.rows(*train, "--where", "ids >= 5"), [{"ids": [2, 9]}])
        self.assertEqual(self.rows(*train, "--rows", "99:"), [{"ids": texts[99]}])
        self.assertEqual(self.rows(*train, "--rows", "86:87", "--vocab", "ids=vocab.txt"),
                         [{"ids": ["cats sat cat cat"]}])
        self.assertEqual(self.rows(*train, "--where", 'finding("duplicate")'), [{"ids": texts[3]}])
        self.assertEqual(self.report("diff", "corpus/train-*", "corpus/validation-*", status=1)["shared_records"], 1)

    def test_save_audio_clips_with_one_label(self):
        self.assertEqual([len(row["frames"]) for row in self.rows(FIXTURES / "clips")], [10, 11, 12, 13, 14, 15])
        self.tscope("export", FIXTURES / "clips", "--where", "label == 1", "--format", "files", "-o", "clips")
        index = list(csv.DictReader((self.folder / "clips" / "index.csv").read_text().splitlines()))
        self.assertEqual([(row["record"], row["label"]) for row in index], [("1", "1"), ("3", "1"), ("5", "1")])
        for row in index:
            clip = self.folder / "clips" / row["audio"]
            self.assertEqual(clip.suffix, ".wav")
            self.assertIn(clip.read_bytes(), payloads_of(FIXTURES / "clips")[int(row["record"])])
            with wave.open(str(clip)) as sound:
                self.assertEqual(len(sound.readframes(1000)), 1600)

    def test_take_weights_to_pytorch(self):
        changes = ("--weights-only", "--transpose", "*/conv*/kernel=3,2,0,1", "--transpose", "*/logits/kernel=1,0",
                   "--readable-names", "--rename", "^classifier/=", "--rename", "/kernel=.weight", "--rename", "/=.")
        self.tscope("export", RUN / "ckpt-7", *changes, "-o", "model.safetensors")
        tensors = {tensor["name"]: tensor for tensor in self.rows("model.safetensors")}
        self.assertCountEqual(tensors, ["step", "save_counter"] + [
            f"{layer}.{part}" for layer in ("conv1", "conv2", "hidden", "logits") for part in ("weight", "bias")])
        self.assertEqual(tensors["conv2.weight"]["shape"], [32, 16, 3, 3])
        kernel, = self.rows(RUN / "ckpt-7", "--weights-only", "--tensor", "*/logits/kernel")
        self.assertEqual(tensors["logits.weight"]["values"], [list(column) for column in zip(*kernel["values"])])
        comparison = self.tscope("diff", RUN / "ckpt-7", "model.safetensors", *changes)
        self.assertIn("10 of 10 tensors are the same", comparison)

    def test_repair_a_damaged_and_a_missing_shard_with_few_file_handles(self):
        few = {"prepare": limit(resource.RLIMIT_NOFILE, 256)}
        records = [example({"id": [1000 + i]}) for i in range(900)]
        shards = [self.write(f"data/part-{i:05}-of-00300", framed(*records[3 * i:3 * i + 3])) for i in range(300)]
        self.assertEqual(self.count("data", **few), 900)
        shards[200].unlink()
        offset, damaged = len(framed(records[21])), bytearray(shards[7].read_bytes())
        damaged[offset + 14] ^= 1
        shards[7].write_bytes(damaged)

        report = self.report("verify", "data", status=1, **few)
        self.assertEqual((report["ok"], report["intact"]), (False, 896))
        problems = {Path(problem["file"]).name: problem for problem in report["problems"]}
        self.assertCountEqual(problems, [shards[7].name, shards[200].name])
        self.assertEqual([problems[shards[7].name][key] for key in ("offset", "record")], [offset, 22])
        self.assertEqual(self.rows("data", "--rows", "21:24", status=1, **few), [{"id": [1021]}, {"id": [1023]}])

        self.assert_refused(["export", "data", "-o", "clean.tfrecord"], "--skip-damaged", status=1, **few)
        self.tscope("export", "data", "--skip-damaged", "--shards", 300, "-o", "clean.tfrecord", **few)
        for lost in (shards[7].name, "record 22", shards[200].name):
            self.assertIn(lost, self.messages)
        self.assertCountEqual(payloads_of(*self.folder.glob("clean-*")),
                              records[:22] + records[23:600] + records[603:])
        self.assertEqual(self.report("verify", "clean-*", **few)["intact"], 896)

    def test_understand_unknown_data(self):
        for compression in ("gzip", "zlib", "snappy"):
            source = FIXTURES / f"table-{compression}"
            self.assertEqual(self.report("info", source)["compression"].lower(), compression)
            self.assertIn(f'"{compression.upper()}"', self.tscope("schema", source, "--format", "python"))
            self.assertEqual({column["name"]: [column[key] for key in ("dtype", "present", "max_length")]
                              for column in self.report("stats", source)["columns"]},
                             {"id": ["int64", 100, 1], "name": ["string", 100, 1], "score": ["float32", 100, 1],
                              "tags": ["int64", 100, 3]})
        self.assertEqual(self.rows(FIXTURES / "snapshot-triples"),
                         [{"0": i, "1": i + 100, "2": i + 200} for i in range(12)])
        row = self.rows(FIXTURES / "encoded", "--decode", "pixels=uint8[height,width]", "--decode", "tensor=tensor")[2]
        self.assertEqual((row["tensor"], row["pixels"][3]), ([2.0, "NaN"], [20, 21, 22, 23, 24, 25]))

    def test_learn_what_a_parser_rejects(self):
        self.write("windows.pbtxt", (FIXTURES / "parser.pbtxt").read_text().replace("\n", "\r\n").encode("utf-8-sig"))
        for parser in (FIXTURES / "parser.pbtxt", FIXTURES / "parser.pb", "windows.pbtxt"):
            findings = self.report("check", FIXTURES / "parser-records", "--schema", parser, status=1)["findings"]
            self.assertCountEqual([row for found in findings if "schema" in found["id"] for row in found["records"]],
                                  json.loads((FIXTURES / "parser-rejected.json").read_text()))


class NothingIsLost(Case):
    PICTURES = SHAPES / "validation-00000-of-00001.tfrecord"
    EXPORTS = [(PICTURES, "out.csv"), (PICTURES, "out.jsonl"), (PICTURES, "out.npz"), (PICTURES, "out.tfrecord"),
               (PICTURES, "out.tfrecord.gz"), (PICTURES, "out.tfrecord", "--shards=3"),
               (PICTURES, "out", "--format=files"), (RUN / "ckpt-1", "out.npz"), (RUN / "ckpt-1", "out.csv"),
               (RUN / "ckpt-1", "out.safetensors"), (RUN / "ckpt-1", "out", "--format=checkpoint")]

    def test_a_size_limit_leaves_nothing_new_and_keeps_the_old(self):
        small = limit(resource.RLIMIT_FSIZE, 4096)
        for number, (source, name, *options) in enumerate(self.EXPORTS):
            with self.subTest(name=name, options=options):
                (self.folder / str(number)).mkdir()
                command = ["export", source, "-o", f"{number}/{name}", *options]
                self.assert_refused(command, f"{number}/out", "too large", prepare=small)
                self.tscope(*command, "--limit=3")
                self.assert_refused(command, "--force")
                self.assert_refused([*command, "--force"], "too large", prepare=small)

    def test_force_replaces(self):
        out = self.write("out.tfrecord", bytes(100_000))
        self.tscope("export", TABLE, "--force", "-o", out)
        self.assertEqual(list(self.contents()), ["out.tfrecord"])
        self.assertEqual(out.read_bytes(), TABLE.read_bytes())

    def test_force_spares_the_other_files_of_a_folder(self):
        chapter = self.write("thesis/chapter.txt", b"years of work")
        self.assert_refused(["export", TABLE, "--format=csv", "--force", "-o", "thesis"], "thesis")
        self.tscope("export", TABLE, "--format=files", "--force", "-o", "thesis")
        self.assertEqual(chapter.read_bytes(), b"years of work")

    def test_an_unwritable_folder(self):
        (self.folder / "locked").mkdir(0o555)
        for source, name, *options in self.EXPORTS:
            with self.subTest(name=name, options=options):
                self.assert_refused(["export", source, "-o", f"locked/{name}", *options], "locked/out",
                                    "Permission denied", prepare=obey_permissions)

    def test_an_input_is_never_the_output(self):
        source = self.write("in/data-00000-of-00001.tfrecord", TABLE.read_bytes())
        (self.folder / "soft.tfrecord").symlink_to(source)
        (self.folder / "hard.tfrecord").hardlink_to(source)
        (self.folder / "alias").symlink_to("in")
        self.write("in/index.csv", TABLE.read_bytes())
        for path in FIXTURES.glob("tf1.*"):
            shutil.copy(path, self.folder)
        for arguments in ([source, "-o", source], [source, "-o", "soft.tfrecord"], [source, "-o", "hard.tfrecord"],
                          ["soft.tfrecord", "-o", source], ["in", "-o", f"alias/../in/{source.name}"],
                          [source, "--shards=1", "-o", "alias/data.tfrecord"],
                          ["in/index.csv", "--format=files", "-o", "in"],
                          ["tf1.index", "--format=checkpoint", "-o", "tf1"],
                          ["tf1", "--format=npz", "-o", "tf1.data-00000-of-00001"]):
            with self.subTest(arguments):
                self.assert_refused(["export", *arguments, "--limit=1", "--force"], "input")

    def test_a_damaged_tensor_is_exported_only_on_request(self):
        shutil.copy(FIXTURES / "dtypes.index", self.folder)
        data = (FIXTURES / "dtypes.data-00000-of-00001").read_bytes()
        self.write("dtypes.data-00000-of-00001", data.replace(struct.pack("<f", 59), struct.pack("<f", 58)))
        self.assert_refused(["export", "dtypes", "-o", "out.npz"], "grid", status=1)
        self.assert_refused(["cat", "dtypes", "--tensor=grid", "--slice=0"], "grid", status=1)
        self.tscope("export", "dtypes", "--skip-damaged", "--format=checkpoint", "-o", "out")
        self.assertIn("grid", self.messages)
        self.assertEqual(self.rows("out"), self.rows(FIXTURES / "dtypes", "--exclude=grid"))

    def test_an_interrupt_leaves_the_old_file_and_no_litter(self):
        # A sparse input of 4 GiB: far more than can be written before the signal comes.
        source = self.write("../huge.npy", npy((1 << 15, 1 << 15)))
        os.truncate(source, source.stat().st_size + (4 << 30))
        self.write("out.csv", b"older")
        before = self.contents()
        for number in (signal.SIGINT, signal.SIGTERM):
            with self.subTest(number.name):
                process = self.start("export", source, "--force", "-o", "out.csv")
                while process.poll() is None and os.listdir(self.folder) == ["out.csv"]:
                    time.sleep(0.002)
                process.send_signal(number)
                self.assertIn(b"Interrupted", process.communicate(timeout=PATIENCE)[1])
                self.assertEqual(process.returncode, -number)
                self.assertEqual(self.contents(), before)

    def test_a_closed_pipe_ends_quietly(self):
        for command in (["cat"], ["stats"], ["export", "--format=csv", "-o", "-"]):
            with self.subTest(command):
                reader, writer = os.pipe()
                os.close(reader)
                with open(writer, "wb") as pipe:
                    self.tscope(*command, self.PICTURES, stdout=pipe)
                self.assertEqual(self.messages, "")

    def test_a_pipe_that_does_not_block_gets_everything(self):
        self.write("long", TABLE.read_bytes() * 300)
        output = self.tscope("cat", "long", prepare=lambda: os.set_blocking(1, False))
        self.assertEqual(output.count("\n"), 30_000)

    def test_full_standard_output_is_an_error(self):
        for command in (["cat"], ["count"], ["schema"], ["export", "--format=csv", "-o", "-"]):
            with self.subTest(command), open("/dev/full", "wb") as full:
                self.assert_refused([*command, TABLE], "No space", stdout=full)


class HostileFiles(Case):
    def setUp(self):
        super().setUp()
        # Sanitizers reserve terabytes at the start, so that such a build cannot run under a cap.
        cap = limit(resource.RLIMIT_DATA, 512 * MIB)
        starts = subprocess.run([self.program, "--version"], preexec_fn=cap, capture_output=True).returncode == 0
        self.capped = {"prepare": cap if starts else None}

    def assert_survives(self, arguments, pattern, status):
        """The cause is named, rather than the lack of memory that it would lead to."""
        self.tscope(*arguments, status=status, **self.capped)
        self.assertRegex(self.messages, pattern)
        self.assertNotIn("not enough memory", self.messages)

    def test_huge_record_lengths(self):
        good = framed(example({"id": [1]}))
        for length in (2 ** 31 - 100, 2 ** 40, 2 ** 63, 2 ** 64 - 1):
            for name, pack in (("plain", bytes), ("gzip", gzip.compress)):
                with self.subTest(length=length, name=name):
                    self.write(name, pack(good + header(length) + b"short"))
                    report = self.report("verify", name, status=1, **self.capped)
                    self.assertEqual((report["intact"], [problem["offset"] for problem in report["problems"]]),
                                     (1, [len(good)]))

    def test_decompression_bombs(self):
        good = framed(example({"id": [1]}))
        for name, start in (("zeros", good), ("one-record", good + header(2 ** 40))):
            with self.subTest(name):
                self.write(name, deflated_zeros(start, 600))
                self.assert_survives(["cat", name], f"{name}.*record 1", 1)

    def test_huge_shapes(self):
        self.write("huge.npy", npy((2 ** 20, 2 ** 20)) + bytes(4))
        self.write("wraps.npy", npy((2 ** 32, 2 ** 32)) + bytes(4))
        self.write("huge.safetensors",
                   safetensors({"a": {"dtype": "F32", "shape": [2 ** 31, 2 ** 31], "data_offsets": [0, 4]}}, bytes(4)))
        for name in ("huge.npy", "wraps.npy", "huge.safetensors"):
            for command in (["cat"], ["export", "-o", "out.npz"]):
                with self.subTest(name=name, command=command):
                    self.assert_survives([*command, name], f"{name}.*shape", 1)

    def test_one_value_that_claims_to_fill_a_huge_tensor(self):
        dimension = field(2, b"\x08" + varint(2 ** 20))
        filled = b"\x08\x01" + field(2, dimension * 2) + field(5, struct.pack("<f", 1))
        self.write("filled", framed(*payloads_of(FIXTURES / "tensors") * 10, filled))
        self.assertEqual(len(self.rows("filled", status=1, **self.capped)), 20)
        self.assertRegex(self.messages, "record 20.*limit of 256 MiB")
        self.write("alone", framed(filled))
        self.assert_survives(["cat", "alone"], "record 0.*limit of 256 MiB", 1)

    def test_small_values_that_each_fill_a_large_tensor(self):
        filled = b"\x08\x01" + field(2, field(2, b"\x08" + varint(4 * MIB)))
        record = field(1, field(1, field(1, b"t") + field(2, field(1, field(1, filled)))))
        self.write("many", framed(*[record] * 50))
        whole = self.count("many", "--decode", "t=tensor", "--where", f"len(t) == {4 * MIB}", **self.capped)
        self.assertEqual(whole, 50)
        self.tscope("export", "many", "--decode", "t=uint8[3]", "--decode", "t=tensor", "--format", "npy",
                    "-o", "/dev/null", **self.capped)

    def test_a_record_that_memory_cannot_hold(self):
        if not self.capped["prepare"]:
            self.skipTest("needs a cap on memory")
        self.write("bomb", deflated_zeros(framed(example({"id": [1]})) + header(1900 * MIB), 600))
        self.assert_refused(["verify", "bomb"], "bomb", "offset", "2.0 GB", "memory", **self.capped)

    def test_deeply_nested_text_files(self):
        lists, blocks = b"[" * 200_000 + b"]" * 200_000, b"x { " * 200_000 + b"}" * 200_000
        self.write("t.json", b'{"model": {"vocab": {}}, "added_tokens": ' + lists + b"}")
        self.write("t.proto", blocks.replace(b"x", b"message M"))
        self.write("t.pbtxt", blocks)
        self.write("lists.pbtxt", b"x: " + lists)
        self.write("t.safetensors", struct.pack("<Q", len(lists) + 6) + b'{"a":' + lists + b"}")
        for arguments in (["cat", TABLE, "--vocab", "id=t.json"], ["cat", TABLE, "--proto", "t.proto", "--as", "M"],
                          ["cat", TABLE, "--labels", "id=t.pbtxt"], ["check", TABLE, "--schema", "lists.pbtxt"],
                          ["ls", "t.safetensors"]):
            with self.subTest(arguments):
                self.assert_survives(arguments, "limit of 100", 2)
                self.assertNotIn("json.exception", self.messages)

    def test_json_numbers_are_not_cut_to_fit(self):
        for number in (0.5, 2e40, 2 ** 63):
            self.write("v.json", json.dumps({"token": number}).encode())
            for name, odd in (("shape", {"shape": [number]}), ("offsets", {"data_offsets": [number, 4]})):
                self.write(name, safetensors({"t": {"dtype": "F32", "shape": [1], "data_offsets": [0, 4], **odd}},
                                             bytes(4)))
            for arguments in (["cat", TABLE, "--vocab", "id=v.json"], ["ls", "shape"], ["ls", "offsets"]):
                with self.subTest(arguments, number=number):
                    self.assert_survives(arguments, "not a whole number", 2)

    def test_a_decoded_shape_that_wraps_around_leaves_the_bytes(self):
        self.write("raw", framed(*(example({"pixels": ["abcd"], "side": [side]}) for side in (2, 2 + 2 ** 62))))
        rows = self.rows("raw", "--decode", "pixels=uint8[side,side]", **self.capped)
        self.assertEqual([row["pixels"] for row in rows], [[[97, 98], [99, 100]], ["abcd"]])

    def test_a_deeply_nested_filter(self):
        for text in ("(" * 20_000 + "id == 1" + ")" * 20_000, "not " * 20_000 + "id == 1"):
            self.assert_survives(["count", TABLE, "--where", text], "nest|deep", 2)


class TextStaysText(Case):
    ODD = "a\x1b]0;title\x07\x1b[2J\r\x08\x7f\x9b1mz"

    def assert_printable(self, text):
        self.assertNotRegex(text, "[\x00-\x09\x0b-\x1f\x7f-\x9f]")

    def test_control_characters_are_escaped(self):
        self.write("records", framed(*[example({self.ODD: [self.ODD]})] * 50, example({self.ODD: [1]})))
        self.write("tensors.safetensors", safetensors(
            {"__metadata__": {self.ODD: self.ODD}, self.ODD: {"dtype": "F32", "shape": [], "data_offsets": [0, 4]}},
            struct.pack("<f", float("nan"))))
        self.write(self.ODD, TABLE.read_bytes()[:-1])
        for status, *arguments in (
                (0, "ls", "records"), (0, "stats", "records"), (0, "cat", "records"), (1, "check", "records"),
                (0, "schema", "records"), (0, "schema", "records", "--format=python"), (1, "diff", "records", TABLE),
                (0, "export", "records", "-o", "out.npz"), (0, "info", "tensors.safetensors"),
                (0, "ls", "tensors.safetensors"), (0, "stats", "tensors.safetensors"),
                (1, "check", "tensors.safetensors"), (1, "diff", "tensors.safetensors", FIXTURES / "tf1"),
                (1, "verify", self.ODD), (1, "count", self.ODD), (2, "cat", self.ODD + "absent"),
                (2, "cat", TABLE, "--" + self.ODD), (2, "cat", TABLE, "--where", self.ODD)):
            with self.subTest(arguments):
                text = self.tscope(*arguments, status=status) + self.messages
                self.assertIn("title", text)
                self.assert_printable(text)
        self.assertEqual(self.rows("records", "--limit=1"), [{self.ODD: [self.ODD]}])

    def test_a_suggested_filter_can_be_pasted_into_a_shell(self):
        name = "it's `odd` $(x) \"y\" \\"
        self.write("records", framed(*(example({name: [i]}) for i in range(50)), example({name: ["text"]})))
        output = self.tscope("check", "records", status=1)
        suggestion = shlex.split(output[output.index("--where"):].split("\n")[0])
        self.assertEqual(self.rows("records", *suggestion), [{name: ["text"]}])

    def test_formulas_are_defused_in_spreadsheets(self):
        cells = ["=1+1", "+1+1", "-1+A1", "@SUM(A1)", "\t=1", "\r=1"]
        self.write("records", framed(*(example({"=name": [cell], "n": [-1]}) for cell in [*cells, "-1.5e3"])))
        for name, delimiter in (("csv", ","), ("tsv", "\t")):
            for options, mark in (([], "'"), (["--raw-text"], "")):
                with self.subTest(name=name, options=options):
                    output = self.tscope("export", "records", "--format", name, "-o", "-", *options)
                    self.assertEqual(list(csv.reader(io.StringIO(output, newline=""), delimiter=delimiter)),
                                     [[mark + "=name", "n"], *([mark + cell, "-1"] for cell in cells),
                                      ["-1.5e3", "-1"]])
                    self.assertRegex(self.messages, r"\b7\b.*--raw-text" if mark else "^$")

    def test_names_stay_inside_the_output(self):
        names = ["../../escaped", str(self.folder / "absolute"), "..", "a\\..\\..\\b", "x" * 400]
        self.write("records", framed(example({name: [f"\0value {i}"] for i, name in enumerate(names)})))
        (self.folder / "a" / "b").mkdir(parents=True)
        self.tscope("export", "records", "--format=files", "-o", "a/b/out")
        self.assertCountEqual([name for name in self.contents() if not name.startswith("a/b/out")],
                              ["records", "a", "a/b"])
        self.assertCountEqual([path.read_bytes() for path in self.folder.glob("a/b/out/*") if path.name != "index.csv"],
                              [b"\0value %d" % i for i in range(len(names))])
        self.tscope("export", "records", "-o", "out.npz")
        with zipfile.ZipFile(self.folder / "out.npz") as archive:
            self.assertEqual(len(set(archive.namelist())), len(names))
            for member in archive.namelist():
                self.assertNotRegex(member, r"^/|(^|[/\\])\.\.[/\\]")


if __name__ == "__main__":
    main(__doc__)
