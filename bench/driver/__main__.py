"""Times our programs against their peers.  The exit status is 1 if a program fails or an output is wrong."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks import BENCHMARKS
from measure import measure
from model import Failure, Machine, Unavailable
from pack import use_packed_libraries


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a positive whole number")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(BENCHMARKS)} (default: all)")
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
    arguments = parser.parse_intermixed_args()
    for name in arguments.names:
        if name not in BENCHMARKS:
            parser.error(f"there is no benchmark '{name}'; choose from {', '.join(BENCHMARKS)}")
    return arguments


def run_benchmark(machine: Machine, name: str, runs: int, brief: bool) -> bool:
    try:
        benchmark = BENCHMARKS[name](machine)
        print(f"\n{name}: {benchmark.title}", flush=True)
        measure(machine, benchmark, runs, brief)
    except Unavailable as reason:
        print(f"\n{name} skipped: {reason}")
    except (Failure, OSError, subprocess.CalledProcessError) as failure:
        print(f"{name} FAILED: {failure}")
        return False
    finally:
        sys.stdout.flush()
    return True


def main() -> int:
    arguments = parse_arguments()
    folder = arguments.folder.resolve()
    use_packed_libraries(folder)
    print(f"{arguments.threads} threads; medians of {arguments.runs} interleaved runs; spread is (max - min) / median")
    with tempfile.TemporaryDirectory(prefix="spar-bench-") as scratch:
        machine = Machine(folder, Path(scratch), arguments.threads)
        names = arguments.names or BENCHMARKS
        results = [run_benchmark(machine, name, arguments.runs, arguments.brief) for name in names]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
