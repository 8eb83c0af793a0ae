"""Reads what runtime/profile/profile.c has written, a line of JSON for each process."""
import hashlib
import json
import os
import shlex
import shutil
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Dict, List, Optional, Set, Tuple

FORMAT = 1
FEWEST_SAMPLES = 2


class Problem(Exception):
    """Its text names the cause and the fix."""


@dataclass(frozen=True)
class Unit:
    source: Path
    folder: Path
    compiler: str
    options: str


@dataclass(eq=False)
class Loop:
    file: Path
    line: int
    column: int
    function: str
    units: Set[Path] = field(default_factory=set)
    seconds: float = 0
    runs: int = 0
    iterations: int = 0
    seconds_by_line: "Counter[int]" = field(default_factory=Counter)


@dataclass
class Profile:
    seconds: float = 0
    units: Dict[Path, Unit] = field(default_factory=dict)
    loops: Dict[Tuple[Path, int, int], Loop] = field(default_factory=dict)
    nests: List[Tuple[float, List[Loop]]] = field(default_factory=list)  # the innermost loop first

    def seconds_in_both(self, inner: Loop, outer: Loop) -> float:
        return sum(seconds for seconds, loops in self.nests if inner in loops and outer in loops[loops.index(inner) + 1:])


def path_in(text: str) -> Path:
    """The runtime writes a byte that is not UTF-8 as Latin-1."""
    if os.path.exists(text) or max(text, default="") > "\xff":
        return Path(text)
    return Path(os.fsdecode(text.encode("latin-1")))


def add_run(profile: Profile, run: Dict[str, Any], digests: Dict[Path, str]) -> None:
    seconds = run["nanoseconds"] / 1e9
    profile.seconds += seconds
    for unit in run["units"]:
        source = path_in(unit["source"])
        profile.units[source] = Unit(source, path_in(unit["folder"]), unit["compiler"], unit["options"])
        digests[source] = unit["digest"]
    counted = set()
    for nest in run["nests"]:
        share = seconds * nest["samples"] / run["samples"]
        loops: List[Loop] = []
        for level in nest["loops"]:
            place = (path_in(level["file"]), level["line"], level["column"])
            digests[place[0]] = level["digest"]
            loop = profile.loops.setdefault(place, Loop(*place, level["function"]))
            loop.units.add(path_in(level["unit"]))
            if (loop, level["runs"], level["iterations"]) not in counted:  # a template has a count for each instance
                counted.add((loop, level["runs"], level["iterations"]))
                loop.runs += level["runs"]
                loop.iterations += level["iterations"]
            if loop not in loops:
                loops.append(loop)
                loop.seconds += share
                loop.seconds_by_line[level["at"]] += share
        profile.nests.append((share, loops))


def read_profile(named: Path, given: Optional[Path]) -> Profile:
    program = named if named.exists() else Path(shutil.which(named) or named)
    if not program.is_file():
        raise Problem(f"there is no program {shlex.quote(str(named))}; name the one that was built with -fspar-suggest")
    path = given or Path(os.environ.get("SPAR_PROFILE") or f"{program.resolve()}.spar-profile")
    run_it = f"run {shlex.quote(os.path.join('.', named))} on real input"
    start_again = f"remove it, and {run_it} again"
    shown = shlex.quote(str(path))
    if not path.is_file():
        raise Problem(f"there is no profile {shown}; build with -fplugin=spar.so -fspar-suggest, and {run_it} to its end")
    profile = Profile()
    digests: Dict[Path, str] = {}
    try:
        runs = [json.loads(line) for line in path.read_bytes().splitlines()]
        current = [run for run in runs if run["format"] == FORMAT and run["built"] == program.stat().st_mtime_ns]
        for run in current:
            add_run(profile, run, digests)
        samples = sum(run["samples"] for run in current)
    except (ValueError, KeyError, TypeError, ZeroDivisionError):
        runs = []
    if not runs:
        raise Problem(f"the profile {shown} is cut off or damaged; {start_again}")
    if not current:
        raise Problem(f"the profile {shown} is stale, since the program has been built again; {run_it} again")
    for source, digest in digests.items():
        if not source.is_file() or hashlib.md5(source.read_bytes()).hexdigest() != digest:
            raise Problem(f"the profile is stale, since {shlex.quote(str(source))} has changed; build with -fspar-suggest, "
                          f"and {run_it} again")
    if samples < FEWEST_SAMPLES:
        raise Problem(f"the program has run for only {profile.seconds * 1000:.0f} ms, which is too short to profile; {run_it} that is larger")
    return profile
