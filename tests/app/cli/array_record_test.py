#!/usr/bin/env python3
"""ArrayRecord files read as TFRecord files do. usage: array_record_test.py TSCOPE"""
import json
import random

from array_record_writer import BLOCK, array_record
from support import Case, example, framed, main, payloads_of

NOISE = random.Random(1)
PAYLOADS = [example({"id": [i], "noise": [NOISE.randbytes(NOISE.randrange(3000)).hex()]}) for i in range(400)]


def flipped(content, offset):
    return content[:offset] + bytes([content[offset] ^ 4]) + content[offset + 1:]


class ArrayRecords(Case):
    def ids(self, *arguments, **options):
        return [row["id"][0] for row in self.rows(*arguments, "--columns", "id", **options)]

    def test_each_compression_and_grouping_gives_the_same_records(self):
        self.write("same.tfrecord", framed(*PAYLOADS[:150]))
        for codec, group in ((b"\0", 1), (b"z", 7), (b"b", 64), (b"z", 1000)):
            self.write("data", array_record(PAYLOADS[:150], group, codec)[0])
            self.assertEqual(self.tscope("cat", "data"), self.tscope("cat", "same.tfrecord"))
            self.assertEqual(self.ids("data", "--rows", "140:143"), [140, 141, 142])
            self.assertEqual(self.report("verify", "data")["intact"], 150)

    def test_shards_and_splits_of_tfds(self):
        for shard in range(2):
            self.write(f"set/s-train.array_record-0000{shard}-of-00002", array_record(PAYLOADS[shard::2], 3)[0])
        self.write("set/s-test.array_record-00000-of-00001", array_record([])[0])
        self.write("set/dataset_info.json", json.dumps({"splits": [
            {"name": "train", "shardLengths": ["200", "200"]}, {"name": "test", "shardLengths": ["0"]}]}).encode())
        self.assertEqual(self.report("info", "set", "--split", "train")["format"], "ArrayRecord (TFDS)")
        self.assertEqual(self.ids("set", "--split", "train", "--rows", "199:201"), [398, 1])
        self.assertEqual(self.ids("set", "--split", "train", "--sort", "id", "--descending", "--limit", 2), [399, 398])
        self.assertEqual(self.count("set", "--split", "test"), 0)
        self.tscope("export", "set", "--split", "train", "--where", "id < 3", "-o", "out.tfrecord")
        self.assertEqual(payloads_of(self.folder / "out.tfrecord"), [PAYLOADS[0], PAYLOADS[2], PAYLOADS[1]])
        self.assertIn("ArrayRecordDataSource", self.tscope("schema", "set", "--split", "train", "--format", "python"))

    def test_a_flipped_bit_costs_its_chunk_alone(self):
        content, offsets = array_record(PAYLOADS, 4)
        for chunk, within in ((0, 3), (17, 9), (17, 60), (99, 30), (99, 200)):
            self.write("data", flipped(content, offsets[chunk] + within))
            self.assertEqual(self.ids("data", status=1), [i for i in range(400) if i // 4 != chunk])
            problem = self.report("verify", "data", status=1)["problems"][0]
            self.assertEqual((problem["record"], problem["offset"]), (4 * chunk, offsets[chunk]))

    def test_damage_to_what_holds_no_records_costs_none(self):
        content, offsets = array_record(PAYLOADS, 4)
        for offset in (2, BLOCK + 10, offsets[-1] + 100, len(content) - BLOCK + 70):
            self.write("data", flipped(content, offset))
            status = 0 if offset == 2 else 1
            self.assertEqual(self.ids("data", status=status), list(range(400)))

    def test_a_cut_file_keeps_its_whole_chunks(self):
        content, offsets = array_record(PAYLOADS, 4)
        self.write("data", content[:offsets[50] + 70])
        self.assertEqual(self.ids("data", status=1), list(range(200)))
        self.assertIn("cut short", self.messages)
        self.write("data", flipped(content, offsets[10] + 1)[:offsets[50]])
        ids = self.ids("data", status=1)
        self.assertEqual(ids[:40], list(range(40)))
        self.assertEqual(ids[40:], list(range(ids[40], 200)))

    def test_transposed_chunks_are_refused_by_name(self):
        self.write("data", array_record(PAYLOADS[:4], kind=b"t")[0])
        self.assert_refused(["count", "data"], "transposed")


if __name__ == "__main__":
    main(__doc__)
