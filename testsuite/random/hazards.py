#!/usr/bin/env python3
"""hazards.py streams|ordinary|loops FIRST-SEED COUNT: each random program gives the sequential result, or is refused.

Many programs share one build.  A diagnostic names its seed as its file, so those that are refused are dropped, and the rest
built again.  Each program also runs under SPAR_CHECK=1, which must find nothing.  The two files of a seed that differs are
left in the current folder.
"""
import concurrent.futures
import difflib
import os
import pathlib
import re
import subprocess
import sys
import tempfile

PARTS = pathlib.Path(__file__).resolve().parent / "hazard-parts"
sys.path.insert(0, str(PARTS))
sys.dont_write_bytecode = True
import programs

SEEDS_IN_A_BUILD = 100
COMPILER = os.environ.get("CC", "gcc").split() + ["-w", f"-I{PARTS}"]
HARNESS = pathlib.Path("harness.o").resolve()


def write_sources(stem, batch):
    trials = ", ".join(f"{{{program.seed}, trial{program.seed}}}" for program in batch)
    main = f'#line 1 "main.c"\nint main(void) {{ return run_trials((struct trial[]){{{trials}}}, {len(batch)}); }}\n'
    here, elsewhere = pathlib.Path(f"{stem}.c"), pathlib.Path(f"{stem}-helpers.c")
    here.write_text('#include "prelude.h"\n' + "".join(program.text(program.here) for program in batch) + main)
    elsewhere.write_text('#include "prelude.h"\n' + "".join(program.text(program.elsewhere) for program in batch))
    return [here, elsewhere]


def build(folder, batch, flags):
    """Returns the diagnostics if it fails."""
    sources = write_sources(folder / "batch", batch)
    result = subprocess.run(COMPILER + flags + sources + [HARNESS, "-o", folder / "batch"], stderr=subprocess.PIPE, text=True)
    return result.stderr or "no message" if result.returncode else None


def by_seed(text):
    pieces = re.split(r"^seed (\d+)\n", text, flags=re.M)
    return dict(zip(map(int, pieces[1::2]), pieces[2::2]))


def run(folder, **settings):
    environment = {"SPAR_WORKERS": "4", "ASAN_OPTIONS": "detect_leaks=0", **os.environ, **settings}
    result = subprocess.run(["./batch"], cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True,
                            errors="replace", check=True)
    return by_seed(result.stdout), by_seed(result.stderr)


def build_accepted(folder, batch, flags, problems):
    """Returns the programs that the build has in it."""
    while batch and (errors := build(folder, batch, flags)):
        refused = set(map(int, re.findall(r"^seed-(\d+)\.c:[\d:]+ error: ", errors, flags=re.M)))
        if "internal compiler error" in errors or not refused:
            if len(batch) == 1:
                problems[batch[0].seed] = errors
                return []
            half = len(batch) // 2
            batch = build_accepted(folder, batch[:half], flags, problems) + build_accepted(folder, batch[half:], flags, problems)
            if batch and not problems and (errors := build(folder, batch, flags)):
                sys.exit(f"seeds {batch[0].seed} to {batch[-1].seed} fail only together:\n{errors}")
        batch = [program for program in batch if program.seed not in refused]
    return batch


def try_batch(kind, seeds):
    """Returns how many were refused, how many ran in order, and what was wrong with each seed."""
    batch, problems = [kind(seed) for seed in seeds], {}
    level = "-O2" if seeds[0] // SEEDS_IN_A_BUILD % 4 == 1 else "-O0"
    with tempfile.TemporaryDirectory(dir=".") as name:
        folder = pathlib.Path(name)
        if errors := build(folder, batch, []):
            sys.exit(f"the generator is wrong:\n{errors}")
        expected, _ = run(folder)
        accepted = batch
        for each in sorted({"-O0", level}):  # a refusal costs less at -O0
            accepted = build_accepted(folder, accepted, ["-fplugin=spar.so", each], problems)
        refused, in_order = len(batch) - len(accepted) - len(problems), 0
        for check in "01" if accepted else "":
            outputs, messages = run(folder, SPAR_CHECK=check)
            in_order += sum("runs in order" in text for text in messages.values()) if check == "0" else 0
            for seed, output in outputs.items():
                if output != expected[seed] or "SPAR_CHECK" in messages[seed]:
                    difference = difflib.unified_diff(expected[seed].splitlines(True), output.splitlines(True), n=0)
                    problems.setdefault(seed, f"at {level} with SPAR_CHECK={check}:\n{''.join(list(difference)[2:10])}{messages[seed]}")
    for program in batch:
        if program.seed in problems:
            write_sources(f"seed-{program.seed}", [program])
    return refused, in_order, problems


def main():
    kinds = {"streams": programs.Stream, "ordinary": programs.Ordinary, "loops": programs.Loop}
    if len(sys.argv) != 4 or sys.argv[1] not in kinds or not sys.argv[2].isdigit() or not sys.argv[3].isdigit() or not int(sys.argv[3]):
        sys.exit("usage: hazards.py streams|ordinary|loops FIRST-SEED COUNT")
    name, first, count = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
    subprocess.run(COMPILER + ["-O1", "-c", PARTS / "harness.c", "-o", HARNESS], check=True)
    batches = {}
    for seed in range(first, first + count):
        batches.setdefault(seed // SEEDS_IN_A_BUILD, []).append(seed)
    refused = in_order = 0
    wrong = set()
    with concurrent.futures.ThreadPoolExecutor(int(os.environ.get("JOBS", len(os.sched_getaffinity(0))))) as pool:
        for batch_refused, batch_in_order, problems in pool.map(lambda seeds: try_batch(kinds[name], seeds), batches.values()):
            refused += batch_refused
            in_order += batch_in_order
            wrong.update(problems)
            for seed, problem in problems.items():
                print(f"seed-{seed}.c {problem}", file=sys.stderr)
    print(f"{count} {name}: {refused / count:.1%} refused, {in_order / count:.1%} ran in order, {len(wrong)} wrong")
    return 1 if wrong or refused == count else 0


sys.exit(main())
