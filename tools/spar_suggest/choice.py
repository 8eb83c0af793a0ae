"""Tries annotations on the costly loops, and picks those that save the most time together."""
import os
import re
from dataclasses import dataclass, field
from typing import Dict, List, Optional, Tuple

from .profile import Loop, Profile
from .trials import Builder, Diagnostic, Outcome, is_fully_optimised

MARKED, STREAM = "#pragma spar gpu", "#pragma spar stream"
MOST_LOOPS, MOST_CLAUSES = 40, 8

# Seconds that it costs to share out one run of a marked loop, to start a stream, and to hand over an item.
LOOP_COST, STREAM_COST, ITEM_COST = 2e-6, 2e-5, 3e-8
COPY_COST = 1.5e-6  # for each item, of the buffers that the source refills
LEAST_GAIN = 1.05

# How much of its saving is counted on, for a loop that some runs may find to conflict.
DOUBT = 0.45

OFFER = r"(?:or )?(?:(.*), )?add '((?:reduce|private|scratch|copy)\([^']*\))'$"


@dataclass(eq=False)
class Finding:
    loop: Loop
    annotation: Optional[str] = None
    speed_up: float = 1
    has_lanes: bool = False
    is_doubtful: bool = False
    conditions: List[str] = field(default_factory=list)  # what only the programmer can know
    obstacle: List[Diagnostic] = field(default_factory=list)
    is_chosen: bool = False
    covered_by: Optional[Loop] = None

    @property
    def saving(self) -> float:
        return self.loop.seconds * (1 - 1 / self.speed_up) * (DOUBT if self.is_doubtful else 1)

    @property
    def is_worthwhile(self) -> bool:
        return self.annotation is not None and (self.speed_up >= LEAST_GAIN or self.has_lanes)

    @property
    def is_safe(self) -> bool:
        return self.is_worthwhile and not self.conditions


def source_lines(loop: Loop) -> List[str]:
    return os.fsdecode(loop.file.read_bytes()).split("\n")


def obstacle_in(outcome: Outcome) -> List[Diagnostic]:
    """The first error, and the notes about other lines that belong to it."""
    found: List[Diagnostic] = []
    for each in outcome.diagnostics:
        if each.kind != "note" and found:
            break
        if found or each.kind not in ("note", "warning"):
            found.append(each)
    return found


class Chooser:
    def __init__(self, profile: Profile, builder: Builder, workers: int) -> None:
        self.profile = profile
        self.builder = builder
        self.workers = workers

    def try_pragma(self, loop: Loop, pragma: str, condition: Optional[str] = None) -> Tuple[Finding, Outcome]:
        """Adds the clauses that the errors offer."""
        conditions = [condition] if condition else []
        first = outcome = self.builder.build({loop: pragma}, loop)
        for _ in range(MOST_CLAUSES):
            offers = [match for _, match in outcome.notes(OFFER) if match[2] not in pragma and not re.search("COUNT|MERGE|INIT", match[2])]
            if outcome.is_accepted or not offers:
                break
            pragma += " " + offers[0][2]
            if offers[0][1]:
                conditions.append(f"{offers[0][2]} is right {offers[0][1]}")
            outcome = self.builder.build({loop: pragma}, loop)
        if not outcome.is_accepted:
            return Finding(loop, obstacle=obstacle_in(first)), first
        own = Outcome(True, [each for each in outcome.diagnostics if (each.file, each.line) == (loop.file, loop.line)])
        conditions += [match[1] for _, match in own.notes("it rests on your word that (.*)")]
        return Finding(loop, pragma, conditions=list(dict.fromkeys(conditions)), has_lanes=bool(own.notes(".*vector lanes"))), outcome

    def width(self, loop: Loop) -> float:
        """A loop that ends the process has counted no iterations."""
        return min(self.workers, max(loop.iterations / max(loop.runs, 1), 1)) if loop.iterations else self.workers

    def try_marked_loop(self, loop: Loop) -> Finding:
        finding, outcome = self.try_pragma(loop, MARKED)
        in_order = outcome.notes("(it|the marked loop) runs in order")
        if in_order and finding.annotation:
            return Finding(loop, obstacle=[in_order[0][0]])
        if finding.annotation:
            seconds = loop.seconds / max(loop.runs, 1)
            finding.speed_up = max(1, seconds / (seconds / self.width(loop) + LOOP_COST))
            finding.is_doubtful = bool(outcome.notes(".*inspects their places"))
            units = [self.builder.units[source] for source in loop.units]
            is_rearranged = finding.has_lanes or not all(map(is_fully_optimised, units))
            for flag in {self.builder.rounds_freely(unit) for unit in units if is_rearranged} - {None}:
                finding.conditions.append(f"results may round differently, unless the build has {flag}")
        return finding

    def serial_seconds(self, loop: Loop, outcome: Outcome) -> Tuple[float, Dict[int, float]]:
        """The time in replicated parts, and that in each other part."""
        held = {int(match[1]) for _, match in outcome.notes(r"part (\d+) runs in order")}
        replicated = {int(match[1]) for _, match in outcome.notes(r"part (\d+), .*: replicated")} - held
        starts = [(each.line, int(match[1])) for each, match in outcome.notes(r"(?:from here, )?part (\d+)(?:$|, .*: replicated)")
                  if each.file == loop.file]
        by_part: Dict[int, float] = {}
        for line, seconds in loop.seconds_by_line.items():
            start = max((start for start, _ in starts if start <= line), default=0)
            parts = [part for first, part in starts if first == start] or [1]
            part = next((part for part in parts if part in replicated), parts[0])
            by_part[part] = by_part.get(part, 0) + seconds
        return sum(by_part.pop(part, 0) for part in replicated), by_part

    def try_stream(self, loop: Loop, clauses: str = "", condition: Optional[str] = None) -> Finding:
        finding, outcome = self.try_pragma(loop, STREAM + clauses, condition)
        if not finding.annotation:
            return finding
        shared, serial = self.serial_seconds(loop, outcome)
        cost = loop.runs * STREAM_COST + loop.iterations * ITEM_COST
        cost += loop.iterations * COPY_COST / self.width(loop) if outcome.notes("the source copies") else 0
        finding.speed_up = loop.seconds / (max(loop.seconds / self.width(loop), loop.seconds - shared if len(serial) < 2 else 0,
                                               *serial.values()) + cost)
        finding.has_lanes = False
        finding.is_doubtful = bool(outcome.notes(".*(claims its place|stay apart|waits for its turn)"))
        if outcome.notes("items run in order") or not shared or finding.speed_up < LEAST_GAIN:
            reasons = outcome.notes(".*(stays in order|runs? in order)")
            return Finding(loop, obstacle=[each for each, _ in reasons[:2]])
        return finding

    def try_vouching(self, loop: Loop) -> Finding:
        """Makes a stage of the function on the costliest line."""
        line = max(loop.seconds_by_line, key=loop.seconds_by_line.__getitem__)
        text = "".join(source_lines(loop)[line - 1:line]) if line != loop.line else ""
        call = re.search(r"(?<![\w.>:])(?!(?:if|for|while|switch|return|sizeof)\b)([A-Za-z_][\w:]*)\s*\(", text)
        if not call:
            return Finding(loop)
        return self.try_stream(loop, f" stage({call[1]})", f"the libraries that {call[1]} calls are thread-safe")

    def examine(self, loop: Loop) -> Finding:
        lines = source_lines(loop)
        keyword = re.match(r"\s*(for|while|do)\b", lines[loop.line - 1])
        before = lines[loop.line - 2] if loop.line > 1 else ""
        if re.match(r"\s*(#\s*pragma\s+(spar|omp|acc|GCC\s+(ivdep|unroll))|SPAR_)", before):
            return Finding(loop, obstacle=[Diagnostic(loop.file, loop.line - 1, "note", "it has a pragma already")])
        first_column = min(other.column for other in self.profile.loops.values() if (other.file, other.line) == (loop.file, loop.line))
        if not keyword or loop.column != first_column or before.rstrip().endswith("\\"):
            return Finding(loop, obstacle=[Diagnostic(loop.file, loop.line, "note", "a pragma needs the loop to start a line")])
        tried = [self.try_marked_loop(loop)] if keyword[1] == "for" else []
        if not any(each.is_safe and not each.is_doubtful for each in tried):
            tried.append(self.try_stream(loop))
        if not any(each.annotation for each in tried):
            tried.append(self.try_vouching(loop))
        accepted = [each for each in tried if each.annotation]
        if accepted:
            return max(accepted, key=lambda each: (each.is_safe, each.saving))
        is_uncounted = bool(tried[0].obstacle) and re.search("must be counted|leaves a marked loop|run in no order", tried[0].obstacle[0].text)
        return next((each for each in tried[bool(is_uncounted):] if each.obstacle), tried[0])

    def is_inside(self, inner: Loop, outer: Loop) -> bool:
        return self.profile.seconds_in_both(inner, outer) > inner.seconds / 2

    def pick(self, findings: List[Finding]) -> None:
        """A loop gives way to those inside it if they save more, or if it is a stream and they are nearly as good."""
        chosen: List[Finding] = []
        for finding in reversed([each for each in findings if each.is_safe]):
            inner = [each for each in chosen if self.is_inside(each.loop, finding.loop)]
            margin = 0.9 if finding.annotation and finding.annotation.startswith(MARKED) else 1.1
            if finding.saving >= margin * sum(each.saving for each in inner):
                chosen = [each for each in chosen if each not in inner] + [finding]
        # Each has passed alone, but one may upset another.
        while chosen and not self.builder.build({each.loop: str(each.annotation) for each in chosen}).is_accepted:
            chosen.remove(min(chosen, key=lambda each: each.saving))
        for finding in findings:
            finding.is_chosen = finding in chosen
            finding.covered_by = next((each.loop for each in chosen if self.is_inside(finding.loop, each.loop)), None)

    def choose(self, least_share: float) -> List[Finding]:
        """Returns the costly loops, outer ones before those inside them."""
        loops = [loop for loop in self.profile.loops.values() if loop.seconds >= least_share * self.profile.seconds]
        depth = {loop: sum(self.is_inside(loop, other) for other in loops) for loop in loops}
        findings: List[Finding] = []
        for loop in sorted(loops, key=lambda loop: (-round(loop.seconds, 6), depth[loop]))[:MOST_LOOPS]:
            is_settled = any(each.is_safe and not each.is_doubtful and each.speed_up > 0.8 * self.workers and
                             str(each.annotation).startswith(MARKED) and self.is_inside(loop, each.loop) for each in findings)
            findings.append(Finding(loop) if is_settled else self.examine(loop))
        self.pick(findings)
        return findings
