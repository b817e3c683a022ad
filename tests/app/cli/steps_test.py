#!/usr/bin/env python3
"""Tests episodes and sequences through tscope: rows of steps, figures by dimension, and their checks.

Usage: steps_test.py PATH_TO_TSCOPE [unittest options]
"""
import json
import random

from support import Case, example, framed, main, payloads_of, png, records, sequence_example


def episode(number, steps):
    return {"id": [f"episode {number}"], "steps/say": [f"word {step}" for step in range(steps)],
            "steps/reward": [float(step) for step in range(steps)],
            "steps/action": [float(100 * number + 10 * step + axis) for step in range(steps) for axis in range(3)]}


def tfds_feature(kind, **body):
    return {"pythonClassName": "tensorflow_datasets.core.features." + kind, **body}


def tensor(dtype, *shape):
    return tfds_feature("Tensor", tensor={"dtype": dtype, "shape": {"dimensions": [str(size) for size in shape]}})


def sequence(feature):
    return tfds_feature("Sequence", sequence={"feature": feature, "length": "-1"})


def members(**features):
    return tfds_feature("FeaturesDict", featuresDict={"features": features})


class Steps(Case):
    def write_tfds(self, features, *examples, claimed=None):
        lengths = [str(claimed or len(examples))]
        self.write("set/features.json", json.dumps(features).encode())
        self.write("set/dataset_info.json",
                   json.dumps({"splits": [{"name": "train", "shardLengths": lengths}]}).encode())
        self.write("set/set-train.tfrecord-00000-of-00001", records(*examples))

    def test_each_step_is_a_row_and_the_rest_repeats(self):
        self.write("a.tfrecord", records(episode(0, 2), episode(1, 0), episode(2, 1)))
        self.assertEqual(self.rows("a.tfrecord", "--steps"), [
            {"record": 0, "step": 0, "id": ["episode 0"], "steps/action": [0, 1, 2], "steps/reward": 0,
             "steps/say": "word 0"},
            {"record": 0, "step": 1, "id": ["episode 0"], "steps/action": [10, 11, 12], "steps/reward": 1,
             "steps/say": "word 1"},
            {"record": 2, "step": 0, "id": ["episode 2"], "steps/action": [200, 201, 202], "steps/reward": 0,
             "steps/say": "word 0"}])

    def test_selections_agree_with_a_loop_over_many_shards(self):
        chance = random.Random(5)
        lengths = [chance.choice([0, 1, 2, 9]) for _ in range(400)]
        for shard in range(4):
            self.write(f"a-{shard:05}-of-00004",
                       records(*(episode(i, lengths[i]) for i in range(100 * shard, 100 * shard + 100))))
        every = [(record, step) for record, count in enumerate(lengths) for step in range(count)]

        def chosen(*options):
            return [(row["record"], row["step"]) for row in self.rows(".", "--steps", *options)]
        self.assertEqual(chosen(), every)
        self.assertEqual(self.count(".", "--steps"), len(every))
        self.assertEqual(chosen("--rows", "15:150"), [pair for pair in every if 15 <= pair[0] < 150])
        self.assertEqual(chosen("--rows", "390:"), [pair for pair in every if pair[0] >= 390])
        self.assertEqual(chosen("--rows", "500:"), [])
        self.assertEqual(chosen("--limit", 77), every[:77])
        self.assertEqual(chosen("--where", "row() % 100 == 3"), every[3::100])
        self.assertEqual(chosen("--set", "late=step > 7", "--where", "late"), [pair for pair in every if pair[1] > 7])
        self.assertEqual(chosen("--sort", "step", "--descending", "--limit", 9),
                         sorted(every, key=lambda pair: -pair[1])[:9])
        self.assertEqual(chosen("--marks", "3,4,399", "--where", "marked()"),
                         [pair for pair in every if pair[0] in (3, 4, 399)])
        self.assertEqual(sorted(chosen("--shuffle")), every)
        sample = chosen("--sample", 50)
        self.assertEqual((len(set(sample)), sample), (50, sorted(sample)))
        figures = {column["name"]: column for column in self.report("stats", ".", "--steps")["columns"]}
        self.assertEqual((figures["record"]["max"], figures["step"]["present"]), (every[-1][0], len(every)))

    def test_a_large_context_repeats_over_several_batches(self):
        self.write("a.tfrecord", framed(sequence_example({"big": [bytes(300_000)]}, {"x": [[i] for i in range(400)]})))
        self.assertEqual(self.rows("a.tfrecord", "--steps", "--set", "bytes=size(big)", "--columns", "x,bytes"),
                         [{"x": [i], "bytes": [300_000]} for i in range(400)])

    def test_feature_lists_of_unequal_length_lose_nothing(self):
        self.write("a.tfrecord", framed(sequence_example({"step": [7]}, {"xy": [[1, 2], [3], []], "w": [["a"]]})))
        self.assertEqual(self.rows("a.tfrecord", "--steps"), [
            {"record": 0, "step": 0, "step_": [7], "w": ["a"], "xy": [1, 2]},
            {"record": 0, "step": 1, "step_": [7], "xy": [3]},
            {"record": 0, "step": 2, "step_": [7], "xy": []}])

    def test_steps_are_exported_as_examples_and_as_files(self):
        frames = [png(4, 4, lambda x, y, i=i: x * i) for i in range(12)]
        self.write("a.tfrecord", framed(sequence_example({"id": [1]}, {"frame": [[frame] for frame in frames]})))
        self.tscope("export", "a.tfrecord", "--steps", "-o", "steps.tfrecord")
        self.assertEqual(self.rows("steps.tfrecord", "--columns", "step,id"),
                         [{"step": [i], "id": [1]} for i in range(12)])
        self.tscope("export", "a.tfrecord", "--steps", "--columns", "frame", "--format", "files", "-o", "out")
        self.assertEqual([path.read_bytes() for path in sorted((self.folder / "out").glob("*.png"))], frames)

    def test_metadata_names_the_sequence_and_its_inner_rows(self):
        features = members(tags=sequence(tensor("int64")),
                           steps=sequence(members(pose=tensor("float32", 2, 2), seen=sequence(tensor("int64")))))
        self.write_tfds(features, {"tags": [5, 6, 7], "steps/pose": [float(i) for i in range(8)],
                                   "steps/seen/ragged_flat_values": [1, 2, 3],
                                   "steps/seen/ragged_row_lengths_0": [1, 2]})
        rows = self.rows("set", "--steps", "--columns", "tags,steps/pose,steps/seen/ragged_flat_values")
        self.assertEqual([list(row.values()) for row in rows],
                         [[[5, 6, 7], [[0, 1], [2, 3]], [1]], [[5, 6, 7], [[4, 5], [6, 7]], [2, 3]]])
        self.assertEqual(self.report("check", "set")["findings"], [])
        self.assertEqual(self.rows("set", "--steps", "--step-columns", "tags", "--columns", "tags"),
                         [{"tags": 5}, {"tags": 6}, {"tags": 7}])

    def test_a_shard_that_is_too_short_is_still_told(self):
        self.write_tfds(members(steps=sequence(members(x=tensor("int64")))), *[{"steps/x": [1, 2]}] * 40, claimed=41)
        for command in ("cat", "count", "stats"):
            self.tscope(command, "set", "--steps", status=1)
            self.assertIn("dataset_info.json says 41", self.messages)

    def test_plain_lists_have_steps_only_when_they_are_named(self):
        self.write("a.tfrecord", records({"frames": ["a", "b"], "xy": [1, 2, 3, 4], "stepsize": [1, 2]}))
        self.assert_refused(["cat", "a.tfrecord", "--steps"], "--step-columns")
        self.assert_refused(["cat", "a.tfrecord", "--steps", "--step-columns", "frames,xz"], "Did you mean", "xy")
        self.assertEqual(self.rows("a.tfrecord", "--steps", "--step-columns", "frames,xy", "--columns", "xy,stepsize"),
                         [{"xy": [1, 2], "stepsize": [1, 2]}, {"xy": [3, 4], "stepsize": [1, 2]}])

    def test_raw_frames_of_a_feature_list_keep_their_steps(self):
        clips = [sequence_example({}, {"raw": [[bytes([step] * 4)] for step in range(count)]}) for count in (2, 1)]
        self.write("a.tfrecord", framed(*clips))
        self.assertEqual(self.rows("a.tfrecord", "--decode", "raw=uint8[2,2]", "--steps", "--columns", "raw"),
                         [{"raw": [[level] * 2] * 2} for level in (0, 1, 0)])

    def test_a_damaged_episode_is_told_and_the_rest_is_read(self):
        path = self.write("a.tfrecord", records(episode(0, 2), episode(1, 5), episode(2, 2)))
        path.write_bytes(path.read_bytes().replace(payloads_of(path)[1], payloads_of(path)[1][::-1]))
        rows = self.rows("a.tfrecord", "--steps", status=1)
        self.assertEqual([(row["record"], row["step"]) for row in rows], [(0, 0), (0, 1), (2, 0), (2, 1)])
        self.assertEqual(self.count("a.tfrecord", "--steps", "--where", "row() > 0", status=1), 3)
        self.assertEqual(self.messages.count("record 1"), 1)

    def test_flat_lists_are_cut_as_most_of_them_suggest(self):
        def widths(**sizes):
            self.write("a.tfrecord", records({"steps/" + name: [0] * size for name, size in sizes.items()}))
            first = self.rows("a.tfrecord", "--steps")[0]
            return [len(value) if isinstance(value, list) else 1 for value in (first["steps/" + n] for n in sizes)]
        self.assertEqual(widths(a=10, b=10, short=9, action=90), [1, 1, 1, 9])
        self.assertEqual(widths(done=10, is_last=10, half=5), [1, 1, 1])
        self.assertEqual(widths(x=10, action=70, state=70), [1, 7, 7])
        self.assertEqual(widths(action=70, state=30), [7, 3])

    def test_an_episode_that_lacks_a_step_keeps_the_width_of_the_others(self):
        def with_actions(steps, actions):
            return {"steps/say": ["go"] * steps, "steps/action": list(range(7)) * actions}
        self.write("a.tfrecord", records(with_actions(9, 9), with_actions(7, 6), with_actions(4, 4)))
        self.assertEqual(self.rows("a.tfrecord", "--steps", "--rows", "1:2", "--columns", "steps/action"),
                         [{"steps/action": list(range(7))}] * 6 + [{}])
        self.assertEqual([each["id"] for each in self.report("check", "a.tfrecord")["findings"]], ["lists-uneven"])

    def test_regions_go_to_the_frames_of_their_timestamps(self):
        lists = {"image/timestamp": [[0], [100], [200], [300]], "region/timestamp": [[110], [290]],
                 "region/label": [["a", "b"], ["c"]]}
        self.write("a.tfrecord", framed(sequence_example({}, lists)))
        self.assertEqual([row["region/label"] for row in self.rows("a.tfrecord", "--steps")],
                         [[], ["a", "b"], [], ["c"]])

    def test_a_raw_clip_has_steps_and_is_saved_as_pictures(self):
        self.write("a.tfrecord", records({"clip": [bytes(range(256)) * 6]}))
        shape = ("--decode", "clip=uint8[-1,16,16,3]")
        self.assertEqual(self.count("a.tfrecord", *shape, "--steps"), 2)
        self.tscope("export", "a.tfrecord", *shape, "--format", "files", "-o", "out")
        headers = [path.read_bytes()[16:26] for path in (self.folder / "out").glob("*.png")]
        self.assertEqual(headers, [bytes([0, 0, 0, 16, 0, 0, 0, 16, 8, 2])] * 2)

    def test_own_columns_give_way_without_meeting(self):
        self.write("a.tfrecord", records({"record": [5], "record_": [6], "steps/reward": [1]}))
        self.assertEqual(self.rows("a.tfrecord", "--steps"),
                         [{"record": 0, "step": 0, "record_": [5], "record__": [6], "steps/reward": 1}])

    def test_splits_keep_episodes_whole_and_a_parser_is_refused(self):
        self.write("a.tfrecord", records(*(episode(i, 6) for i in range(20))))
        self.tscope("export", "a.tfrecord", "--steps", "--splits", "x=50,y=50", "-o", "out.tfrecord")
        x, y = ({row["record"][0] for row in self.rows(f"out-{name}.tfrecord")} for name in "xy")
        self.assertEqual((x & y, len(x | y), bool(x and y)), (set(), 20, True))
        self.assert_refused(["schema", "a.tfrecord", "--steps"], "whole records")


class Dimensions(Case):
    def ranges(self, *options):
        columns = self.report("stats", "a.tfrecord", "--by-dimension", *options)["columns"]
        return {column["name"]: (column["min"], column["max"]) for column in columns if column["dtype"] != "string"}

    def test_vectors_of_steps_and_of_records_are_split(self):
        self.write("a.tfrecord", records(episode(0, 4) | {"pair": [1, 9], "any": [1]},
                                         episode(1, 4) | {"pair": [2, 8], "any": [2, 3]}))
        expected = {"any": (1, 3), "pair[0]": (1, 2), "pair[1]": (8, 9), "steps/reward": (0, 3),
                    "steps/action[0]": (0, 130), "steps/action[1]": (1, 131), "steps/action[2]": (2, 132)}
        self.assertEqual(self.ranges(), expected)
        self.assertEqual(self.ranges("--steps"), expected | {"record": (0, 1), "step": (0, 3)})
        self.assertEqual(list(self.ranges("--columns", "steps/action")), [f"steps/action[{i}]" for i in range(3)])
        self.assertEqual(self.ranges("--columns", "pair"), {"pair[0]": (1, 2), "pair[1]": (8, 9)})


class Checks(Case):
    def findings(self, *payloads, options=()):
        self.write("a.tfrecord", framed(*payloads))
        found = self.report("check", "a.tfrecord", *options)["findings"]
        return {(each["id"], each["column"]): [row["n"][0] for row in self.rows(
            "a.tfrecord", *options, "--where", each["where"], "--columns", "n")] for each in found}

    def test_one_blank_frame_is_found_and_a_single_dot_is_not_blank(self):
        def clip(number, odd):
            return example({"n": [number], "steps/image": [png(16, 16), odd, png(16, 16)]})
        frames = [png(16, 16), png(16, 16, lambda x, y: 0), png(16, 16, lambda x, y: int(x == y == 15)),
                  png(16, 16, lambda x, y: 128)]
        self.assertEqual(self.findings(*(clip(*each) for each in enumerate(frames))),
                         {("image-blank", "steps/image"): [1, 3]})

    def test_empty_masks_and_columns_of_plain_colours_are_meant_so(self):
        self.assertEqual(self.findings(*(example({"n": [i], "image/mask": [png(8, 8, lambda x, y: 0)],
                                                  "swatch": [png(8, 8, lambda x, y: 50 + i)]}) for i in range(4))), {})

    def test_raw_frames_are_looked_at_too(self):
        busy = bytes(range(256)) * 3
        payloads = [example({"n": [i], "raw": [busy + (bytes(768) if i == 1 else busy)]}) for i in range(3)]
        self.assertEqual(self.findings(*payloads, options=("--decode", "raw=uint8[-1,16,16,3]")),
                         {("image-blank", "raw"): [1]})

    def test_a_list_that_is_a_step_short_is_named(self):
        episodes = [episode(i, 10 + i) | {"n": [i]} for i in range(3)]
        del episodes[1]["steps/action"][-3:]
        self.assertEqual(self.findings(*map(example, episodes)), {("lists-uneven", "steps/action"): [1]})

    def test_feature_lists_are_held_to_one_length_only_if_they_mostly_have_it(self):
        def pairs(lengths):
            return [sequence_example({"n": [i]}, {"a": [[1]] * a, "b": [[1]] * b}) for i, (a, b) in enumerate(lengths)]
        self.assertEqual(self.findings(*pairs([(3, 3), (4, 4), (5, 2)])), {("lists-uneven", "b"): [2]})
        self.assertEqual(self.findings(*pairs([(3, 4), (5, 2), (6, 6), (1, 7), (4, 3)])), {})


if __name__ == "__main__":
    main(__doc__)
