"""The applications, each on threads and on MPI ranks, against peers that share its stage functions."""

import gzip
import shutil
import subprocess
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from model import Benchmark, Contender, Machine, Setting, Unavailable
from ranks import if_mpi, where

THREADS_TARGET = 0.98
MEAN_TARGET = 1.15
MPI_TARGET = 0.95

Tuning = Sequence[Mapping[str, str]]


@dataclass(frozen=True)
class Application:
    title: str
    program: str
    arguments: Sequence[object]
    tbb: Tuning
    openmp: Tuning
    farm_arguments: Sequence[object] | None = None  # without them, every rank of the MPI peer runs main
    inputs: Sequence[Path] = ()
    pbzip2: Sequence[object] | None = None
    restores: tuple[Sequence[str], Path] | None = None


def values(variable: str, *choices: object) -> Tuning:
    return [{variable: str(choice)} for choice in choices]


def tokens(machine: Machine) -> Tuning:
    return values("PEER_TOKENS", *(machine.threads * each for each in ((2, 8) if machine.brief else (1, 2, 4, 8))))


def copies_for(machine: Machine, cpus_per_copy: int) -> int:
    """The samples are repeated on a larger machine, so that a run is not over at once."""
    return max(machine.threads // cpus_per_copy, 1)


def long_text(machine: Machine) -> Path:
    path = machine.scratch / "texts"
    if not path.exists():
        path.write_bytes(machine.text.read_bytes() * copies_for(machine, 8))
    return path


def megabytes(path: Path) -> str:
    return f"{path.stat().st_size / 1e6:.0f} MB"


def opencv_sample(machine: Machine, name: str) -> Path:
    path = machine.folder / "data" / name
    if not path.exists():
        raise Unavailable("install the packages in examples/opencv-packages.txt, then build again")
    return path


def compress(machine: Machine, on_ranks: bool) -> Application:
    """On ranks the result goes to a file, because mpirun forwards standard output slowly."""
    text = long_text(machine)
    arguments = [text.name] if on_ranks else ["-9", "-c", text.name]
    restores = None if on_ranks else ([machine.require("bzip2-threads"), "-d"], text)
    return Application(
        f"compress {megabytes(text)} of text", "bzip2", arguments, tokens(machine), tokens(machine),
        ["compress", text.name, f"{text.name}.bz2"], [text], ["-f", *arguments], restores,
    )  # fmt: skip


def decompress(machine: Machine, on_ranks: bool) -> Application:
    text = long_text(machine)
    packed = text.with_suffix(".bz2")
    if not packed.exists():
        subprocess.run([machine.require("bzip2-threads"), text], check=True)
    arguments = ["-d", packed.name] if on_ranks else ["-d", "-c", packed.name]
    return Application(
        f"decompress {megabytes(text)} of text", "bzip2", arguments, tokens(machine), tokens(machine),
        ["decompress", packed.name, text.name], [packed], ["-f", *arguments],
    )  # fmt: skip


def faces(machine: Machine, _on_ranks: bool) -> Application:
    video = machine.scratch / "video.y4m"
    with gzip.open(opencv_sample(machine, "video.y4m.gz")) as packed, video.open("wb") as plain:
        shutil.copyfileobj(packed, plain)
    arguments = ["-c", opencv_sample(machine, "cascade.xml"), video]
    return Application("96 frames of 720 by 528", "faces", arguments, tokens(machine), tokens(machine), arguments)


def photos(program: str, machine: Machine, _on_ranks: bool) -> Application:
    """Each copy of a photograph is a link with a name of its own, since the examples never replace a result."""
    copies = range(copies_for(machine, 8))
    links = {machine.scratch / f"{copy}-{photo.name}": photo for copy in copies for photo in machine.photos}
    for link, photo in links.items():
        link.unlink(missing_ok=True)
        link.symlink_to(photo)
    title = f"{len(links)} JPEG files to PNG files"
    return Application(title, program, list(links), tokens(machine), tokens(machine), list(links))


def kmeans(machine: Machine, _on_ranks: bool) -> Application:
    return Application(
        "20,000 points of 16 dimensions, 512 clusters", "kmeans", ["-k", 512, opencv_sample(machine, "letters.csv")],
        values("PEER_GRAIN", 16, 64, 256), values("OMP_SCHEDULE", "static", "dynamic", "guided"),
    )  # fmt: skip


def words(machine: Machine, _on_ranks: bool) -> Application:
    text, grains = long_text(machine), values("PEER_GRAIN", 1 << 14, 1 << 17, 1 << 20)
    return Application(f"the words in {megabytes(text)} of text", "words", [text], grains, grains)


def lattice_boltzmann(machine: Machine, _on_ranks: bool) -> Application:
    pairs = 25 * copies_for(machine, 2)
    return Application(
        f"{2 * pairs} steps of 1,000 by 500 cells", "lattice-boltzmann", [1000, 500, pairs],
        values("PEER_GRAIN", 1, 8), values("OMP_SCHEDULE", "static", "dynamic,4"),
    )  # fmt: skip


def tuned_peer(name: str, program: str, arguments: Sequence[object], tuning: Tuning, target: float | None) -> Contender:
    settings = [Setting(arguments, " ".join(f"{key}={value}" for key, value in each.items()), each) for each in tuning]
    return Contender(name, program, settings, target, "libtbb-dev")


def on_threads(describe: Callable[[Machine, bool], Application], machine: Machine) -> Benchmark:
    app = describe(machine, False)
    settings = [Setting(app.arguments)]
    peers = [
        tuned_peer("oneTBB", f"{app.program}-tbb", app.arguments, app.tbb, THREADS_TARGET),
        tuned_peer("OpenMP", f"{app.program}-openmp", app.arguments, app.openmp, THREADS_TARGET),
    ]
    if app.pbzip2:
        peers.append(Contender("pbzip2", "pbzip2", [Setting([f"-p{machine.threads}", *app.pbzip2])], THREADS_TARGET, "pbzip2"))
    return Benchmark(
        app.title,
        Contender("threads", f"{app.program}-threads", settings)
        if machine.skips_sequential
        else Contender("sequential", f"{app.program}-plain", settings),
        Contender("spar", f"{app.program}-threads", settings),
        peers,
        restores=app.restores,
        times_sequential=not machine.skips_sequential,
        inputs=app.inputs,
        weighs=True,
    )


def mpi_peer(machine: Machine, app: Application) -> Contender:
    """A master that sleeps needs no CPU of its own, so it comes as an extra rank."""
    settings = [Setting(app.arguments, ranks=machine.ranks)]
    if app.farm_arguments:
        masters = {"works": machine.ranks, "sleeps": machine.ranks + 1, **({} if machine.brief else {"spins": machine.ranks})}
        settings = [
            Setting([master, held, *app.farm_arguments], f"{ranks} ranks, master {master}, {held} in flight", ranks=ranks)
            for master, ranks in masters.items()
            for held in ((1, 2) if machine.brief else (1, 2, 4))
        ]
    return Contender("MPI", f"{app.program}-by-hand", settings, MPI_TARGET, "libopenmpi-dev")


def on_ranks(describe: Callable[[Machine, bool], Application], machine: Machine) -> Benchmark:
    """The build for threads defines the output, which the benchmark on threads checks against the plain one's."""
    app = describe(machine, True)
    return Benchmark(
        f"{app.title}, {where(machine)}",
        Contender("threads", f"{app.program}-threads", [Setting(app.arguments)]),
        Contender("spar", f"{app.program}-mpi", [Setting(app.arguments, ranks=machine.ranks)]),
        [mpi_peer(machine, app)],
        brief=True,
        inputs=app.inputs,
        weighs=True,
    )


APPLICATIONS: dict[str, Callable[[Machine, bool], Application]] = {
    "compress": compress,
    "decompress": decompress,
    "faces": faces,
    "filters": partial(photos, "filters"),
    "kmeans": kmeans,
    "words": words,
    "sobel": partial(photos, "sobel"),
    "flow": lattice_boltzmann,
}
ON_THREADS = {name: partial(on_threads, describe) for name, describe in APPLICATIONS.items()}
ON_RANKS = {f"mpi-{name}": partial(if_mpi, partial(on_ranks, describe)) for name, describe in APPLICATIONS.items()}
