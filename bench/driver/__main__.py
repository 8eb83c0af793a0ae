"""Times our programs against their peers.  The exit status is 1 if a program fails or an output is wrong."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks import BENCHMARKS, GROUPS
from loops import DEVICE_PROBLEMS
from measure import measure
from model import Failure, Machine, Result, Unavailable
from pack import use_packed_libraries
from summary import summarise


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
        "--brief", action="store_true", help="run the sequential program only once, and try fewer settings of each peer"
    )
    parser.add_argument(
        "--threads",
        type=positive,
        default=len(os.sched_getaffinity(0)),
        help="threads for each program (default: the CPUs allowed by affinity)",
    )
    parser.add_argument(
        "--no-sequential", action="store_true", help="let our build on threads define the output of an application or graph"
    )
    parser.add_argument("--ranks", type=positive, help="MPI ranks, all on this host (default: the threads)")
    parser.add_argument("--tcp", action="store_true", help="connect the ranks by TCP on loopback, not shared memory")
    parser.add_argument("--charts", type=Path, help="the folder for sweep.svg and lanes.svg (default: that of the programs)")
    arguments = parser.parse_intermixed_args()
    arguments.names = [name for given in arguments.names for name in GROUPS.get(given, [given])]
    for name in arguments.names:
        if name not in BENCHMARKS:
            parser.error(f"there is no benchmark '{name}'; choose from {', '.join(BENCHMARKS)}")
    return arguments


def run_benchmark(machine: Machine, name: str, runs: int, results: dict[str, Result]) -> bool:
    """Returns False after a failure."""
    try:
        benchmark = BENCHMARKS[name](machine)
        print(f"\n{name}: {benchmark.title}", flush=True)
        results[name] = measure(machine, benchmark, runs)
    except Unavailable as reason:
        print(f"\n{name} skipped: {reason}")
    except (Failure, OSError, subprocess.CalledProcessError) as failure:
        print(f"{name} FAILED: {failure}")
        return False
    finally:
        sys.stdout.flush()
    return True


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
        ranks = arguments.ranks or arguments.threads
        machine = Machine(folder, Path(scratch), arguments.threads, ranks, arguments.tcp, arguments.brief, arguments.no_sequential)
        names = arguments.names or [name for name in BENCHMARKS if name not in DEVICE_PROBLEMS or has_gpu(machine)]
        results: dict[str, Result] = {}
        succeeded = [run_benchmark(machine, name, arguments.runs, results) for name in names]
    summarise(results, arguments.threads, arguments.charts or folder)
    return 0 if all(succeeded) else 1


if __name__ == "__main__":
    sys.exit(main())
