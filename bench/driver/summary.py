"""Figures that come from several benchmarks.  Each is printed only if all of those have run."""

import statistics
from collections.abc import Mapping
from pathlib import Path

import lanes
from applications import MEAN_TARGET, ON_THREADS
from chart import draw, draw_bars
from loops import DEVICE_BENCHMARKS
from model import Result, verdict
from overheads import SWEEP, SWEEP_BENCHMARKS

Results = Mapping[str, Result]
MOST_TIME_GROWTH, MOST_MEMORY_GROWTH = 11, 1.1


def compare_with_twins(results: Results) -> None:
    ratios = [results[name].ratio("OpenCL") for name in DEVICE_BENCHMARKS if "OpenCL" in results[name].seconds]
    if len(ratios) == len(DEVICE_BENCHMARKS):
        mean = statistics.geometric_mean(ratios)
        print(f"\nwhole programs against OpenCL: geometric mean {mean:.3f}x   {verdict(mean, 1)}")


def compare_with_best_peers(results: Results) -> None:
    mean = statistics.geometric_mean(
        min(results[name].ratio(peer) for peer in results[name].seconds if peer not in ("spar", "sequential"))
        for name in ON_THREADS
    )
    print(f"\napplications against each one's best peer: geometric mean {mean:.3f}x   {verdict(mean, MEAN_TARGET)}")


def compare_scales(small: Result, large: Result) -> None:
    time = large.seconds["spar"] / small.seconds["spar"]
    print(f"\nten times the items: {time:.2f}x the time   {'holds' if time <= MOST_TIME_GROWTH else 'MISSED'}")
    if small.megabytes and large.megabytes:
        memory = large.megabytes / small.megabytes
        print(f"ten times the items: {memory:.2f}x the memory   {'holds' if memory <= MOST_MEMORY_GROWTH else 'MISSED'}")


def draw_sweep(results: Results, threads: int, path: Path) -> None:
    points = [results[name].seconds for name in SWEEP_BENCHMARKS]
    speed_ups = {
        label: [point["sequential"] / point[name] for point in points]
        for name, label in (("spar", "SPar"), ("oneTBB", "oneTBB"), ("OpenMP", "OpenMP"))
        if name in points[0]
    }
    path.write_text(draw(list(SWEEP), speed_ups, threads), encoding="utf-8")
    print(f"\nthe sweep is drawn in {path}")


def compare_lanes(results: Results, threads: int, path: Path) -> None:
    for label, peers, target in (("OpenMP", ["OpenMP"], lanes.MEAN_TARGET), ("the better of OpenMP and Polly", ["OpenMP", "Polly"], 1)):
        if all(peer in results[name].seconds for name in lanes.LANE_BENCHMARKS for peer in peers):
            mean = statistics.geometric_mean(min(results[name].ratio(peer) for peer in peers) for name in lanes.LANE_BENCHMARKS)
            print(f"\nloops against {label}: geometric mean {mean:.2f}x   {verdict(mean, target)}")
    classics = [results[f"lanes-{name}"] for name in lanes.CLASSICS]
    if all("ISPC" in result.seconds for result in classics):
        mean = statistics.geometric_mean(min(result.ratio("ISPC"), result.ratio("ISPC, wide")) for result in classics)
        print(f"\nloops against ISPC: geometric mean {mean:.2f}x   {verdict(mean, lanes.ISPC_MEAN_TARGET)}")
    ratios = {name: results[f"lanes-{name}"].ratio("OpenMP") for name in lanes.REPEATS}
    title = f"SPar at -O2 against OpenMP at -O3 -march=native: the same source, the same bits, {threads} threads"
    path.write_text(draw_bars(title, ratios), encoding="utf-8")
    print(f"\nthe loops are drawn in {path}")


def summarise(results: Results, threads: int, charts: Path) -> None:
    if results.keys() >= DEVICE_BENCHMARKS.keys():
        compare_with_twins(results)
    if results.keys() >= ON_THREADS.keys():
        compare_with_best_peers(results)
    if results.keys() >= {"scale-1", "scale-10"}:
        compare_scales(results["scale-1"], results["scale-10"])
    if results.keys() >= SWEEP_BENCHMARKS.keys():
        draw_sweep(results, threads, charts / "sweep.svg")
    if results.keys() >= lanes.LANE_BENCHMARKS.keys():
        compare_lanes(results, threads, charts / "lanes.svg")
