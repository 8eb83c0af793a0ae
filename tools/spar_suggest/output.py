"""The findings as a list, as JSON and as a diff."""
import json
import os
import sys
from pathlib import Path
from typing import Dict, List

from .choice import Finding, source_lines
from .profile import Profile

CONTEXT = 3


def shown(path: Path) -> str:
    relative = os.path.relpath(path)
    return str(path) if relative.startswith("../") else relative


def program_speed_up(profile: Profile, findings: List[Finding]) -> float:
    saved = sum(each.loop.seconds * (1 - 1 / each.speed_up) for each in findings)
    return profile.seconds / max(profile.seconds - saved, profile.seconds / max((each.speed_up for each in findings), default=1))


def describe(profile: Profile, finding: Finding) -> List[str]:
    loop = finding.loop
    lines = [f"{shown(loop.file)}:{loop.line}: {loop.seconds / profile.seconds:.0%} of the time, in {loop.function}"]
    if finding.is_worthwhile:
        lines.append(f"    {finding.annotation}")
        lines.append(f"    expect {finding.speed_up:.1f}x on the loop{', and more from vector lanes' if finding.has_lanes else ''}; "
                     f"{program_speed_up(profile, [finding]):.1f}x on the program")
        if finding.is_doubtful:
            lines.append("    or less, where the checks of a run find that iterations meet")
        lines += [f"    not in the patch; it must be true that {condition}" for condition in finding.conditions]
        if finding.is_safe and not finding.is_chosen:
            lines.append("    not in the patch, since other loops gain more")
    elif finding.annotation:
        lines.append(f"    {finding.annotation} is accepted, but its runs are too brief to gain")
    else:
        lines += [f"    {shown(each.file)}:{each.line}: {each.text}" for each in finding.obstacle] or ["    too little of it can overlap"]
    return lines


def as_list(profile: Profile, findings: List[Finding]) -> str:
    chosen = [each for each in findings if each.is_chosen]
    lines = [line for each in findings if each.is_chosen or not each.covered_by for line in [*describe(profile, each), ""]]
    if chosen:
        lines.append(f"--patch annotates {len(chosen)} of these; expect {program_speed_up(profile, chosen):.1f}x on the program.")
    else:
        lines.append("No loop has an annotation that is both safe and worth while." if findings else "No loop takes enough of the time.")
    return "\n".join(lines) + "\n"


def as_json(profile: Profile, findings: List[Finding]) -> str:
    loops = [{"file": str(each.loop.file), "line": each.loop.line, "column": each.loop.column, "function": each.loop.function,
              "share": round(each.loop.seconds / profile.seconds, 4), "runs": each.loop.runs, "iterations": each.loop.iterations,
              "annotation": each.annotation, "speed_up": round(each.speed_up, 2), "in_patch": each.is_chosen, "conditions": each.conditions,
              "obstacle": [{"file": str(note.file), "line": note.line, "message": note.text} for note in each.obstacle]}
             for each in findings if each.is_chosen or not each.covered_by]
    speed_up = program_speed_up(profile, [each for each in findings if each.is_chosen])
    return json.dumps({"seconds": round(profile.seconds, 3), "speed_up": round(speed_up, 2), "loops": loops}, indent=2) + "\n"


def quoted(path: str) -> str:
    """As patch reads a name."""
    text = "".join(chr(byte) if 32 <= byte < 127 and chr(byte) not in '"\\' else f"\\{byte:03o}" for byte in os.fsencode(path))
    return text if text == path and " " not in path else f'"{text}"'


def diff_of(name: str, lines: List[str], pragmas: Dict[int, str]) -> List[str]:
    """`lines` ends with what follows the last newline.  `pragmas` has what to add before each line, counted from 0."""
    count = len(lines) - (not lines[-1])
    hunks: List[List[int]] = []
    for line in sorted(pragmas):
        if hunks and line - CONTEXT <= hunks[-1][1]:
            hunks[-1][1] = min(line + CONTEXT, count)
        else:
            hunks.append([max(line - CONTEXT, 0), min(line + CONTEXT, count)])
    diff = [f"--- {quoted('a/' + name)}", f"+++ {quoted('b/' + name)}"]
    for first, end in hunks:
        earlier, added = sum(line < first for line in pragmas), sum(first <= line < end for line in pragmas)
        diff.append(f"@@ -{first + 1},{end - first} +{first + earlier + 1},{end - first + added} @@")
        for line in range(first, end):
            if line in pragmas:
                diff.append("+" + pragmas[line] + ("\r" if lines[line].endswith("\r") else ""))
            diff.append(" " + lines[line])
        if end == len(lines):
            diff.append("\\ No newline at end of file")
    return diff


def as_patch(profile: Profile, findings: List[Finding]) -> str:
    """What is left out goes to stderr."""
    for finding in findings:
        if finding.is_worthwhile and finding.conditions and not finding.covered_by:
            print(*describe(profile, finding), sep="\n", file=sys.stderr)
    chosen = [each for each in findings if each.is_chosen]
    diff: List[str] = []
    for file in sorted({each.loop.file for each in chosen}):
        own = [each for each in chosen if each.loop.file == file]
        if os.path.isabs(shown(file)):
            print(f"spar-suggest: {file} is left out, since patch cannot reach it; run this in a folder above it", file=sys.stderr)
        else:
            diff += diff_of(shown(file), source_lines(own[0].loop), {each.loop.line - 1: str(each.annotation) for each in own})
    if not chosen:
        print("spar-suggest: no annotation is both safe and worth while; without --patch, the list says why", file=sys.stderr)
    return "".join(line + "\n" for line in diff)
