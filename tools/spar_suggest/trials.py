"""Compiles and links copies of the program with annotations added.  The user's files are only read."""
import functools
import os
import re
import shlex
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Dict, List, Optional, Tuple

from .profile import Loop, Problem, Unit

# Options that name outputs, or shape messages.
DROPPED_WITH_VALUE = {"-o", "-MF", "-MT", "-MQ", "-dumpdir", "-dumpbase", "-dumpbase-ext"}
DROPPED = re.compile(r"-[cSw]$|-M|-Wp,-M|-g|-flto|-save-temps|-fdiagnostics|-fdump|-fmax-errors|-Wfatal|-Wl,|-l|-shared$|-fmessage-length|"
                     r"-fplugin-arg-spar-(suggest|backend|report)|-fplugin=.*spar\.so$")
OURS = ["-fplugin=spar.so", "-fspar-report", "-fdiagnostics-plain-output"]
LINE_MARKER = re.compile(rb'# (\d+) "((?:[^"\\]|\\.)*)"')
DIAGNOSTIC = re.compile(r"(.*?):(\d+):(?:\d+:)? (error|warning|note|sorry, unimplemented|internal compiler error): (.*)")


@dataclass(frozen=True)
class Diagnostic:
    file: Path
    line: int
    kind: str
    text: str


@dataclass
class Outcome:
    is_accepted: bool
    diagnostics: List[Diagnostic]

    def notes(self, pattern: str) -> List[Tuple[Diagnostic, "re.Match[str]"]]:
        return [(each, match) for each in self.diagnostics for match in [re.match(pattern, each.text)] if match]


Annotations = Dict[Loop, str]


def options_of(unit: Unit) -> List[str]:
    words, kept = iter(shlex.split(unit.options)), []
    for word in words:
        if word in DROPPED_WITH_VALUE:
            next(words, None)
        elif not DROPPED.match(word):
            kept.append(word)
    return kept


def is_fully_optimised(unit: Unit) -> bool:
    """A marked loop without lanes then has no optimisation that the plain one lacks."""
    return [option for option in options_of(unit) if option.startswith("-O")][-1:] in (["-O3"], ["-Ofast"])


def run(unit: Unit, arguments: List[str]) -> "subprocess.CompletedProcess[bytes]":
    return subprocess.run([unit.compiler, *arguments], cwd=unit.folder, stdin=subprocess.DEVNULL, capture_output=True,
                          env={**os.environ, "LC_ALL": "C"}, check=False)


def outcome_of(unit: Unit, result: "subprocess.CompletedProcess[bytes]") -> Outcome:
    matches = filter(None, map(DIAGNOSTIC.match, os.fsdecode(result.stderr).splitlines()))
    return Outcome(result.returncode == 0, [Diagnostic((unit.folder / match[1]).resolve(), int(match[2]), match[3], match[4])
                                            for match in matches])


@functools.lru_cache(maxsize=None)
def marked_file(folder: Path, quoted: bytes) -> Path:
    return (folder / os.fsdecode(re.sub(rb"\\(.)", rb"\1", quoted))).resolve()


def annotate(unit: Unit, text: bytes, annotations: Annotations) -> bytes:
    """Adds pragmas to preprocessed text.  Each takes the number of its loop's line."""
    wanted = {(loop.file, loop.line): pragma for loop, pragma in annotations.items()}
    lines, quoted, number = [], b"", 0
    for line in text.split(b"\n"):
        marker = LINE_MARKER.match(line)
        if marker:
            number, quoted = int(marker[1]), marker[2]
        elif re.match(rb"\s*(for|while|do)\b", line) and (marked_file(unit.folder, quoted), number) in wanted:
            lines += [wanted.pop((marked_file(unit.folder, quoted), number)).encode(), b"# %d" % number]
        lines.append(line)
        number += not marker
    return b"\n".join(lines)


class Builder:
    def __init__(self, units: Dict[Path, Unit], folder: Path) -> None:
        self.units = units
        self.stems = {source: folder / str(number) for number, source in enumerate(units)}
        self.program = folder / "program"
        self.built: Dict[Path, Tuple[bytes, Outcome]] = {}

    @functools.lru_cache(maxsize=None)
    def preprocessed(self, unit: Unit) -> bytes:
        result = run(unit, [*options_of(unit), "-fplugin=spar.so", "-E", str(unit.source)])
        if result.returncode:
            raise Problem(f"cannot compile {shlex.quote(str(unit.source))} again; source the env.sh of SPar, and keep the "
                          f"build's headers in place:\n{os.fsdecode(result.stderr).strip()}")
        return result.stdout

    @functools.lru_cache(maxsize=None)
    def macros(self, unit: Unit) -> bytes:
        return run(unit, [*options_of(unit), "-E", "-dM", str(unit.source)]).stdout

    def rounds_freely(self, unit: Unit) -> Optional[str]:
        """The flag that would keep GCC from rounding differently in a loop that is rearranged; None if it cannot."""
        macros = self.macros(unit)
        if b"__ASSOCIATIVE_MATH__" in macros or b"__FAST_MATH__" in macros:
            return "-fno-fast-math"
        contracts = b"__FP_FAST_FMA" in macros and b"__STRICT_ANSI__" not in macros and "-ffp-contract=off" not in options_of(unit)
        return "-ffp-contract=off" if contracts else None

    def compile(self, unit: Unit, annotations: Annotations) -> Outcome:
        text = annotate(unit, self.preprocessed(unit), annotations)
        if unit.source not in self.built or self.built[unit.source][0] != text:
            stem = self.stems[unit.source]
            source = stem.with_suffix(".ii" if b"__cplusplus " in self.macros(unit) else ".i")
            source.write_bytes(text)
            result = run(unit, [*options_of(unit), *OURS, "-c", "-x", "none", str(source), "-o", f"{stem}.o"])
            self.built[unit.source] = text, outcome_of(unit, result)
        return self.built[unit.source][1]

    def link(self) -> Outcome:
        """The libraries are left out: they have no summaries, so the checks would learn nothing from them."""
        unit = next((unit for unit in self.units.values() if "++" in unit.compiler), next(iter(self.units.values())))
        objects = [f"{stem}.o" for stem in self.stems.values()]
        return outcome_of(unit, run(unit, [*OURS, *objects, "-no-pie", "-o", str(self.program),
                                           "-Wl,--unresolved-symbols=ignore-all,--allow-multiple-definition"]))

    def build(self, annotations: Annotations, only: Optional[Loop] = None) -> Outcome:
        """With `only`, stops if a file that runs that loop is refused."""
        for source in only.units if only else []:
            outcome = self.compile(self.units[source], annotations)
            if not outcome.is_accepted:
                return outcome
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            outcomes = list(pool.map(lambda unit: self.compile(unit, annotations), self.units.values()))
        if all(outcome.is_accepted for outcome in outcomes):
            outcomes.append(self.link())
        return Outcome(all(outcome.is_accepted for outcome in outcomes), [each for outcome in outcomes for each in outcome.diagnostics])
