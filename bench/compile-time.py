"""Shows how compile time grows: for each shape of file, the time at one size and at ten times that size."""

import argparse
import os
import resource
import shlex
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

GROWTH = 10
LINEAR = 1.5  # the most that the time for each stream or statement may grow
LOOP_FILES, MOST_COST_OF_FORMS = ("classics", "matrices", "numbers", "pictures"), 3
HEADER = """
struct item { long key, cells[8]; };
__attribute__((spar_stage)) long work(struct item *item, long seed);
int fetch(struct item *item);
void emit(long value);
"""


def statements(count: int, variable: str) -> str:
    """Branches, calls and accesses to the item, each with a variable of its own."""
    return "".join(
        f"long {variable}{i} = item.cells[{i % 8}] + {f'{variable}{i - 1}' if i else 'i'};\n"
        f"if ({variable}{i} % {i + 3} == 0) item.cells[{(i + 1) % 8}] = labs({variable}{i});\n"
        for i in range(count)
    )


def stream(number: int, length: int = 1) -> str:
    return f"""
#pragma spar stream
    for (long i = 0; i < count; i++) {{
        struct item item;
        if (!fetch(&item)) break;
        {statements(length, "before")}
        long result = work(&item, before{length - 1} + {number});
        {statements(length, "after")}
        total += result + after{length - 1};
        emit(total);
    }}
"""


def function(number: int, body: str) -> str:
    return f"long run{number}(long count) {{\n long total = 0;\n{body}\n return total;\n}}\n"


# By name: what grows, its smaller size, and the text for a size.
SHAPES = {
    "functions": ("streams, a function each", 100, lambda n: "".join(function(i, stream(i)) for i in range(n))),
    "streams": ("streams in one function", 100, lambda n: function(0, "".join(map(stream, range(n))))),
    "body": ("lines in one stream's body", 200, lambda n: function(0, stream(0, n // 4))),
}


def seconds(command: list[str]) -> float:
    """Processor time, which other work on the machine disturbs less than the clock's."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure(name: str, level: str, runs: int, folder: Path) -> None:
    what, size, text = SHAPES[name]
    sizes = (size, size * GROWTH)
    for each in sizes:
        (folder / f"{each}.c").write_text("#include <stdlib.h>\n" + HEADER + text(each))
    compiler = [*shlex.split(os.environ.get("CC", "gcc")), level, "-w", "-c", "-o", str(folder / "out.o")]
    builds = {"spar": ["-fplugin=spar.so"], "sequential": []}
    times: dict[tuple[str, int], list[float]] = {(build, each): [] for build in builds for each in sizes}
    for _ in range(runs):
        for (build, each), samples in times.items():
            samples.append(seconds([*compiler, *builds[build], str(folder / f"{each}.c")]))
    print(f"\n{name} {level}: {sizes[0]:,} and {sizes[1]:,} {what}")
    for build in builds:
        small, large = (statistics.median(times[build, each]) for each in sizes)
        line = f"  {build:<11}{small:8.2f} s {large:8.2f} s   grows {large / small:5.1f}x"
        if build == "spar":
            line += f"   target {GROWTH * LINEAR:g}x {'holds' if large / small <= GROWTH * LINEAR else 'MISSED'}"
        print(line, flush=True)


def measure_loops(runs: int, folder: Path) -> None:
    """Files that hold nothing but marked loops, with all their forms, against a plain -O3."""
    sources = [str(Path(__file__).resolve().parent / "lanes" / f"{name}.c") for name in LOOP_FILES]
    compiler = [*shlex.split(os.environ.get("CC", "gcc")), "-w", "-c", "-o", str(folder / "out.o")]
    builds = (["-O2", "-fplugin=spar.so"], ["-O3"])
    samples = [[sum(seconds([*compiler, *flags, source]) for source in sources) for flags in builds] for _ in range(runs)]
    ours, plain = map(statistics.median, zip(*samples))
    verdict = "holds" if ours / plain <= MOST_COST_OF_FORMS else "MISSED"
    print(f"\nloops: {ours:.2f} s, {ours / plain:.1f}x the {plain:.2f} s of -O3   target {MOST_COST_OF_FORMS}x {verdict}")


def main() -> None:
    names = [*SHAPES, "loops"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(names)} (default: all)")
    parser.add_argument("--runs", type=int, default=3, help="timed runs of each compilation (default: 3)")
    parser.add_argument("-O", dest="levels", action="append", help="an optimisation level (default: 0 and 2)")
    arguments = parser.parse_intermixed_args()
    if arguments.runs < 1 or not set(arguments.names) <= set(names):
        parser.error(f"--runs must be positive, and each NAME one of {', '.join(names)}")
    print(f"processor time; medians of {arguments.runs} interleaved runs")
    with tempfile.TemporaryDirectory(prefix="spar-bench-") as folder:
        for name in arguments.names or names:
            if name == "loops":
                measure_loops(arguments.runs, Path(folder))
                continue
            for level in arguments.levels or "02":
                measure(name, f"-O{level}", arguments.runs, Path(folder))


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as failure:
        sys.exit(f"compile-time: {failure}")
