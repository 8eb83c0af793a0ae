"""Variants: whether the one that is chosen is the fastest, and what a call costs."""

from collections.abc import Callable
from functools import partial

from model import Benchmark, Contender, Machine, Setting, Unavailable

CHOICE_TARGET = 1 / 1.05
CALLS = 100_000_000

FORCED = {
    "scalar": 'acc_count = 0\ncpu_core_count = 1\ncpu_simd = "sse2"\n',
    "AVX2": "acc_count = 0\ncpu_core_count = 1\n",
    "multi-core": "acc_count = 0\ncpu_core_count = 2\n",
    "GPU": 'acc_type = "gpu"\ncpu_core_count = 1\n',
}


def conjugate_gradient(side: int, machine: Machine) -> Benchmark:
    try:
        has_gpu = machine.device[0] == "gpu"
    except Unavailable:
        has_gpu = False
    program, arguments, peers = "cg-gpu" if has_gpu else "cg-threads", ["-s", side], []
    for name, text in FORCED.items():
        path = machine.scratch / f"{name}.toml"
        path.write_text(text)
        if has_gpu or name != "GPU":
            peers.append(Contender(name, program, [Setting(arguments, "forced", {"SPAR_PLATFORM": str(path)})], CHOICE_TARGET))
    ours = Contender("spar", program, [Setting(arguments, "its own choice")])
    title = f"conjugate gradients on {side**3:,} rows"
    return Benchmark(title, ours, ours, peers, times_sequential=False, agreeing_part=rb"^.* entries(?=.*error \de-(?:0[7-9]|1))")


def dispatch(caller: str, _machine: Machine) -> Benchmark:
    by_pointer = Contender("pointer", "dispatch-threads", [Setting([caller, "pointer", CALLS])], 1)
    return Benchmark(
        f"{CALLS:,} calls of a function with variants, from the {caller} file",
        by_pointer,
        Contender("spar", "dispatch-threads", [Setting([caller, "name", CALLS])]),
        [by_pointer],
        time_themselves=True,
        times_sequential=False,
        figure=lambda seconds: f"{seconds / CALLS * 1e9:.2f} ns a call",
    )


VARIANT_BENCHMARKS: dict[str, Callable[[Machine], Benchmark]] = {
    "cg-small": partial(conjugate_gradient, 40),
    "cg": partial(conjugate_gradient, 80),
    "dispatch-near": partial(dispatch, "same"),
    "dispatch": partial(dispatch, "other"),
}
