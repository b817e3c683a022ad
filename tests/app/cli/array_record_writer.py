"""Writes ArrayRecord files by Riegeli's specification, with Debian's HighwayHash, zstd and Brotli."""
import ctypes
import struct

from support import field, varint

BLOCK = 1 << 16
KEY = (ctypes.c_uint64 * 4).from_buffer_copy(b"Riegeli/records\n" * 2)


def hashed(data):
    function = ctypes.CDLL("libhighwayhash.so.0").HighwayHash64
    function.restype = ctypes.c_uint64
    return struct.pack("<Q", function(KEY, data, ctypes.c_uint64(len(data))))


def compressed(data, codec):
    out = ctypes.create_string_buffer(len(data) + 1024)
    size, given = ctypes.c_size_t(len(out)), ctypes.c_size_t(len(data))
    if codec == b"z":
        size.value = ctypes.CDLL("libzstd.so.1").ZSTD_compress(out, size, data, given, 1)
    elif codec == b"b":
        ctypes.CDLL("libbrotlienc.so.1").BrotliEncoderCompress(1, 22, 0, given, data, ctypes.byref(size), out)
    else:
        return data
    return varint(len(data)) + out.raw[:size.value]


def number(key, value):
    return varint(key << 3) + varint(value)


class Writer:
    def __init__(self):
        self.content = bytearray()
        self.add_chunk(b"s", b"")

    def add_chunk(self, kind, data, count=0, decoded=0):
        header = struct.pack("<Q", len(data)) + hashed(data) + kind + struct.pack("<QQ", count, decoded)[:7]
        header += struct.pack("<Q", decoded)
        start, rest, blocks = len(self.content), hashed(header) + header + data, []
        while rest or len(self.content) < start + count:
            if len(self.content) % BLOCK == 0:
                blocks.append(len(self.content))
                self.content += bytes(24)
            room = BLOCK - len(self.content) % BLOCK
            self.content += rest[:room] or b"\0"
            rest = rest[room:]
        for block in blocks:
            distances = struct.pack("<QQ", block - start, len(self.content) - block)
            self.content[block:block + 24] = hashed(distances) + distances
        return start

    def add_records(self, payloads, codec=b"\0", kind=b"r"):
        sizes, values = compressed(b"".join(varint(len(each)) for each in payloads), codec), b"".join(payloads)
        return self.add_chunk(kind, codec + varint(len(sizes)) + sizes + compressed(values, codec), len(payloads),
                              len(values))

    def pad_to_block(self):
        room = -len(self.content) % BLOCK
        if room:
            self.add_chunk(b"p", bytes(room - 40 if room >= 40 else room + BLOCK - 64))


def array_record(payloads, group=1, codec=b"z", kind=b"r"):
    """The file's bytes, and the offset of each chunk."""
    writer = Writer()
    groups = [payloads[first:first + group] for first in range(0, len(payloads), group)]
    offsets = [writer.add_records(each, codec, kind) for each in groups]
    writer.pad_to_block()
    footer = writer.add_records(
        [field(1, number(1, 1) + number(2, len(groups)) + number(3, len(payloads)))]
        + [number(1, offset) + number(2, sum(map(len, each))) + number(3, len(each))
           for offset, each in zip(offsets, groups)], codec)
    writer.pad_to_block()
    writer.add_records([number(1, footer) + number(2, 0x71930E704FDAE05E)] * 3)
    writer.pad_to_block()
    return bytes(writer.content), offsets + [footer]
