"""Usage: distribute.py SEED.  Prints a program of random distributed loops, ordinary loops and host accesses."""

import random
import sys

ARRAYS = ["a", "b", "c", "d"]


def element(rng, array, writes):
    """A write's place differs for each (y, x)."""
    places = ["[y][x]", "[y][x]", "[x][y]", "[N - 1 - y][x]"]
    if not writes:
        places += ["[y + 1][x]", "[y - 1][x - 1]", "[y ? y - 1 : N - 1][x]", "[3][x]", "[y / 2][2]", "[(y + 9) % N][x]"]
    return array + rng.choice(places) + rng.choice([".u", ".u", ".v"])


def loop(rng):
    target, *others = rng.sample(ARRAYS, 3)
    low, high, step = rng.choice([1, 1, 2, 30]), rng.choice(["N - 1", "N - 1", "N / 2", "4"]), rng.choice([1, 1, 1, 3])
    outer = rng.choice([f"int y = {low}; y < {high}; y += {step}", f"int y = {high} - 1; y >= {low}; y -= {step}"])
    inner = rng.choice(["int x = 1; x < N", "int x = 1; x <= y", "int x = 5; x < 9"])
    value = " + ".join(element(rng, other, False) for other in others)
    place = element(rng, target, True)
    guard = rng.choice(["", "", "", f"if ({element(rng, others[0], False)} % 3) ", "if ((x + y) % 2) "])
    whole = f"{place[:-2]} = (struct cell){{{value}, y}};"
    body = rng.choice([f"{place} = {value} + x;", f"{place} += {value};", whole])
    if rng.random() < 0.15:
        inner, guard, body = "int x = 0; x < N", "", f"{target}[y][x] = (struct cell){{{others[0]}[y][x].u + 1, x}};"
    reduces = rng.random() < 0.25
    clauses = rng.choice(["distribute"] * 5 + [""]) + (" reduce(+: sum)" if reduces else "")
    total = f" sum += {element(rng, others[1], False)};" if reduces else ""
    return f"#pragma spar gpu {clauses}\nfor ({outer}) for ({inner}; x++) {{ {guard}{body}{total} }}"


def host(rng):
    array, other = rng.sample(ARRAYS, 2)
    y, x = rng.randrange(60), rng.randrange(60)
    return rng.choice([
        f"sum += {array}[N - 1 - {y}][{x}].u;",
        f"{array}[N - 1 - {y}][{x}].v = sum;",
        f"for (int y = 0; y < N; y += 7) sum = sum * 3 + {array}[y * y % N][{x}].u;",
        f"memcpy({array}[{y}], {other}[N - 1 - {x}], sizeof *{array});",
        f"memset({array}[{y}], {x}, 2 * sizeof *{array});",
        "sched_yield();",
    ])  # fmt: skip


def main(seed):
    rng = random.Random(seed)
    print("#include <sched.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>")
    print(f"enum {{ N = {rng.choice([64, 101, 420])} }};\nstruct cell {{ unsigned u, v; }};\nstatic struct cell a[N][N];")
    print("int main(void) {\nunsigned sum = 1;\nstruct cell (*b)[N] = calloc(N, sizeof *b), (*c)[N] = calloc(2 * N, sizeof *c), (*d)[N] = c + N;")
    print("for (int i = 0; i < N * N; i++) a[i / N][i % N].u = b[i % N][i / N].v = i * 2654435761u;")
    print("for (int round = 0; round < 3; round++) {")
    for _ in range(12):
        print(loop(rng) if rng.random() < 0.7 else host(rng))
    print('printf("%u\\n", sum);\n}')
    for array in ARRAYS:
        print(f"for (int i = 0; i < N * N; i++) sum = sum * 31 + {array}[i / N][i % N].u * 7 + {array}[i / N][i % N].v;")
        print('printf("%u\\n", sum);')
    print("free(b), free(c);\n}")


main(int(sys.argv[1]))
