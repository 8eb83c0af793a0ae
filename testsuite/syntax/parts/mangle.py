"""Usage: mangle.py SEED FILES.  Compiles mangled annotations: each gets an error or is accepted, and none crashes."""

import os
import random
import re
import subprocess
import sys
from pathlib import Path

CASES_PER_FILE = 25

PRELUDE = """
enum colour { RED, GREEN };
typedef int length;
struct image { int width; unsigned bits : 3; union { long depth; float scale; }; char *pixels; struct image *next; };
struct unknown;
extern struct unknown hidden;
extern int table[];
void init(int *), merge(int *, int *), old_style();
__attribute__((spar_stage)) int stage(int);
"""
PARAMETERS = "int n, int k, float x, int *p, int v[n][n], void *raw, struct image whole, struct image *image"
PRAGMAS = [
    "stream unordered workers(n / 2 + 1) window(image->width * (whole.depth - GREEN) % 7)",
    "stream private(k, p[n], raw[4]) shared(image)",
    "stream scratch(k: init, init) reduce(max: x)",
    "stream reduce(merge: k), reduce(+: p[whole.bits])",
    "gpu collapse(2)",
    "gpu extent(p[1:n], v[n][n], image->pixels[image->next->width]) distribute",
]
OPTIONS = [
    "replicate(4), local",
    "serial",
    "gpu, collapse(2)",
    "gpu, reduce(merge: k), private(p[n * 2]), extent(image->pixels[whole.width])",
]
TOKEN = re.compile(r"\w+|->|\S")
VARIABLES = "n k x p v raw whole image init merge".split()
NAMES = "RED length hidden table stage old_style missing int sizeof __func__ __builtin_abs é".split()
NUMBERS = "0 1 3 -1 0x 08 1.5 2i 1e999 1u 4294967296 9223372036854775807 18446744073709551615 99999999999999999999999".split()
SIGNS = "( ) [ ] , : :: . -> + - * / % && || ^ ; { } # @ ? = 'a' L\"s\" \"s\"".split()
WORDS = sorted({word for text in PRAGMAS + OPTIONS for word in TOKEN.findall(text) if word.isidentifier()})


def mangle(chance: random.Random, text: str) -> str:
    tokens = TOKEN.findall(text)
    if chance.random() < 0.5:  # the grammar stays right, so that the checks behind it are reached
        operands = [at for at, token in enumerate(tokens) if token in VARIABLES or token.isdigit()]
        tokens[chance.choice(operands or [0])] = chance.choice(chance.choice([VARIABLES, NAMES, NUMBERS]))
        return " ".join(tokens)
    for _ in range(chance.choice([1, 1, 2, 4])):
        at = chance.randrange(len(tokens) + 1)
        old = tokens[at : at + 1]
        other = [chance.choice(chance.choice([WORDS, NAMES, NUMBERS, SIGNS]))]
        tokens[at : at + 1] = chance.choice([[], old * 2, other, other + old])
    return " ".join(tokens[: chance.randrange(len(tokens) + 1)] if chance.random() < 0.1 else tokens)


def function(chance: random.Random, name: str) -> str:
    attribute = pragma = ""
    body = "for (int j = 0; j < n; j++) v[i][j] = 0;"
    if chance.random() < 0.4:
        options = mangle(chance, chance.choice(OPTIONS)).replace('"', '\\"')
        attribute = f'__attribute__((spar_stage("{options}")))'
    else:
        pragma = "#pragma spar " + mangle(chance, chance.choice(PRAGMAS))
        body = "stage(i);" if "stream" in pragma else body
    return f"{attribute} void {name}({PARAMETERS}) {{\n{pragma}\nfor (int i = 0; i < n; i++) {body}\n}}\n"


def is_refused(functions: list[str], flags: list[str]) -> str:
    """Returns the compiler's messages if it refuses the file."""
    Path("mangled.c").write_text(PRELUDE + "".join(functions), encoding="utf-8")
    command = [*os.environ["CC"].split(), "-fplugin=spar.so", "-fchecking", "-w", *flags, "-S", "mangled.c"]
    ended = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=60, check=False)
    explained = re.search(r"^mangled\.c:\d+:\d+: (error|sorry)", ended.stderr, re.MULTILINE)
    if re.search("internal compiler error|confused by earlier", ended.stderr) or ended.returncode != bool(explained):
        sys.exit(f"{ended.stderr[-3000:]}\nmangled.c crashed the compiler, or failed without a message")
    return ended.stderr if explained else ""


def main() -> None:
    chance = random.Random(int(sys.argv[1]))
    refused = cases = 0
    for _ in range(int(sys.argv[2])):
        flags = [f"-fspar-backend={chance.choice(['threads', 'gpu', 'serial'])}", chance.choice(["-O0", "-O2", "-g"])]
        functions = [function(chance, f"case{number}") for number in range(CASES_PER_FILE)]
        lines = {int(line) for line in re.findall(r"(?m)^mangled\.c:(\d+):", is_refused(functions, flags))}
        named = {(line - 1 - PRELUDE.count("\n")) // functions[0].count("\n") for line in lines}
        # One error stops all lowering, so whatever got past the parser is compiled again alone.
        for number, text in enumerate(functions):
            refused += number in named or bool(is_refused([text], flags))
        cases += len(functions)
    if refused < cases / 2 or refused == cases:
        sys.exit(f"{refused} of {cases} mangled annotations were refused; most should be, but not all")
    print(f"{refused} of {cases} refused")


main()
