"""The benchmarks of the MPI back end: starting a stream again, against the ideal, and at rank 0's limits."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from launcher import allowed_cpus, find_mpirun
from model import Benchmark, Contender, Machine, Setting, Unavailable, verdict

RESTART_TARGET = 1 / 3
SLEEP_TARGET = 0.9

RESTARTS = 50_000
BUSY_RESTARTS = 2_000
BUSY_MICROSECONDS = 100
SLEEP_RANKS = 16
SLEEP_ITEMS = 3_200
SLEEP_MICROSECONDS = 10_000
SMALL_ITEMS = 5_000_000
MEGABYTE_ITEMS = 256
MEGABYTE_ROUNDS = 32

SEND_ALL = {"SPAR_SEND": "all"}


def require_mpi(machine: Machine) -> None:
    if machine.find("bzip2-mpi") is None:
        raise Unavailable("built without the MPI back end; install libopenmpi-dev, then configure again")
    if machine.ranks < 2:
        raise Unavailable("it needs at least two ranks; give --ranks")
    find_mpirun()


def where(machine: Machine, ranks: int | None = None) -> str:
    transport = "TCP" if machine.tcp else "shared memory"
    return f"{ranks or machine.ranks} ranks on {len(allowed_cpus(machine))} CPUs, over {transport}"


def sequential(name: str, arguments: Sequence[object]) -> Contender:
    return Contender("sequential", f"{name}-plain", [Setting(arguments)])


def ours(name: str, arguments: Sequence[object], ranks: int, environment: Mapping[str, str] | None = None) -> Contender:
    label = " ".join(f"{variable}={value}" for variable, value in (environment or {}).items())
    return Contender("spar", f"{name}-mpi", [Setting(arguments, label, environment or {}, ranks)])


def restart(busy: bool, environment: Mapping[str, str], machine: Machine) -> Benchmark:
    runs, work = (BUSY_RESTARTS, [BUSY_MICROSECONDS]) if busy else (RESTARTS, [])
    item = f"an item of {BUSY_MICROSECONDS} us" if busy else "a trivial item"
    settings = [Setting([runs, *work], ranks=machine.ranks)]
    return Benchmark(
        f"{runs:,} runs of a stream with {item} for each rank, {where(machine)}",
        sequential("restart", [machine.ranks, runs]),
        ours("restart", [machine.ranks, runs, *work], machine.ranks, environment),
        [Contender("Bcast, Reduce", "restart-collectives", settings, None if busy else RESTART_TARGET, "libopenmpi-dev")],
        time_themselves=True,
        times_sequential=False,
        figure=lambda seconds: f"{seconds / runs * 1e6:.2f} us a run",
    )


def sleep(machine: Machine) -> Benchmark:
    ideal = SLEEP_ITEMS * SLEEP_MICROSECONDS / 1e6 / SLEEP_RANKS
    return Benchmark(
        f"{SLEEP_ITEMS:,} items that sleep for {SLEEP_MICROSECONDS / 1e3:g} ms, {where(machine, SLEEP_RANKS)}",
        sequential("sleep", [SLEEP_ITEMS, 1]),  # the same output sooner
        ours("sleep", [SLEEP_ITEMS, SLEEP_MICROSECONDS], SLEEP_RANKS, {"SPAR_WORKERS": "1"}),
        time_themselves=True,
        times_sequential=False,
        figure=lambda seconds: f"{ideal / seconds:.3f}x the ideal throughput   {verdict(ideal / seconds, SLEEP_TARGET)}",
    )


def limit(machine: Machine, title: str, name: str, arguments: Sequence[object], figure: Callable[[float], str]) -> Benchmark:
    return Benchmark(
        f"{title}, {where(machine)}",
        sequential(name, arguments),
        ours(name, arguments, machine.ranks, SEND_ALL),
        time_themselves=True,
        times_sequential=False,
        figure=figure,
    )


def item_rate(machine: Machine) -> Benchmark:
    title = f"{SMALL_ITEMS:,} empty items, 16 bytes each way"
    return limit(machine, title, "small-items", [SMALL_ITEMS], lambda seconds: f"{SMALL_ITEMS / seconds:,.0f} items/s")


def bandwidth(verb: str, machine: Machine) -> Benchmark:
    items = MEGABYTE_ITEMS * MEGABYTE_ROUNDS
    way = "each way" if verb == "change" else "outward"
    return limit(
        machine,
        f"{items:,} items of 1 MB that the stage {verb}s",
        "large-items",
        [verb, MEGABYTE_ITEMS, MEGABYTE_ROUNDS],
        lambda seconds: f"{items / seconds:,.0f} items/s, {items / 1e3 / seconds:.2f} GB/s {way}",
    )


def if_mpi(benchmark: Callable[[Machine], Benchmark], machine: Machine) -> Benchmark:
    require_mpi(machine)
    return benchmark(machine)


RESTART_BENCHMARKS: dict[str, Callable[[Machine], Benchmark]] = {
    "mpi-restart-default": partial(restart, False, {}),
    "mpi-restart-sent": partial(restart, False, SEND_ALL),
    "mpi-restart-busy": partial(restart, True, {}),
    "mpi-restart-busy-sent": partial(restart, True, SEND_ALL),
}
LIMIT_BENCHMARKS: dict[str, Callable[[Machine], Benchmark]] = {
    "mpi-limits-items": item_rate,
    "mpi-limits-read": partial(bandwidth, "read"),
    "mpi-limits-change": partial(bandwidth, "change"),
}
MPI_BENCHMARKS: dict[str, Callable[[Machine], Benchmark]] = {
    name: partial(if_mpi, benchmark)
    for name, benchmark in {
        **RESTART_BENCHMARKS,
        "mpi-sleep": sleep,
        **LIMIT_BENCHMARKS,
    }.items()
}
MPI_GROUPS = {"mpi-restart": list(RESTART_BENCHMARKS), "mpi-limits": list(LIMIT_BENCHMARKS)}
