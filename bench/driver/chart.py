"""Draws speed-up against the cost of an item, as SVG."""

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
