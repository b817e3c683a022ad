"""Inputs for the fuzzer to start from, where no fixture has the form."""
import json
import pickle
import shutil
import struct
import zipfile

FRAME_BREAK = b"<frame>"


def field(number, content):
    return bytes([number << 3 | 2, len(content)]) + content


def bare(*payloads):
    return b"".join(struct.pack("<Q", len(payload)) + payload for payload in payloads)


def zstd(content):
    """A frame of one block that is not compressed."""
    return b"\x28\xb5\x2f\xfd\x20" + bytes([len(content), len(content) << 3 | 1, 0, 0]) + content


def unzipped_pickle(path):
    """In PyTorch's older layout, which has no checksum to turn inputs away."""
    with zipfile.ZipFile(path) as archive:
        start = b"".join(pickle.dumps(value, 2) for value in (0x1950A86A20F9469CFC6C, 1001, {}))
        return start + archive.read(archive.namelist()[0]) + pickle.dumps([], 2)


def from_frames(content):
    """Each payload of a TFRecord file, and the first few together, as an element of a snapshot needs them."""
    payloads = []
    while len(content) >= 16:
        size, = struct.unpack_from("<Q", content)
        payloads.append(content[12:12 + size])
        content = content[16 + size:]
    return payloads + [FRAME_BREAK.join(payloads[:count]) for count in range(2, 12)]


SHAPE = field(2, field(2, b"\x08\x02"))
NUMBERS = struct.pack("<2f", 1, 2)
LABEL = {"pythonClassName": "x.ClassLabel", "classLabel": {"numClasses": "3"}}
RAW = {"pythonClassName": "x.Tensor", "tensor": {"shape": {"dimensions": ["-1"]}, "dtype": "uint8", "encoding": "zlib"}}
FILES = {
    "legacy/snapshot.metadata": field(2, b"run") + b"\x20\x01" + field(5, b"\x01"),
    "legacy/run/0.snapshot": bare(field(1, b"\x08\x01" + SHAPE + field(4, NUMBERS))),
    "legacy-snappy": bare(field(1, SHAPE + b"\x18\x08"), b"\x08\x1c" + NUMBERS),
    "tfds/dataset_info.json": {"splits": [{"name": "train", "shardLengths": ["100"]}]},
    "tfds/features.json": {"featuresDict": {"features": {"id": LABEL, "name": RAW, "tags": {"sequence": {
        "feature": {"pythonClassName": "x.BBoxFeature", "boundingBox": {}}}}}}},
    "old-features.json": {"type": "x.FeaturesDict", "content": {
        "a": {"type": "x.Tensor", "content": json.dumps({"shape": [None, 2], "dtype": "bool"})}}},
    "tokenizer.json": {"model": {"vocab": [["▁a", 0.5], ["b", 1]]}, "added_tokens": [{"id": 7, "content": "<s>"}]},
    "vocab.json": {"Ġa": 0, "b": 1},
    "own.proto": b'syntax = "proto2"; message M { optional F f = 1; message F { map<string, V> m = 1; } '
                 b'message V { oneof k { bytes b = 1; M again = 2; } repeated sint64 n = 3 [packed = true]; } }',
    "filter-1": b'id >= 3 and not (len(tags) in [1, 2] or name ~ "^row")',
    "filter-2": b"any(tags * 2 > score) or all(tags > 1 and tags != 2.5) or missing(x)",
    "chunks": FRAME_BREAK.join([b"r\2\0\2\3\4abcdefg", b"p\0...", b"r\1z\x0b\1" + zstd(b"\2") + b"\2" + zstd(b"hi"),
                                b"r\3\0\3\6\2\2" + field(1, b"\x08\x01\x10\x02") + b"\x08\x40\x08\x50"]),
    "view.tsview": {"version": 1, "paths": ["a"], "where": "x > 1", "decode": ["a=uint8[2]"], "rows": "1:5",
                    "labels": ["a=b"], "place": {"tab": "table", "record": 3}, "compare": {"paths": ["b"]}},
    "slice-1": b"1:5:2, ::-3",
    "slice-2": b"[..., None, -1]",
}


def write_files(folder):
    for name, content in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    shutil.copy(folder / "states", folder / "tfds/set-train.tfrecord-00000-of-00001")
    (folder / "pickled-module").write_bytes(unzipped_pickle(folder / "module.pt"))
    (folder / "pickled-state").write_bytes(unzipped_pickle(folder / "training.pt"))
