"""The benchmarks.  Each is a function in the table at the end."""

import subprocess
from collections.abc import Callable, Mapping, Sequence

from model import Benchmark, Contender, Machine, Setting

PBZIP2_TARGET = 0.97
EMPTY_ITEMS = 5_000_000
KERNEL_PHOTOS = 5
KERNEL_REPEATS = 5
WORK_GROUPS = ("16x8", "16x16", "32x2", "32x4", "32x8", "64x1", "64x2", "64x4", "128x1", "128x2", "256x1")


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


def twin(name: str, arguments: Sequence[object], device: Mapping[str, str], target: float) -> Contender:
    """A hand-written OpenCL peer."""
    settings = [Setting(arguments, f"group={group}", {**device, "TWIN_GROUP": group}) for group in WORK_GROUPS]
    settings.append(Setting(arguments, "group=driver's choice", device))
    return Contender("OpenCL", f"{name}-opencl", settings, target, "ocl-icd-opencl-dev")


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


def sobel_kernel(machine: Machine) -> Benchmark:
    kind, name = machine.device
    arguments = [KERNEL_REPEATS, *machine.photos[:KERNEL_PHOTOS]]
    device = {"SPAR_DEVICE": kind}
    return Benchmark(
        f"kernel time for {KERNEL_PHOTOS} photographs, {KERNEL_REPEATS} times each, on {name}",
        *builds("sobel-kernel", "gpu", arguments, device),
        peers=[twin("sobel-kernel", arguments, device, target=1 / 1.1)],
        kernels_on=name,
    )


BENCHMARKS: dict[str, Callable[[Machine], Benchmark]] = {
    "compress": compress,
    "decompress": decompress,
    "items": items,
    "sobel": sobel,
    "sobel-kernel": sobel_kernel,
}
