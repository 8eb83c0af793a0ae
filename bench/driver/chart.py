"""Draws the documentation's charts, as SVG."""

import math
from collections.abc import Mapping, Sequence
from html import escape

WIDTH, HEIGHT = 720, 400
LEFT, RIGHT, TOP, BOTTOM = 60, 630, 40, 345
STYLES = {"SPar": ("#0b62c4", "none"), "oneTBB": ("#c4550b", "7 4"), "OpenMP": ("#4d4d4d", "2 4")}


def text(x: float, y: float, words: str, anchor: str = "middle", colour: str = "#222") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{colour}">{escape(words)}</text>'


def draw(costs: Sequence[str], speed_ups: Mapping[str, Sequence[float]], threads: int) -> str:
    """The costs are labels, a factor of ten apart."""
    highest = max(threads, math.ceil(max(max(series) for series in speed_ups.values())))
    xs = [LEFT + (RIGHT - LEFT) * i / (len(costs) - 1) for i in range(len(costs))]

    def y_of(speed_up: float) -> float:
        return BOTTOM - (BOTTOM - TOP) * speed_up / highest

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif" font-size="14">',
        f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>',
        text(LEFT, TOP - 18, f"Speed-up over the sequential program, on {threads} threads", "start"),
        text((LEFT + RIGHT) / 2, BOTTOM + 44, "mean cost of an item"),
        *(text(x, BOTTOM + 20, cost.replace("us", "\u00b5s")) for x, cost in zip(xs, costs)),
    ]
    for tick in range(0, highest + 1, max(highest // 4, 1)):
        parts.append(f'<path d="M{LEFT} {y_of(tick):.0f}H{RIGHT}" stroke="#ddd"/>')
        parts.append(text(LEFT - 10, y_of(tick) + 5, f"{tick}\u00d7", "end"))
    for place, (name, series) in enumerate(speed_ups.items()):
        colour, dashes = STYLES[name]
        pen = f'fill="none" stroke="{colour}" stroke-width="2.5" stroke-dasharray="{dashes}"'
        points = " ".join(f"{x:.0f},{y_of(speed_up):.1f}" for x, speed_up in zip(xs, series))
        y = BOTTOM - 70 + 22 * place
        parts += [f'<polyline points="{points}" {pen}/>', f'<path d="M{RIGHT - 40} {y}h30" {pen}/>']
        parts.append(text(RIGHT, y + 5, name, "start", colour))
    return "\n".join([*parts, "</svg>\n"])


def draw_bars(title: str, ratios: Mapping[str, float]) -> str:
    """One bar for each ratio, from the line of 1, on a logarithmic scale."""
    left, row = 140, 19
    low, high = min(math.floor(math.log2(min(ratios.values()))), -1), max(math.ceil(math.log2(max(ratios.values()))), 1)
    bottom = TOP + row * len(ratios)

    def x_of(ratio: float) -> float:
        return left + (WIDTH - 50 - left) * (math.log2(ratio) - low) / (high - low)

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + 30}" font-family="sans-serif" font-size="13">',
        f'<rect width="{WIDTH}" height="{bottom + 30}" fill="white"/>',
        text(10, TOP - 18, title, "start"),
    ]
    for tick in (2.0**power for power in range(low, high + 1)):
        parts.append(f'<path d="M{x_of(tick):.0f} {TOP}V{bottom}" stroke="{"#222" if tick == 1 else "#ddd"}"/>')
        parts.append(text(x_of(tick), bottom + 18, f"{tick:g}\u00d7"))
    for place, (name, ratio) in enumerate(sorted(ratios.items(), key=lambda entry: -entry[1])):
        y, colour = TOP + row * (place + 0.5), STYLES["SPar" if ratio >= 1 else "oneTBB"][0]
        parts.append(f'<path d="M{x_of(1):.0f} {y:.0f}H{x_of(ratio):.0f}" stroke="{colour}" stroke-width="13"/>')
        parts.append(text(left - 10, y + 4, name, "end"))
        parts.append(text(x_of(max(ratio, 1)) + 6, y + 4, f"{ratio:.{2 if ratio < 2 else 1}f}\u00d7", "start"))
    return "\n".join([*parts, "</svg>\n"])
