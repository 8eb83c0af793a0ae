"""Usage: rule.py SEED WORDS.  Writes a program, platforms, what it must print on each, and its variants that never win.

A platform has a point in each of some independent spaces, and a variant is the set of points that it allows in each.
One variant implies another if each of its sets is a subset."""

import random
import re
import sys
from pathlib import Path

chance = random.Random(int(sys.argv[1]))
rows = re.findall(r'^WORD\((\w+), "(.*?)", "(.*?)", "(.*?)"', Path(sys.argv[2]).read_text(), re.MULTILINE)
below = {word: lower for _, word, lower, _ in rows}
sets = {word: parent for _, word, _, parent in rows}
name_of = {word: name.lower() for name, word, _, _ in rows}


def chain(word, links):
    return [word, *chain(links[word], links)] if word else []


def word_points(*names):
    return [{}] + [{name_of[each]: each for each in chain(word, sets)} for word in name_of if name_of[word] in names]


def number_points(name):
    return [{}] + [{name: number} for number in range(7)]


SPACES = [
    number_points("cpu_core_count"),
    number_points("cpu_L2_latency"),
    [{}] + [{"x_link": word} for word in ("ib", "eth", "other")],
    word_points("cpu_simd", "cpu_isa"),
    word_points("acc_model", "acc_architecture", "acc_manufacturer"),
]
ASKED = {
    "cpu_core_count": range(1, 5),
    "cpu_L2_latency": range(1, 5),
    "x_link": ["ib", "eth"],
    "cpu_simd": ["sse", "sse2", "ssse3", "sse4.2", "neon"],
    "cpu_isa": ["x86_64"],
    "acc_model": ["v100", "a100", "h100", "mi300x"],
    "acc_architecture": ["volta", "ampere", "hopper", "gcn", "cdna3"],
    "acc_manufacturer": ["nvidia", "amd"],
}


def holds(point, name, sign, asked):
    if name not in point:
        return False
    low, high = (asked, point[name]) if sign == ">=" else (point[name], asked)
    return low == high or (sign != "=" and (low <= high if isinstance(low, int) else low in chain(high, below)))


def allowed(assumptions):
    result = []
    for space in SPACES:
        own = [each for each in assumptions if any(each[0] in point for point in space)]
        result.append({i for i, point in enumerate(space) if all(holds(point, *each) for each in own)})
    return result


def random_variant(names):
    while True:
        chosen = chance.choices(names, k=chance.randint(1, 3))
        assumptions = [(name, "=" if name == "x_link" else chance.choice(["=", ">=", ">=", "<="]), chance.choice(ASKED[name])) for name in chosen]
        if all(allowed(assumptions)):
            return ", ".join("".join(map(str, each)) for each in assumptions), allowed(assumptions)


def implies(first, second):
    return all(a <= b for a, b in zip(first, second))


def choose(variants, platform):
    fitting = [i for i, (_, points) in enumerate(variants) if all(at in each for at, each in zip(platform, points))]
    current = fitting[-1] if fitting else -1
    while stricter := [i for i in fitting if i < current and implies(variants[i][1], variants[current][1]) and not implies(variants[current][1], variants[i][1])]:
        current = stricter[-1]
    return current + 1


functions = [[random_variant(names) for _ in range(chance.randint(1, 7))] for names in (chance.sample(list(ASKED), 3) for _ in range(150))]
source, never = ["#include <stdio.h>"], []
for f, variants in enumerate(functions):
    source.append(f"int f{f}(void) {{ return 0; }}")
    for v, (text, points) in enumerate(variants):
        source.append(f'__attribute__((spar_variant(f{f}, "{text}"))) int f{f}_{v}(void) {{ return {v + 1}; }}')
        if any(points == later for _, later in variants[v + 1 :]):
            never.append(f"f{f}_{v}\n")
source += ["int main(void) {", *(f'printf("f{f} %d\\n", f{f}());' for f in range(len(functions))), "}\n"]
Path("rule.c").write_text("\n".join(source))
Path("never").write_text("".join(sorted(never)))

# Only points that leave nothing to detection, and that any x86-64 processor can run.
USABLE = [
    lambda point: point,
    lambda point: True,
    lambda point: True,
    lambda point: point.get("cpu_simd") in chain("sse4.2", below),
    lambda point: not point or point.get("acc_model") in [*ASKED["acc_model"], "h200", "t4", "mi50"],
]
for number in range(40):
    platform = [chance.choice([i for i, point in enumerate(space) if usable(point)]) for space, usable in zip(SPACES, USABLE)]
    facts = {name: value for space, at in zip(SPACES, platform) for name, value in space[at].items()}
    facts["acc_count"] = int("acc_model" in facts)
    Path(f"platform-{number}.toml").write_text("".join(f"{name} = {value!r}\n" for name, value in facts.items()))
    Path(f"platform-{number}.expected").write_text("".join(f"f{f} {choose(each, platform)}\n" for f, each in enumerate(functions)))
