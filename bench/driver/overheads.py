"""The scheduler alone: items that do nothing, that compute for a given time, or that sleep."""

import subprocess
from collections.abc import Callable
from functools import cache, partial

from applications import tuned_peer, values
from measure import own_seconds
from model import Benchmark, Contender, Machine, Setting, verdict

EMPTY_ITEMS = 5_000_000
SHORT_STREAMS, SHORT_ITEMS = 100_000, 8
SLEEPERS, SLEEP_ITEMS, SLEEP_MICROSECONDS = 64, 3_200, 10_000
SCALE_ITEMS = 2_000_000
KEYS = 1000

# The mean cost of an item, in nanoseconds.
SWEEP = {"10ns": 10, "100ns": 100, "1us": 10**3, "10us": 10**4, "100us": 10**5, "1ms": 10**6, "10ms": 10**7}
SWEEP_SECONDS, SWEEP_MOST_ITEMS, SWEEP_LEAST_ITEMS_PER_THREAD = 0.3, 1_000_000, 100
IDEAL_TARGET = 0.95


@cache
def step_nanoseconds(program: str) -> float:
    items, steps = 100_000, 1000
    runs = [subprocess.run([program, "1", str(items), str(steps)], capture_output=True, text=True, check=True) for _ in range(5)]
    return sorted(own_seconds(program, run.stderr) for run in runs)[2] * 1e9 / (items * steps)


def steps_for(machine: Machine, nanoseconds: int) -> int:
    return max(round(nanoseconds / step_nanoseconds(machine.require("uneven-plain"))), 1)


def sweep_items(machine: Machine, nanoseconds: int) -> int:
    items = min(round(SWEEP_SECONDS * 1e9 * machine.threads / nanoseconds), SWEEP_MOST_ITEMS)
    return max(items, SWEEP_LEAST_ITEMS_PER_THREAD * machine.threads)


def sequential_seconds(machine: Machine, nanoseconds: int) -> float:
    """For expensive items, which would take minutes: the steps of these very items, at the measured time for a step."""
    steps, total = steps_for(machine, nanoseconds), 0
    for item in range(sweep_items(machine, nanoseconds)):
        mixed = (item + 1) * 0x9E3779B97F4A7C15 % 2**64
        mixed = (mixed ^ mixed >> 29) * 0xBF58476D1CE4E5B9 % 2**64
        total += steps * (mixed >> 32 & 1023) // 1194 if mixed >> 61 else 5 * steps
    return total * step_nanoseconds(machine.require("uneven-plain")) / 1e9


def is_expensive(nanoseconds: int) -> bool:
    return nanoseconds >= 10**4


def uneven(title: str, streams: int, items: int, steps: int, **details: object) -> Benchmark:
    times_sequential = details.pop("times_sequential", False)
    return Benchmark(
        title,
        Contender("sequential", "uneven-plain", [Setting([streams, items, steps if times_sequential else 1])]),
        Contender("spar", "uneven-threads", [Setting([streams, items, steps], environment=details.pop("environment", {}))]),
        time_themselves=True,
        times_sequential=bool(times_sequential),
        **details,
    )


def sweep_point(nanoseconds: int, machine: Machine) -> Benchmark:
    items, steps, threads = sweep_items(machine, nanoseconds), steps_for(machine, nanoseconds), machine.threads
    expensive = is_expensive(nanoseconds)
    tokens = values("PEER_TOKENS", *((8 * threads, 64 * threads) if expensive else (1, 4 * threads, 256 * threads)))
    rounds = [(256, "dynamic"), (4096, "dynamic")] if expensive else [
        (256, "static"), (4096, "static"), (4096, "dynamic,64")]
    schedules = [{"PEER_TOKENS": str(each * threads), "OMP_SCHEDULE": schedule} for each, schedule in rounds]
    peers = [
        tuned_peer("oneTBB", "uneven-tbb", [1, items, steps], tokens,
                   1 if expensive else 3 if nanoseconds == 100 else None),
        tuned_peer("OpenMP", "uneven-openmp", [1, items, steps], schedules, 1 if expensive else None),
    ]
    title = f"{items:,} uneven items of {nanoseconds:,} ns"
    if not expensive:
        return uneven(title, 1, items, steps, peers=peers, times_sequential=True)
    ideal = sequential_seconds(machine, nanoseconds) / threads
    return uneven(
        title, 1, items, steps, peers=peers, sequential_seconds=ideal * threads,
        figure=lambda seconds: f"{ideal / seconds:.3f}x the ideal speed-up   {verdict(ideal / seconds, IDEAL_TARGET)}",
    )  # fmt: skip


def two_cores(machine: Machine) -> Benchmark:
    items, steps = 2 * SWEEP_MOST_ITEMS, steps_for(machine, 100)
    alone = Contender("sequential", "uneven-plain", [Setting([1, items, steps])], target=1.5)
    title = f"{items:,} uneven items of 100 ns, with two workers"
    return uneven(title, 1, items, steps, peers=[alone], environment={"SPAR_WORKERS": "2"})


def empty_items(machine: Machine) -> Benchmark:
    counts = sorted({1, *(machine.threads * each for each in ((4, 256) if machine.brief else (1, 2, 4, 16, 64, 256)))})
    settings = [Setting([EMPTY_ITEMS, machine.threads, tokens], f"tokens={tokens}") for tokens in counts]
    return Benchmark(
        f"an ordered stream of {EMPTY_ITEMS:,} empty items",
        Contender("sequential", "items-plain", [Setting([EMPTY_ITEMS])]),
        Contender("spar", "items-threads", [Setting([EMPTY_ITEMS])]),
        [Contender("oneTBB", "items-tbb", settings, 5, "libtbb-dev")],
    )


def short_streams(machine: Machine) -> Benchmark:
    arguments = [SHORT_STREAMS, SHORT_ITEMS, steps_for(machine, 100)]
    peer = tuned_peer("oneTBB", "uneven-tbb", arguments, values("PEER_TOKENS", 1, 2, SHORT_ITEMS), 1)
    return uneven(f"{SHORT_STREAMS:,} streams of {SHORT_ITEMS} items of 100 ns", *arguments, peers=[peer], times_sequential=True)


def crowded(machine: Machine) -> Benchmark:
    arguments = [1, sweep_items(machine, 10**4), steps_for(machine, 10**4)]
    usual = Contender("one per core", "uneven-threads", [Setting(arguments)], target=0.9)
    workers = 4 * machine.threads
    title = f"uneven items of 10 us, with {workers} workers"
    return uneven(title, *arguments, peers=[usual], environment={"SPAR_WORKERS": str(workers)})


def sleepers(_machine: Machine) -> Benchmark:
    ideal = SLEEP_ITEMS * SLEEP_MICROSECONDS / 1e6 / SLEEPERS
    setting = Setting([SLEEP_ITEMS, SLEEP_MICROSECONDS], environment={"SPAR_WORKERS": str(SLEEPERS)})
    return Benchmark(
        f"{SLEEP_ITEMS:,} items that sleep for {SLEEP_MICROSECONDS / 1e3:g} ms, with {SLEEPERS} workers",
        Contender("sequential", "sleep-plain", [Setting([SLEEP_ITEMS, 1])]),  # the same output sooner
        Contender("spar", "sleep-threads", [setting]),
        time_themselves=True,
        times_sequential=False,
        figure=lambda seconds: f"{ideal / seconds:.3f}x the ideal throughput   {verdict(ideal / seconds, 0.9)}",
    )


def per_key(nanoseconds: int, machine: Machine) -> Benchmark:
    items, steps = sweep_items(machine, nanoseconds), steps_for(machine, nanoseconds)
    ideal = items * nanoseconds / 1e9 / machine.threads
    return Benchmark(
        f"{items:,} items of {nanoseconds:,} ns that update one of {KEYS:,} accounts",
        Contender("sequential", "accounts-plain", [Setting([items, KEYS, 1])]),  # the same output sooner
        Contender("spar", "accounts-threads", [Setting([items, KEYS, steps])]),
        time_themselves=True,
        times_sequential=False,
        figure=lambda seconds: f"{ideal / seconds:.3f}x the ideal speed-up   {verdict(ideal / seconds, 0.8)}",
    )


def claims(machine: Machine) -> Benchmark:
    arguments = [sweep_items(machine, 1000), 0, steps_for(machine, 1000)]
    unchecked = Contender("proven apart", "accounts-threads", [Setting([*arguments, "proven"])], target=0.95)
    return Benchmark(
        "items of 1 us that each claim an account of their own",
        Contender("sequential", "accounts-plain", [Setting([*arguments[:2], 1])]),
        Contender("spar", "accounts-threads", [Setting(arguments)]),
        [unchecked],
        time_themselves=True,
        times_sequential=False,
    )


def line_filter(machine: Machine) -> Benchmark:
    arguments = [sweep_items(machine, 1000), steps_for(machine, 1000)]
    no_lanes = {"SPAR_FORM": "written"}  # which only the version with the pragma would get
    setting = Setting([*arguments, "by-hand"], environment=no_lanes)
    by_hand = Contender("cut and batched by hand", "lines-threads", [setting], target=0.95)
    return Benchmark(
        "a filter with the pragma alone, and 1 us of work for each line",
        Contender("sequential", "lines-plain", [Setting(arguments)]),
        Contender("spar", "lines-threads", [Setting(arguments, environment=no_lanes)]),
        [by_hand],
        time_themselves=True,
    )


def scale(factor: int, machine: Machine) -> Benchmark:
    items = factor * SCALE_ITEMS
    return uneven(f"{items:,} uneven items of 100 ns", 1, items, steps_for(machine, 100), weighs=True)


def observed(machine: Machine) -> Benchmark:
    arguments = [1, 2 * SCALE_ITEMS, steps_for(machine, 100)]
    peers = [
        Contender(name, "uneven-threads", [Setting(arguments, environment={name: value})])
        for name, value in (("SPAR_STATS", "1"), ("SPAR_TRACE", "/dev/null"))
    ]
    return uneven("uneven items of 100 ns, with each tool on", *arguments, peers=peers)


SWEEP_BENCHMARKS = {f"sweep-{name}": partial(sweep_point, nanoseconds) for name, nanoseconds in SWEEP.items()}
OVERHEAD_BENCHMARKS: dict[str, Callable[[Machine], Benchmark]] = {
    "items": empty_items,
    "two-cores": two_cores,
    "short-streams": short_streams,
    "crowded": crowded,
    "sleepers": sleepers,
    "per-key": partial(per_key, 10**4),
    "claims": claims,    "line-filter": line_filter,

    "scale-1": partial(scale, 1),
    "scale-10": partial(scale, 10),
    "observed": observed,
}
