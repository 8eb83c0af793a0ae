"""The benchmarks.  Each is a function in the table at the end."""

import subprocess
from collections.abc import Callable, Mapping, Sequence

from loops import DEVICE_BENCHMARKS, LOOP_GROUPS, OTHER_BENCHMARKS
from model import Benchmark, Contender, Machine, Setting
from ranks import MPI_BENCHMARKS, MPI_GROUPS

PBZIP2_TARGET = 0.97
EMPTY_ITEMS = 5_000_000


def builds(
    name: str, backend: str, arguments: Sequence[object], environment: Mapping[str, str] | None = None
) -> tuple[Contender, Contender]:
    """The plain build of a program, and the plugin's."""
    settings = [Setting(arguments, environment=environment or {})]
    return Contender("sequential", f"{name}-plain", settings), Contender("spar", f"{name}-{backend}", settings)


def pbzip2(machine: Machine, arguments: Sequence[object], target: float | None = None) -> Contender:
    return Contender("pbzip2", "pbzip2", [Setting([f"-p{machine.threads}", *arguments])], target, "pbzip2")


def tbb(machine: Machine, name: str, arguments: Sequence[object], target: float) -> Contender:
    """A oneTBB peer, which takes its threads and tokens as the last two arguments."""
    counts = sorted({1, *(machine.threads * each for each in (1, 2, 4, 16, 64, 256))})
    settings = [Setting([*arguments, machine.threads, tokens], f"tokens={tokens}") for tokens in counts]
    return Contender("oneTBB", f"{name}-tbb", settings, target, "libtbb-dev")


def compress(machine: Machine) -> Benchmark:
    arguments = ["-9", "-c", machine.text]
    return Benchmark(
        f"compress {machine.text.stat().st_size / 1e6:.0f} MB of text; bzip2 -d must restore it",
        *builds("bzip2", "threads", arguments),
        peers=[pbzip2(machine, arguments, PBZIP2_TARGET)],
        restores=([machine.require("bzip2"), "-d"], machine.text),
    )


def decompress(machine: Machine) -> Benchmark:
    packed = machine.scratch / "text.bz2"
    with packed.open("wb") as output:
        subprocess.run([machine.require("bzip2-plain"), "-c", machine.text], stdout=output, check=True)
    arguments = ["-d", "-c", packed]
    return Benchmark(
        f"decompress {machine.text.stat().st_size / 1e6:.0f} MB of text from a multi-stream file",
        *builds("bzip2", "threads", arguments),
        peers=[pbzip2(machine, arguments, PBZIP2_TARGET)],
        restores=(["cat"], machine.text),
    )


def items(machine: Machine) -> Benchmark:
    return Benchmark(
        f"an ordered stream of {EMPTY_ITEMS:,} empty items",
        *builds("items", "threads", [EMPTY_ITEMS]),
        peers=[tbb(machine, "items", [EMPTY_ITEMS], target=5)],
    )


def sobel(machine: Machine) -> Benchmark:
    kind, name = machine.device
    return Benchmark(
        f"the whole example, {len(machine.photos)} JPEG files to PNG files, on {name}",
        *builds("sobel", "gpu", machine.photos, {"SPAR_DEVICE": kind}),
    )


BENCHMARKS: dict[str, Callable[[Machine], Benchmark]] = {
    "compress": compress,
    "decompress": decompress,
    "items": items,
    "sobel": sobel,
    **DEVICE_BENCHMARKS,
    **OTHER_BENCHMARKS,
    **MPI_BENCHMARKS,
}
GROUPS = {**LOOP_GROUPS, **MPI_GROUPS}
