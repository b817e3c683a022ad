"""What the tests of tscope share: ways to write its inputs, and to run it."""
import ctypes
import functools
import json
import os
import resource
import struct
import subprocess
import sys
import tempfile
import unittest
import zlib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
SHAPES = ROOT / "resources" / "samples" / "shapes"
RUN = ROOT / "resources" / "samples" / "run"
FIXTURES = ROOT / "tests" / "fixtures" / "data"
TABLE = FIXTURES / "table-plain"
MIB = 1 << 20
PATIENCE = 120  # Seconds after which a run counts as hung.


@functools.cache
def crc_step(value):
    for _ in range(8):
        value = value >> 1 ^ (0x82F63B78 if value & 1 else 0)
    return value


def checksum(data):
    """TensorFlow's masked CRC-32C."""
    crc = 0xFFFFFFFF
    for byte in data:
        crc = crc_step((crc ^ byte) & 0xFF) ^ crc >> 8
    crc ^= 0xFFFFFFFF
    return struct.pack("<I", ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF)


def header(length):
    return struct.pack("<Q", length) + checksum(struct.pack("<Q", length))


def framed(*payloads):
    return b"".join(header(len(payload)) + payload + checksum(payload) for payload in payloads)


def payloads_of(*paths):
    data, offset, payloads = b"".join(path.read_bytes() for path in paths), 0, []
    while offset < len(data):
        length, = struct.unpack_from("<Q", data, offset)
        payloads.append(data[offset + 12:offset + 12 + length])
        offset += length + 16
    return payloads


def varint(value):
    value %= 1 << 64
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + varint(value >> 7)


def field(number, content):
    return varint(number << 3 | 2) + varint(len(content)) + content


def feature(values):
    if not values or isinstance(values[0], int):
        return field(3, field(1, b"".join(map(varint, values))))
    if isinstance(values[0], float):
        return field(2, field(1, struct.pack(f"<{len(values)}f", *values)))
    return field(1, b"".join(field(1, value if isinstance(value, bytes) else value.encode()) for value in values))


def example(features):
    """A serialized Example, from lists of integers, floats, text or bytes."""
    return field(1, b"".join(field(1, field(1, name.encode()) + field(2, feature(values)))
                             for name, values in features.items()))


def sequence_example(context, lists):
    """Each of `lists` has such a list for each step."""
    return example(context) + field(2, b"".join(
        field(1, field(1, name.encode()) + field(2, b"".join(field(1, feature(step)) for step in steps)))
        for name, steps in lists.items()))


def records(*features):
    return framed(*map(example, features))


def png(width, height, grey=lambda x, y: (x + y) % 256):
    def chunk(kind, content):
        return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))
    lines = b"".join(bytes([0, *(grey(x, y) for x in range(width))]) for y in range(height))
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0))
            + chunk(b"IDAT", zlib.compress(lines)) + chunk(b"IEND", b""))


def safetensors(entries, data):
    text = json.dumps(entries).encode()
    return struct.pack("<Q", len(text)) + text + data


def npy(shape):
    text = repr({"descr": "<f4", "fortran_order": False, "shape": shape}).encode() + b"\n"
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(text)) + text


def deflated_zeros(start, mebibytes):
    """An unfinished gzip stream of `start` and then zeros. A fully flushed block can simply be repeated."""
    packer = zlib.compressobj(9, wbits=31)
    first = packer.compress(start) + packer.flush(zlib.Z_FULL_FLUSH)
    return first + (packer.compress(bytes(MIB)) + packer.flush(zlib.Z_FULL_FLUSH)) * mebibytes


def obey_permissions():
    """Keeps the next program from overriding file permissions, which it could if the tests run as root."""
    drop_from_bounding_set, override, read_and_search = 24, 1, 2
    for capability in (override, read_and_search):
        ctypes.CDLL(None).prctl(drop_from_bounding_set, capability, 0, 0, 0)


def limit(kind, value):
    return lambda: resource.setrlimit(kind, (value, value))


class Case(unittest.TestCase):
    program = None

    def setUp(self):
        home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.folder = home / "work"
        self.folder.mkdir()
        self.environment = os.environ | {"XDG_CACHE_HOME": str(home / "cache")}

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        return path

    def contents(self):
        return {str(path.relative_to(self.folder)): path.is_file() and zlib.crc32(path.read_bytes())
                for path in self.folder.rglob("*")}

    def start(self, *arguments, prepare=None, stdout=subprocess.PIPE):
        process = self.enterContext(subprocess.Popen(
            [self.program, *map(str, arguments)], cwd=self.folder, env=self.environment, preexec_fn=prepare,
            stdin=subprocess.DEVNULL, stdout=stdout, stderr=subprocess.PIPE))
        self.addCleanup(process.kill)
        return process

    def tscope(self, *arguments, status=0, **options):
        """Returns standard output, and keeps standard error in self.messages."""
        process = self.start(*arguments, **options)
        output, messages = process.communicate(timeout=PATIENCE)
        self.messages = messages.decode()
        self.assertEqual(process.returncode, status, self.messages)
        return (output or b"").decode()

    def report(self, *arguments, **options):
        return json.loads(self.tscope(*arguments, "--json", **options))

    def rows(self, *arguments, **options):
        return [json.loads(line) for line in self.tscope("cat", *arguments, **options).split("\n")[:-1]]

    def count(self, *arguments, **options):
        return int(self.tscope("count", *arguments, **options))

    def assert_refused(self, arguments, *words, status=2, **options):
        """Nothing is printed but a message with these words, and no file comes, goes or changes."""
        before = self.contents()
        self.assertEqual(self.tscope(*arguments, status=status, **options), "")
        for word in words:
            self.assertIn(word, self.messages)
        self.assertEqual(self.contents(), before)


def main(usage):
    if len(sys.argv) < 2:
        sys.exit(usage)
    Case.program = Path(sys.argv[1]).resolve()
    unittest.main(argv=[sys.argv[0], *sys.argv[2:]])
