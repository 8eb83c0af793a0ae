"""Distributed loops against programs in which every rank runs main."""

from collections.abc import Callable, Sequence
from functools import partial

from model import Benchmark, Contender, Machine, Setting
from ranks import if_mpi, where

TARGET = 0.9


def compare(title: str, program: str, arguments: Sequence[object], machine: Machine) -> Benchmark:
    settings = [Setting(arguments, ranks=machine.ranks)]
    return Benchmark(
        f"{title}, {where(machine)}",
        Contender("threads", f"{program}-threads", [Setting(arguments)]),
        Contender("spar", f"{program}-mpi", settings),
        [Contender("MPI", f"{program}-by-hand", settings, TARGET, "libopenmpi-dev")],
        brief=True,
        weighs=True,
    )


def power_method(machine: Machine) -> Benchmark:
    steps = 125 * machine.ranks
    return compare(f"{steps} products with a matrix of side 4,000", "power-method", [4000, steps], machine)


def flow(machine: Machine) -> Benchmark:
    pairs = 75 * machine.ranks
    return compare(f"{2 * pairs} steps of 1,000 by 500 cells", "lattice-boltzmann", [1000, 500, pairs], machine)


DISTRIBUTED_BENCHMARKS: dict[str, Callable[[Machine], Benchmark]] = {
    "distributed-power": partial(if_mpi, power_method),
    "distributed-flow": partial(if_mpi, flow),
}
