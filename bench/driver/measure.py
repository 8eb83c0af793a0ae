"""Runs one benchmark's programs, checks every run's output and prints the times."""

import hashlib
import os
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from launcher import mpirun
from model import Benchmark, Contender, Failure, Machine, Result, Setting, verdict

FINALISTS = 2  # settings that are timed again before the fastest is chosen


def digest(folder: Path) -> list[tuple[Path, bytes]]:
    files = sorted(path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
    return [(path.relative_to(folder), hashlib.sha256(path.read_bytes()).digest()) for path in files]


def kernel_seconds(program: str, stderr: str, device: str) -> float:
    report = re.search(r"^kernel-timer: (\d+) (.*)$", stderr, re.MULTILINE)
    if report is None:
        raise Failure(f"{program} ran no OpenCL kernel\n{stderr}")
    if report[2].strip() != device:
        raise Failure(f"{program} ran on {report[2]}, not on {device}")
    return int(report[1]) / 1e9


def own_seconds(program: str, stderr: str) -> float:
    report = re.search(r"^own-timer: (\d+)$", stderr, re.MULTILINE)
    if report is None:
        raise Failure(f"{program} did not print its time\n{stderr}")
    return int(report[1]) / 1e9


class Trial:
    """The runs of one benchmark.  The first run must be the sequential program's, which defines the output."""

    def __init__(self, machine: Machine, benchmark: Benchmark) -> None:
        self.machine = machine
        self.benchmark = benchmark
        self.right_outputs: list[list[tuple[Path, bytes]]] = []
        self.megabytes: dict[tuple[str, str], float] = {}  # by the names of the contender and of its setting

    def check_output(self, program: str, folder: Path) -> None:
        if self.benchmark.agreeing_part:
            parts = re.findall(self.benchmark.agreeing_part, (folder / "stdout").read_bytes())
            if not parts:
                raise Failure(f"{program} printed no right result")
            (folder / "stdout").write_bytes(b"".join(parts))
        output = digest(folder)
        if output in self.right_outputs:
            return
        if self.benchmark.restores:
            command, original = self.benchmark.restores
            with (folder / "stdout").open("rb") as stdout:
                restored = subprocess.run(command, stdin=stdout, capture_output=True, check=False)
            if restored.returncode != 0 or restored.stdout != original.read_bytes():
                raise Failure(f"{program}'s output does not restore the input")
        may_differ = self.benchmark.restores and program != self.benchmark.ours.program
        if self.right_outputs and not may_differ:
            raise Failure(f"{program}'s output differs from the sequential program's")
        self.right_outputs.append(output)

    def run(self, contender: Contender, setting: Setting, kernels_only: bool = False, weighs: bool = False) -> float:
        """Returns the seconds that one run took."""
        command = [self.machine.require(contender.program), *map(str, setting.arguments)]
        threads = str(self.machine.threads)
        environment = {**os.environ, "SPAR_WORKERS": threads, "OMP_NUM_THREADS": threads}
        if setting.ranks:
            command = [*mpirun(self.machine, setting.ranks), *command]
            del environment["SPAR_WORKERS"]  # ranks share out their host's CPUs
        environment.update(setting.environment)
        # A child of this process would inherit its peak.
        scales = self.machine.find("time") if weighs and self.benchmark.weighs else None
        if scales:
            command = [scales, "--format=peak-kilobytes: %M", *command]
        device = self.benchmark.kernels_on if kernels_only else None
        if device:
            # A bare name, because LD_PRELOAD cannot hold a path with a space.
            timer = Path(self.machine.require("kernel-timer.so"))
            environment["LD_PRELOAD"] = timer.name
            folders = [str(timer.parent), environment.get("LD_LIBRARY_PATH")]
            environment["LD_LIBRARY_PATH"] = os.pathsep.join(filter(None, folders))
        with tempfile.TemporaryDirectory(dir=self.machine.scratch) as folder:
            for path in self.benchmark.inputs:
                Path(folder, path.name).symlink_to(path)
            with Path(folder, "stdout").open("wb") as stdout:
                start = time.perf_counter()
                ended = subprocess.run(
                    command, cwd=folder, env=environment, stdout=stdout, stderr=subprocess.PIPE, check=False
                )
                seconds = time.perf_counter() - start
            stderr = ended.stderr.decode(errors="replace")
            if ended.returncode != 0:
                raise Failure(f"{contender.program} ended with status {ended.returncode}\n{stderr}")
            self.check_output(contender.program, Path(folder))
        if scales:
            self.megabytes[contender.name, setting.label] = int(stderr.rsplit("peak-kilobytes: ")[-1]) * 1024 / 1e6
        if device:
            return kernel_seconds(contender.program, stderr, device)
        return own_seconds(contender.program, stderr) if self.benchmark.time_themselves else seconds

    def best_setting(self, contender: Contender) -> Setting:
        """Also warms the page cache and the OpenCL driver's cache."""

        def time_of(setting: Setting) -> float:
            return self.run(contender, setting, kernels_only=contender.kernel_target is not None, weighs=True)

        ranking = sorted(contender.settings, key=time_of)
        return ranking[0] if len(ranking) == 1 or self.machine.brief else min(ranking[:FINALISTS], key=time_of)

    def weight(self, contender: Contender, setting: Setting) -> str:
        peak, lines = self.megabytes.get((contender.name, setting.label)), self.machine.folder / "lines" / contender.program
        facts = [f"peak memory {peak:.1f} MB" if peak else "", f"adds {lines.read_text().strip()} lines" if lines.exists() else ""]
        return "   ".join(filter(None, facts))

    def interleave(self, entries: list[tuple[Contender, Setting]], runs: int, kernels_only: bool) -> list[list[float]]:
        times: list[list[float]] = [[] for _ in entries]
        for round_number in range(runs):
            # Each round starts with the next program, so that none always runs first.
            for turn in range(len(entries)):
                index = (round_number + turn) % len(entries)
                times[index].append(self.run(*entries[index], kernels_only))
        return times


def present_peers(machine: Machine, benchmark: Benchmark) -> list[Contender]:
    peers = []
    for peer in benchmark.peers:
        if machine.find(peer.program):
            peers.append(peer)
        else:
            print(f"  {peer.name} skipped: install {peer.package}, then build again")
    return peers


def describe(name: str, setting: Setting, target: float | None, times: list[float], our_times: list[float]) -> str:
    median = statistics.median(times)
    line = f"  {name:<14}{median * 1e3:>11.3f} ms   spread {(max(times) - min(times)) / median:>6.1%}"
    if times is not our_times:
        ratio = median / statistics.median(our_times)
        line += f"   spar runs at {ratio:.3f}x its speed"
        if target is not None:
            line += f"   {verdict(ratio, target)}"
    return line + (f"   ({setting.label})" if setting.label else "")


def measure(machine: Machine, benchmark: Benchmark, runs: int) -> Result:
    brief = machine.brief or benchmark.brief
    trial = Trial(machine, benchmark)
    first_time = trial.run(benchmark.sequential, benchmark.sequential.settings[0], weighs=True)
    entries = [(each, trial.best_setting(each)) for each in [benchmark.ours, *present_peers(machine, benchmark)]]
    if benchmark.kernels_on:
        compared = [entries[0], *(entry for entry in entries if entry[0].kernel_target is not None)]
        times = trial.interleave(compared, runs, kernels_only=True)
        print(" kernels alone")
        for (contender, setting), its_times in zip(compared, times):
            print(describe(contender.name, setting, contender.kernel_target, its_times, times[0]))
        print(" whole program")
    if benchmark.times_sequential and not brief:
        entries.append((benchmark.sequential, benchmark.sequential.settings[0]))
    times = trial.interleave(entries, runs, kernels_only=False)
    for (contender, setting), its_times in zip(entries, times):
        print(describe(contender.name, setting, contender.target, its_times, times[0]))
        if benchmark.weighs:
            print(f"  {'':<14}{trial.weight(contender, setting)}")
        if benchmark.figure:
            print(f"  {'':<14}{benchmark.figure(statistics.median(its_times))}")
    if benchmark.times_sequential and brief:
        print(describe(benchmark.sequential.name, Setting([], "one run"), None, [first_time], times[0]))
        if benchmark.weighs:
            print(f"  {'':<14}{trial.weight(benchmark.sequential, benchmark.sequential.settings[0])}")
    print("  outputs agree")
    medians = {contender.name: statistics.median(its_times) for (contender, _), its_times in zip(entries, times)}
    seconds = {"sequential": benchmark.sequential_seconds or first_time, **medians}
    return Result(seconds, trial.megabytes.get(("spar", entries[0][1].label)))
