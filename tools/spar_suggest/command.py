"""The command line."""
import argparse
import os
import signal
import sys
import tempfile
from pathlib import Path

from . import output
from .choice import Chooser
from .profile import Problem, read_profile
from .trials import Builder


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="spar-suggest", description="List the costly loops of PROGRAM, each with the annotation that SPar's checks accept "
        "and the speed-up to expect, or with the dependence that stands in the way.",
        epilog="First build PROGRAM with -fplugin=spar.so -fspar-suggest, and run it on real input. Several runs add up.")
    parser.add_argument("program", metavar="PROGRAM", type=Path)
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--patch", action="store_true", help="print the safe annotations as a diff for 'patch -p1'")
    form.add_argument("--json", action="store_true", help="print the list as JSON")
    parser.add_argument("--profile", metavar="FILE", type=Path, help="the profile (default: $SPAR_PROFILE, or PROGRAM.spar-profile)")
    parser.add_argument("--workers", metavar="N", type=int, default=len(os.sched_getaffinity(0)),
                        help="the cores to expect (default: %(default)s)")
    parser.add_argument("--least", metavar="PERCENT", type=float, default=2,
                        help="leave out loops with a smaller share of the time (default: %(default)s)")
    arguments = parser.parse_args()
    if arguments.workers < 1 or not 0 <= arguments.least <= 100:
        parser.error("--workers takes a number from 1 up, and --least one from 0 to 100")
    return arguments


def main() -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    arguments = parse_arguments()
    try:
        profile = read_profile(arguments.program, arguments.profile)
        with tempfile.TemporaryDirectory(prefix="spar-suggest-") as folder:
            chooser = Chooser(profile, Builder(profile.units, Path(folder)), arguments.workers)
            findings = chooser.choose(arguments.least / 100)
        text = (output.as_patch if arguments.patch else output.as_json if arguments.json else output.as_list)(profile, findings)
    except (Problem, OSError) as problem:
        sys.exit(f"spar-suggest: {problem}")
    sys.stdout.buffer.write(os.fsencode(text))
