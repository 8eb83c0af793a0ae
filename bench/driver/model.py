"""What a benchmark is, and the machine that it runs on."""

import gzip
import os
import shutil
import subprocess
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

# Programs that come from the system, each from the Debian package of the same name.
SYSTEM_PROGRAMS = ("bzip2", "pbzip2", "time")


class Failure(Exception):
    """A program failed, or gave the wrong output."""


class Unavailable(Exception):
    """This machine lacks something that a benchmark needs."""


def verdict(ratio: float, target: float) -> str:
    return f"target {target:.3g}x {'holds' if ratio >= target else 'MISSED'}"


@dataclass(frozen=True)
class Setting:
    """One way to run a program."""

    arguments: Sequence[object]
    label: str = ""
    environment: Mapping[str, str] = field(default_factory=dict)
    ranks: int | None = None  # start it with mpirun


@dataclass(frozen=True)
class Contender:
    """A program, which is timed at the fastest of its settings."""

    name: str
    program: str
    settings: Sequence[Setting]
    target: float | None = None  # the least acceptable ratio of its time to ours
    package: str = ""  # what to install when it is missing
    kernel_target: float | None = None  # the same for its OpenCL kernels alone, if they are to be compared


@dataclass(frozen=True)
class Benchmark:
    """Programs that must write the sequential program's output: the same stdout and the same new files."""

    title: str
    sequential: Contender
    ours: Contender
    peers: Sequence[Contender] = ()
    # Also time the kernels alone, which must run on this device.
    kernels_on: str | None = None
    # The programs print their own time, for the part that matters.
    time_themselves: bool = False
    # The first program only defines the output.
    times_sequential: bool = True
    # For output with many right forms: a command that turns stdout into this file's contents.
    restores: tuple[Sequence[str], Path] | None = None
    # The first program takes so long that it is timed only once.
    brief: bool = False
    # Files to link into the working folder, for programs that write beside their input.
    inputs: Sequence[Path] = ()
    # Says what a run's seconds come to in other units.
    figure: Callable[[float], str] | None = None
    # Also print each program's peak memory, and the lines that it adds to the sequential one.
    weighs: bool = False
    # Where programs may round differently: the part of stdout, as a pattern, that must agree.
    agreeing_part: bytes | None = None
    # What the first program would take, if it is not timed.
    sequential_seconds: float | None = None


@dataclass(frozen=True)
class Result:
    seconds: Mapping[str, float]  # the median, by contender
    megabytes: float | None  # our peak, if it was weighed

    def ratio(self, peer: str) -> float:
        return self.seconds[peer] / self.seconds["spar"]


@dataclass
class Machine:
    """The built programs and their inputs."""

    folder: Path  # holds bin/ and data/
    scratch: Path
    threads: int
    ranks: int
    tcp: bool  # between ranks, in place of shared memory
    brief: bool
    skips_sequential: bool

    def find(self, program: str) -> str | None:
        built = self.folder / "bin" / program
        if built.exists():
            return str(built)
        return shutil.which(program) if program in SYSTEM_PROGRAMS else None

    def require(self, program: str) -> str:
        path = self.find(program)
        if path is None:
            raise Failure(f"{program} is neither installed nor built in {self.folder / 'bin'}")
        return path

    @cached_property
    def text(self) -> Path:
        path = self.scratch / "text"
        with gzip.open(self.folder / "data" / "text.gz") as packed, path.open("wb") as plain:
            shutil.copyfileobj(packed, plain)
        return path

    @cached_property
    def photos(self) -> list[Path]:
        return sorted((self.folder / "data" / "photos").glob("*.jpg"))

    @cached_property
    def device(self) -> tuple[str, str]:
        """The value for SPAR_DEVICE and the device's name: the user's choice, else a GPU, else an OpenCL CPU."""
        probe = self.find("device-name-opencl")
        if probe is None:
            raise Unavailable("built without OpenCL; install ocl-icd-opencl-dev")
        choice = os.environ.get("SPAR_DEVICE", "auto")
        for kind in ("gpu", "cpu") if choice == "auto" else (choice,):
            found = subprocess.run(
                [probe], env=os.environ | {"SPAR_DEVICE": kind}, capture_output=True, text=True, check=False
            )
            if found.returncode == 0:
                return kind, found.stdout.strip()
        raise (Unavailable if choice == "auto" else Failure)(found.stderr.strip())
