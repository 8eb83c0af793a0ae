"""Usage: count-lines.py PROGRAM FILE...  Prints how many lines a parallel program adds to its sequential example.

For a peer those are the lines of its files in bench/ that the example's files lack; otherwise they are the annotated
lines.  Blank lines and comments do not count."""

import re
import sys
from collections import Counter
from pathlib import Path

BENCH = Path(__file__).resolve().parent
ANNOTATION = re.compile(r"spar_(stage|len)|#pragma spar")


def lines_of(paths: list[Path]) -> Counter[str]:
    texts = (re.sub(r"/\*.*?\*/|//[^\n]*", "", path.read_text(), flags=re.DOTALL) for path in paths)
    return Counter(line.strip() for text in texts for line in text.splitlines() if line.strip())


def main(program: str, paths: list[Path]) -> int:
    own = [path for path in paths if BENCH in path.parents]
    shared = [path for path in paths if path not in own]
    if own:
        replaced = [path for folder in {path.parent for path in shared} for path in folder.glob("*.c*") if path not in shared]
        return (lines_of(own) - lines_of(replaced)).total()
    marked = Counter({line: count for line, count in lines_of(shared).items() if ANNOTATION.search(line)})
    return sum(count for line, count in marked.items() if "mpi" in program or ANNOTATION.search(line.replace("spar_len", "")))


if __name__ == "__main__":
    print(main(sys.argv[1], sorted({Path(name).resolve() for name in sys.argv[2:] if not name.endswith(".o")})))
