"""With no argument, writes small PNG files in in/ and bad/.  With a folder and edges or filtered, checks those results."""

import math
import random
import struct
import sys
import zlib
from pathlib import Path

Rows = list[list[int]]
GRAY, RGB, GRAY_ALPHA = 0, 2, 4
PICTURES = {
    "dot": (1, 1, GRAY),
    "strip": (40, 2, GRAY),
    "least": (3, 3, GRAY),
    "odd size": (67, 45, GRAY),
    "colour": (33, 17, RGB),
    "alpha": (9, 31, GRAY_ALPHA),
}


def pixels(width: int, height: int) -> Rows:
    """Faint noise, which gives small gradients, and strong steps, which saturate."""
    noise = random.Random(width)
    return [[noise.randrange(40) + 200 * ((x + y) // 8 % 2) for x in range(width)] for y in range(height)]


def chunk(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def encode(width: int, height: int, colour: int, rows: Rows) -> bytes:
    lines = (
        b"\0" + b"".join(bytes({GRAY: [value], RGB: [value] * 3, GRAY_ALPHA: [value, 255]}[colour]) for value in row)
        for row in rows
    )
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, colour, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(b"".join(lines))) + chunk(b"IEND", b"")


def decode(png: bytes) -> Rows:
    """Reads gray files with unfiltered rows, which is what the example writes."""
    width = int.from_bytes(png[16:20], "big")
    packed, offset = b"", 8
    while offset < len(png):
        size, kind = struct.unpack_from(">I4s", png, offset)
        if kind == b"IDAT":
            packed += png[offset + 8 : offset + 8 + size]
        offset += size + 12
    raw = zlib.decompress(packed)
    assert not any(raw[:: width + 1]), "a row is filtered"
    return [list(raw[start + 1 : start + 1 + width]) for start in range(0, len(raw), width + 1)]


def edges(rows: Rows) -> Rows:
    result = [[0] * len(row) for row in rows]
    weights = ((-1, 1), (0, 2), (1, 1))
    for y in range(1, len(rows) - 1):
        for x in range(1, len(rows[0]) - 1):
            across = sum(weight * (rows[y + step][x + 1] - rows[y + step][x - 1]) for step, weight in weights)
            down = sum(weight * (rows[y + 1][x + step] - rows[y - 1][x + step]) for step, weight in weights)
            result[y][x] = min(255, math.isqrt(across**2 + down**2))
    return result


def filtered(rows: Rows) -> Rows:
    """Saturation and the last filter leave a gray picture as it is."""

    def convolve(source: Rows, border: Rows, weights: Rows) -> Rows:
        result = [list(row) for row in border]
        for y in range(1, len(rows) - 1):
            for x in range(1, len(rows[0]) - 1):
                total = sum(weights[j][i] * source[y + j - 1][x + i - 1] for j in range(3) for i in range(3))
                result[y][x] = min(max(total, 0), 255)
        return result

    embossed = convolve(rows, [[0] * len(row) for row in rows], [[-2, -1, 0], [-1, 1, 1], [0, 1, 2]])
    brightened = [[round(math.sqrt(255 * value)) for value in row] for row in embossed]
    return convolve(brightened, rows, [[0, -1, 0], [-1, 5, -1], [0, -1, 0]])


def write_inputs() -> None:
    Path("in").mkdir()
    Path("bad").mkdir()
    for name, (width, height, colour) in PICTURES.items():
        Path(f"in/{name}.png").write_bytes(encode(width, height, colour, pixels(width, height)))
    Path("bad/huge.png").write_bytes(encode(100_000, 100_000, GRAY, [[0]]))


def check(folder: Path, suffix: str) -> None:
    expected = {"edges": edges, "filtered": filtered}[suffix]
    for name, (width, height, _) in PICTURES.items():
        if decode((folder / f"{name}-{suffix}.png").read_bytes()) != expected(pixels(width, height)):
            sys.exit(f"{folder}: wrong pixels for {name}")


if __name__ == "__main__":
    if len(sys.argv) > 1:
        check(Path(sys.argv[1]), sys.argv[2])
    else:
        write_inputs()
