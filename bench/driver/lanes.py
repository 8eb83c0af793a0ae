"""Marked loops on the pool against the same source under OpenMP and Polly, and against ISPC."""

from collections.abc import Callable
from functools import partial

from model import Benchmark, Contender, Machine, Setting

EACH_TARGET, MEAN_TARGET = 0.95, 3
ISPC_TARGET, ISPC_MEAN_TARGET = 0.7, 0.9
POLLY_TARGET = 0.5

# How often each runs on up to four threads.
CLASSICS = {"mandelbrot": 1, "gravity": 1, "nearest": 2, "convolve": 2}
REPEATS = {
    **CLASSICS,
    **dict.fromkeys(["multiply-structs", "multiply-rows", "shortest-pairs", "layer", "match-blocks", "spheres"], 1),
    **dict.fromkeys(["distances", "collatz", "cube-roots", "search", "hits", "oscillate", "filter", "polynomial"], 2),
    **{"tridiagonal": 50, "column-peaks": 30, "sharpen": 200, "grey": 200, "life": 20, "cipher": 5},
}


def one_loop(name: str, machine: Machine) -> Benchmark:
    arguments = [name, REPEATS[name] * max(machine.threads // 4, 1)]
    schedules = [Setting(arguments, schedule, {"OMP_SCHEDULE": schedule}) for schedule in ("static", "guided")]
    peers = [
        Contender("OpenMP", "lanes-openmp", schedules, EACH_TARGET),
        Contender("Polly", "lanes-polly", [Setting(arguments)], POLLY_TARGET, "clang"),
    ]
    if name in CLASSICS:
        widths = [Setting(arguments, schedule, {"OMP_SCHEDULE": schedule}) for schedule in ("static", "dynamic")]
        peers += [Contender(label, program, widths, ISPC_TARGET, "ispc") for label, program in
                  (("ISPC", "lanes-ispc"), ("ISPC, wide", "lanes-ispc-wide"))]
    return Benchmark(
        f"{name}, with one mark",
        Contender("sequential", "lanes-plain", [Setting(arguments)]),
        Contender("spar", "lanes-threads", [Setting(arguments)]),
        peers,
        time_themselves=True,
        times_sequential=False,
    )


LANE_BENCHMARKS: dict[str, Callable[[Machine], Benchmark]] = {f"lanes-{name}": partial(one_loop, name) for name in REPEATS}
