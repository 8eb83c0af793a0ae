"""The benchmarks of marked loops: on a device against OpenCL and OpenMP, and on the pool against OpenMP."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from model import Benchmark, Contender, Machine, Setting

KERNEL_TARGET = 0.95
OFFLOAD_TARGET = 3
LAUNCH_TARGET = 1 / 1.2
LAUNCHES = 200_000
PHOTOS = 5
LINES = ("64x1", "128x1", "256x1")
PLANES = ("16x16", "32x4", "32x8", "64x4", "128x1", "256x1")


@dataclass(frozen=True)
class Problem:
    """One of the numeric examples, at a size."""

    title: str
    program: str
    arguments: Sequence[object]
    groups: Sequence[str] = ()  # the work-group shapes to try for its OpenCL twin
    shorter: Sequence[object] = ()  # arguments that give the same output sooner
    offloads: bool = False
    target: float | None = None  # for the whole program against its twin


def twin(problem: Problem, device: Mapping[str, str], kernel_target: float | None = KERNEL_TARGET) -> Contender:
    settings = [Setting(problem.arguments, f"group={group}", {**device, "TWIN_GROUP": group}) for group in problem.groups]
    settings.append(Setting(problem.arguments, "group=its own choice", device))
    return Contender("OpenCL", f"{problem.program}-opencl", settings, problem.target, "ocl-icd-opencl-dev", kernel_target)


def on_device(problem: Problem, machine: Machine, reference: str = "threads") -> Benchmark:
    """The pool defines the output where the sequential program would take minutes; the tests compare the two."""
    kind, name = machine.device
    device = {"SPAR_DEVICE": kind}
    peers = [twin(problem, device)]
    if problem.offloads and "NVIDIA" in name:
        settings = [Setting(problem.arguments, environment={"OMP_TARGET_OFFLOAD": "mandatory"})]
        peers.append(Contender("OpenMP target", f"{problem.program}-offload", settings, OFFLOAD_TARGET, "gcc-12-offload-nvptx"))
    return Benchmark(
        f"{problem.title}, on {name}",
        Contender(reference, f"{problem.program}-{reference}", [Setting(problem.shorter or problem.arguments)]),
        Contender("spar", f"{problem.program}-gpu", [Setting(problem.arguments, environment=device)]),
        peers,
        kernels_on=name,
        times_sequential=False,
    )


def sobel_kernel(machine: Machine) -> Benchmark:
    photos = machine.photos[:PHOTOS]
    problem = Problem(f"{PHOTOS} photographs, 5 times each", "sobel-kernel", [5, *photos], PLANES, [1, *photos])
    return on_device(problem, machine, reference="plain")


def sobel_files(machine: Machine) -> Benchmark:
    kind, name = machine.device
    settings = [Setting(machine.photos, environment={"SPAR_DEVICE": kind})]
    return Benchmark(
        f"the whole example, {len(machine.photos)} JPEG files to PNG files, on {name}",
        Contender("sequential", "sobel-plain", settings),
        Contender("spar", "sobel-gpu", settings),
    )


def launch(machine: Machine) -> Benchmark:
    kind, name = machine.device
    problem = Problem("", "launch", [LAUNCHES], ["256x1"], target=LAUNCH_TARGET)
    return Benchmark(
        f"{LAUNCHES:,} loops of 1,024 iterations on resident data, against bare launches, on {name}",
        Contender("sequential", "launch-plain", [Setting(problem.arguments)]),
        Contender("spar", "launch-gpu", [Setting(problem.arguments, environment={"SPAR_DEVICE": kind})]),
        [twin(problem, {"SPAR_DEVICE": kind}, kernel_target=None)],
        time_themselves=True,
        times_sequential=False,
    )


def on_pool(problem: Problem, _machine: Machine) -> Benchmark:
    settings = [Setting(problem.arguments)]
    return Benchmark(
        f"{problem.title}, on the pool",
        Contender("sequential", f"{problem.program}-plain", settings),
        Contender("spar", f"{problem.program}-threads", settings),
        [Contender("OpenMP", f"{problem.program}-openmp", settings, target=1)],
    )


DEVICE_PROBLEMS = {
    "vector-add": Problem("40 sums of 2^25 floats from malloc", "vector-add", [1 << 25, 40], LINES, offloads=True, target=2),
    "matrix-product": Problem("20 products of side 2,048", "matrix-product", [2048, 20], PLANES, [2048, 1, "--tiles"], True),
    "matrix-tiles": Problem("the same in tiles", "matrix-product", [2048, 20, "--tiles"], (), [2048, 1, "--tiles"]),
    "cholesky": Problem("a factor of side 3,000", "cholesky", [3000], PLANES),
    "jacobi": Problem("1,000 steps of side 4,096", "jacobi", [4096, 500], PLANES, offloads=True),
    "dot-product": Problem("500 products of 2^24 doubles", "dot-product", [1 << 24, 500], LINES),
    "sparse": Problem("400 products with 2^21 rows", "sparse", [1 << 21, 200], LINES),
    "lattice-boltzmann": Problem("500 steps of 2,048 by 1,024 cells", "lattice-boltzmann", [2048, 1024, 250], PLANES),
    "nest-product": Problem("one mark: 20 products of side 4,096", "nests", ["product", 4096, 20], (), ["product", 4096, 1]),
    "nest-stencil": Problem("one mark: 100 steps of side 512", "nests", ["stencil", 512, 50], ("32x8", "64x4", "128x2")),
    "nest-sparse": Problem("one mark: 200 products with 150,000 long rows", "nests", ["sparse", 150_000, 200]),
}
POOL_PROBLEMS = {
    "pool-vector-add": Problem("20,000 sums of 2^18 floats", "vector-add", [1 << 18, 20_000]),
    "pool-matrix-product": Problem("5 products of side 700", "matrix-product", [700, 5]),
    "pool-jacobi": Problem("4,000 steps of side 1,024", "jacobi", [1024, 2000]),
    "pool-dot-product": Problem("4,000 products of 2^20 doubles", "dot-product", [1 << 20, 4000]),
    "pool-sparse": Problem("1,000 products with 2^18 rows", "sparse", [1 << 18, 500]),
    "pool-histogram": Problem("1,000 histograms of 2^22 bytes, with no clause", "histogram", [1 << 22, 1000]),
}

DEVICE_BENCHMARKS: dict[str, Callable[[Machine], Benchmark]] = {
    **{name: partial(on_device, problem) for name, problem in DEVICE_PROBLEMS.items()},
    "sobel-kernel": sobel_kernel,
}
OTHER_BENCHMARKS: dict[str, Callable[[Machine], Benchmark]] = {
    "sobel-files": sobel_files,
    "launch": launch,
    **{name: partial(on_pool, problem) for name, problem in POOL_PROBLEMS.items()},
}
LOOP_GROUPS = {"device": [*DEVICE_BENCHMARKS, "launch"], "pool": list(POOL_PROBLEMS)}
