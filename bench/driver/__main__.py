"""Times our programs against their peers.  The exit status is 1 if a program fails or an output is wrong."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks import BENCHMARKS, GROUPS
from loops import DEVICE_BENCHMARKS, DEVICE_PROBLEMS
from measure import measure
from model import Failure, Machine, Unavailable
from pack import use_packed_libraries


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a positive whole number")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join([*BENCHMARKS, *GROUPS])} (default: all that suit)")
    parser.add_argument("--folder", type=Path, required=True, help="the folder that holds bin/ and data/")
    parser.add_argument("--runs", type=positive, default=5, help="timed runs of each program (default: 5)")
    parser.add_argument(
        "--brief", action="store_true", help="run the sequential program, which takes the longest, only once"
    )
    parser.add_argument(
        "--threads",
        type=positive,
        default=len(os.sched_getaffinity(0)),
        help="threads for each program (default: the CPUs allowed by affinity)",
    )
    parser.add_argument("--ranks", type=positive, help="MPI ranks, all on this host (default: the threads)")
    parser.add_argument("--tcp", action="store_true", help="connect the ranks by TCP on loopback, not shared memory")
    arguments = parser.parse_intermixed_args()
    arguments.names = [name for given in arguments.names for name in GROUPS.get(given, [given])]
    for name in arguments.names:
        if name not in BENCHMARKS:
            parser.error(f"there is no benchmark '{name}'; choose from {', '.join(BENCHMARKS)}")
    return arguments


def run_benchmark(machine: Machine, name: str, runs: int, brief: bool) -> dict[str, float] | None:
    """Returns the ratio of each peer's time to ours, or None after a failure."""
    try:
        benchmark = BENCHMARKS[name](machine)
        print(f"\n{name}: {benchmark.title}", flush=True)
        return measure(machine, benchmark, runs, brief)
    except Unavailable as reason:
        print(f"\n{name} skipped: {reason}")
        return {}
    except (Failure, OSError, subprocess.CalledProcessError) as failure:
        print(f"{name} FAILED: {failure}")
        return None
    finally:
        sys.stdout.flush()


def has_gpu(machine: Machine) -> bool:
    try:
        return machine.device[0] == "gpu"
    except (Unavailable, Failure):
        return False


def main() -> int:
    arguments = parse_arguments()
    folder = arguments.folder.resolve()
    use_packed_libraries(folder)
    print(f"{arguments.threads} threads; medians of {arguments.runs} interleaved runs; spread is (max - min) / median")
    with tempfile.TemporaryDirectory(prefix="spar-bench-") as scratch:
        machine = Machine(folder, Path(scratch), arguments.threads, arguments.ranks or arguments.threads, arguments.tcp)
        names = arguments.names or [name for name in BENCHMARKS if name not in DEVICE_PROBLEMS or has_gpu(machine)]
        results = {name: run_benchmark(machine, name, arguments.runs, arguments.brief) for name in names}
    against_twins = [ratios["OpenCL"] for name in DEVICE_BENCHMARKS if (ratios := results.get(name)) and "OpenCL" in ratios]
    if len(against_twins) == len(DEVICE_BENCHMARKS):
        mean = statistics.geometric_mean(against_twins)
        print(f"\nwhole programs against OpenCL: geometric mean {mean:.3f}x   target 1x {'holds' if mean >= 1 else 'MISSED'}")
    return 1 if None in results.values() else 0


if __name__ == "__main__":
    sys.exit(main())
