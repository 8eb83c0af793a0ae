"""The wavelet graph against the same graph in oneTBB's flow graph."""

from collections.abc import Callable
from functools import partial

from applications import tuned_peer
from model import Benchmark, Contender, Machine, Setting

PIXELS_PER_THREAD = 1 << 27


def wavelet(side: int, levels: int, machine: Machine) -> Benchmark:
    count = PIXELS_PER_THREAD * machine.threads // side**2
    arguments = [count, side, levels]
    tuning = [
        {"PEER_TOKENS": str(each * machine.threads), "PEER_LIGHTWEIGHT": str(policy)} for each in (2, 16) for policy in (1, 2)
    ]
    ours = Contender("spar", "wavelet-threads", [Setting(arguments)])
    return Benchmark(
        f"{count:,} images of side {side}, through {levels} levels and back",
        ours if machine.skips_sequential else Contender("sequential", "wavelet-serial", [Setting(arguments)]),
        ours,
        [tuned_peer("oneTBB", "wavelet-tbb", arguments, tuning, 1)],
        times_sequential=not machine.skips_sequential,
        weighs=True,
    )


GRAPH_BENCHMARKS: dict[str, Callable[[Machine], Benchmark]] = {
    "wavelet-large": partial(wavelet, 1024, 5),
    "wavelet-medium": partial(wavelet, 256, 4),
    "wavelet-small": partial(wavelet, 32, 3),
}
