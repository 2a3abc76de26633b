"""Writes a grey PNG of two pixels: draw.py FILE LEVEL."""

import struct
import sys
import zlib


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


with open(sys.argv[1], "wb") as out:
    out.write(b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", 2, 1, 8, 0, 0, 0, 0)))
    out.write(chunk(b"IDAT", zlib.compress(bytes([0, 100, int(sys.argv[2])]))) + chunk(b"IEND", b""))
