"""Writes NAME.bz2 files of many shapes, each with its contents in NAME, and some broken ones in bad/."""

import bz2
import random
from pathlib import Path

SIGNATURE = b"BZh91AY&SY"


def bytes_that_spell_signature() -> bytes:
    """A block's header has one bit for each byte value in use, so the choice of values can spell anything."""
    bits = "".join(f"{byte:08b}" for byte in SIGNATURE)
    bits_to_byte_boundary = 7
    values = bytes(bits_to_byte_boundary + place for place, bit in enumerate(bits) if bit == "1")
    assert SIGNATURE in bz2.compress(values)[1:]
    return values


def write(name: str, parts: list[bytes], tail: bytes = b"") -> None:
    Path(name).write_bytes(b"".join(parts))
    Path(f"{name}.bz2").write_bytes(b"".join(bz2.compress(part, 1) for part in parts) + tail)


def main() -> None:
    lines = [f"line {number}\n".encode() for number in range(60_000)]
    text = b"".join(lines)
    write("empty", [b""])
    write("single-stream", [text])
    write("tiny-streams", lines[:2000])
    write("empty-streams-between", [b"", text[:1000], b"", b"", text[:99], b""])
    write("false-signature", [text[:500], bytes_that_spell_signature(), text[:700]])
    write("longer-than-a-piece", [text[:10], random.Random(1).randbytes(2_200_000), text[:10]])
    write("expands-past-a-piece", [bytes(5_000_000), text[:10], bytes(2 << 20), bytes(1 << 22)])
    write("garbage", [text[:1000], text[:10]], tail=b"junk" + bz2.compress(b"ignored, as bzip2 ignores it"))

    Path("bad").mkdir()
    stream = bz2.compress(text[:50_000])
    Path("bad/truncated.bz2").write_bytes(stream * 3 + stream[:-1])
    Path("bad/corrupt.bz2").write_bytes(stream + stream[:10] + bytes([stream[10] ^ 1]) + stream[11:] + stream)
    Path("bad/text.bz2").write_bytes(text[:100] + stream)
    Path("bad/empty.bz2").write_bytes(b"")


if __name__ == "__main__":
    main()
