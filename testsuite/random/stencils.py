"""Usage: stencils.py SEED.  Prints a program of random loops that test their indices for borders."""

import random
import sys

LOOPS = 12

# Each type has the places at which its indices may start.  A signed one leaves room for the sums.
TYPES = {
    "int": ["0", "-30", "INT_MAX - 400", "INT_MIN + 400"],
    "long": ["0", "-30", "INT_MAX - 20L", "LONG_MAX - 400"],
    "unsigned": ["0", "3", "INT_MAX - 20u", "UINT_MAX - 130"],
    "size_t": ["0", "1", "UINT_MAX - 20ul", "SIZE_MAX - 130"],
    "short": ["0", "-30", "SHRT_MAX - 130"],
    "unsigned char": ["0", "120"],
}


def index(rng, taps):
    name = rng.choice(["x", "x", "x", "y"])
    offset = rng.choice(["", " + 1", " - 1", " - 3", " + 20", " - radius", " + size->margin"] + [" + tap"] * 5 * taps)
    return rng.choice([f"({name}{offset})"] * 12 + [f"(long)({name}{offset})", f"(unsigned)({name}{offset})",
                      f"(int)({name}{offset})", f"(signed char){name}", f"(size_t)({name}{offset})", f"(~{name})",
                      f"(last - {name})", "(x - first)"])  # fmt: skip


def border(rng):
    return rng.choice(["0", "0", "1", "5", "40", "first", "last", "last", "(last - radius)", "size->width", "global_width"])


def value(rng, taps, depth=0):
    at = index(rng, taps) if depth > 1 or rng.random() < 0.7 else f"(long)({value(rng, taps, depth + 1)} % 1000)"
    edge, relation = border(rng), rng.choice(["<", "<=", ">", ">=", "==", "!="])
    period = rng.choice(["size->width", "global_width", "radius", "23", "100u", "-size->width"])
    return "(unsigned long)" + rng.choice(
        [
            f"({at} {relation} {edge})",
            f"({edge} {relation} {at} ? table[x & 63] : 7u)",
            f"({at} {relation} {edge} ? {edge} : {at})",
            f"clamp_{rng.choice(['int', 'long', 'unsigned'])}({at}, {rng.choice(['0', '2', 'first'])}, {edge})",
            f"wrap({at}, {period})",
            f"({at} % {period})",
            f"((x - first + size->width - 1) % size->width {relation} {edge})",
            f"({at} {relation} {edge} && {index(rng, taps)} != {border(rng)})",
        ]
    )


def statement(rng):
    taps = rng.random() < 0.3
    mix = f"cell = cell * 31 + {value(rng, taps)};"
    text = rng.choice([mix, mix, f"if ({value(rng, taps)}) {mix} else cell ^= 5;", f"if (!{value(rng, taps)}) continue;"])
    return f"for (int tap = -1; tap <= {rng.choice([1, 2, 'radius'])}; tap++) {{ {text} }}" if taps else text


def function(rng, number):
    kind = rng.choice(["int", "int", "int", *TYPES])
    ways = ["x = first; x < last; x++", "x = first; x != last; x++", "x = first; x <= last; x++", "x = last; x > first; x--"]
    if kind in ("int", "long", "short"):
        ways.append("x = last; x >= first; x--")
    mark = rng.choice(["#pragma spar gpu collapse(2) reduce(+: sum)", "#pragma spar gpu reduce(+: sum)", ""])
    body = "\n            ".join(statement(rng) for _ in range(rng.randint(1, 4)))
    carried = "sum += cell;" if mark else "sum = sum * 3 + cell;"
    text = f"""{'' if mark else '__attribute__((spar_stage, noinline))'}
static unsigned long loop_{number}({kind} first, {kind} last, int radius, const struct size *size, cells out) {{
    unsigned long sum = 0;
{mark}
    for (int y = 0; y < ROWS; y++)
        for ({kind} {rng.choice(ways)}) {{
            unsigned long cell = y;
            {body}
            out[y][x - first] = cell;
            {carried}
        }}
    return sum;
}}"""
    return text, [f"    TRY({number}, {start});" for start in TYPES[kind]]


def main():
    rng = random.Random(int(sys.argv[1]))
    functions = [function(rng, number) for number in range(LOOPS)]
    print('#include "stencil.h"')
    print("\n".join(text for text, _ in functions))
    print("int main(void) {", *(call for _, calls in functions for call in calls), "}", sep="\n")


main()
