#!/usr/bin/env python3
"""nests.py FIRST-SEED COUNT: each random nest has the plain build's bits, in each form and at each instruction set.

The file of a seed that differs is left in the current folder.  RUN is a command to run the programs under, such as an emulator.
"""
import concurrent.futures
import os
import pathlib
import re
import shlex
import subprocess
import sys
import tempfile

PARTS = pathlib.Path(__file__).resolve().parent / "nest-parts"
sys.path.insert(0, str(PARTS))
sys.dont_write_bytecode = True
import programs

SEEDS_IN_A_BUILD = 25
COMPILER = shlex.split(os.environ.get("CC", "gcc")) + ["-w", "-ffp-contract=off", f"-I{PARTS}"]
PLUGIN = ["-O2", "-fplugin=spar.so", "-fspar-report", *shlex.split(os.environ.get("CHECKS", "-fchecking"))]
SETTINGS = [{"SPAR_SIMD": "avx512", "SPAR_FORM": "lanes", "SPAR_WORKERS": "1"}, {"SPAR_SIMD": "avx2", "SPAR_FORM": "lanes"},
            {"SPAR_SIMD": "avx2", "SPAR_FORM": "written"}, {"SPAR_SIMD": "sse2"}, {"SPAR_WORKERS": "3"}]
SCHEDULES = ("in vector lanes", "tiled")
ON_DEVICE = os.environ.get("BACKEND") == "gpu"
if ON_DEVICE:
    PLUGIN.append("-fspar-backend=gpu")
    SETTINGS = [{"SPAR_DEVICE": os.environ.get("SPAR_DEVICE", "cpu"), "SPAR_FORM": form} for form in ("lanes", "auto")]
    SCHEDULES = ("on a device, (?:this|a work-group)", "works on tiles")


def source_of(seeds):
    calls = "".join(f"trial{seed}(); " for seed in seeds)
    return '#include "prelude.h"\n' + "".join(programs.Nest(seed).text() for seed in seeds) + f"int main(void) {{ {calls}}}\n"


def run(program, settings):
    command = shlex.split(os.environ.get("RUN", "")) + [program]
    result = subprocess.run(command, env={**os.environ, **settings}, capture_output=True, text=True, timeout=300)
    return result.stdout.splitlines() + [f"status {result.returncode}"]


def try_seeds(seeds):
    """Returns how many run in lanes, how many in tiles, how many are refused for their updates, and what is wrong with each seed."""
    with tempfile.TemporaryDirectory(dir=".") as name:
        source, program = pathlib.Path(name, "nests.c"), pathlib.Path(name, "nests")
        text = source_of(seeds)
        source.write_text(re.sub(r"\bsin(?=f?\()", "rint", text) if ON_DEVICE else text)  # a device's sine has other bits
        subprocess.run(COMPILER + [source, "-o", program, "-lm"], check=True)
        expected = run(program, {})
        assert expected[-1] == "status 0", f"the generator is wrong: {expected[-2:]}"
        built = subprocess.run(COMPILER + PLUGIN + [source, "-o", program, "-lm"], stderr=subprocess.PIPE, text=True)
        problem = built.stderr[-600:] if built.returncode else None
        for settings in SETTINGS if not problem else []:
            found = run(program, settings)
            if found != expected:
                problem = f"with {settings}: " + next(line for line, right in zip(found, expected) if line != right) + f", {found[-1]}"
                break
        if os.environ.get("KEEP") and not problem:
            pathlib.Path(f"nests-{seeds[0]}.expected").write_text("\n".join(expected[:-1]) + "\n")
            program.rename(f"nests-{seeds[0]}")
    if problem and len(seeds) > 1:
        named = [seed for seed in seeds if re.search(rf"seed.{seed}\b", problem)][-1:] or seeds[:len(seeds) // 2]
        first, second = try_seeds(named), try_seeds([seed for seed in seeds if seed not in named])
        return [one + other for one, other in zip(first, second)]
    if problem and "which parts cannot be known before the loop runs" in built.stderr:
        return [0, 0, 1, []]
    if problem:
        pathlib.Path(f"seed-{seeds[0]}.c").write_text(source_of(seeds))
        return [0, 0, 0, [f"seed-{seeds[0]}.c {problem}"]]
    return [len(set(re.findall(rf"^(seed-\d+)\.c.*{words}", built.stderr, flags=re.M))) for words in SCHEDULES] + [0, []]


def main():
    if len(sys.argv) != 3 or not sys.argv[1].isdigit() or not sys.argv[2].isdigit() or not int(sys.argv[2]):
        sys.exit("usage: nests.py FIRST-SEED COUNT")
    seeds = list(range(int(sys.argv[1]), int(sys.argv[1]) + int(sys.argv[2])))
    batches = [seeds[first:first + SEEDS_IN_A_BUILD] for first in range(0, len(seeds), SEEDS_IN_A_BUILD)]
    totals = [0, 0, 0, []]
    with concurrent.futures.ThreadPoolExecutor(int(os.environ.get("JOBS", len(os.sched_getaffinity(0))))) as pool:
        for found in pool.map(try_seeds, batches):
            totals = [total + more for total, more in zip(totals, found)]
            for problem in found[-1]:
                print(problem, file=sys.stderr, flush=True)
    in_lanes, tiled, refused, wrong = totals
    print(f"{len(seeds)} nests: {in_lanes} {'mapped' if ON_DEVICE else 'in lanes'}, {tiled} of them in tiles, {refused} refused, {len(wrong)} wrong")
    return 1 if wrong or not in_lanes else 0


sys.exit(main())
