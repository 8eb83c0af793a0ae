"""Usage: pack.py BUILT PACK.  Copies the built benchmarks and all that they need, but MPI, into a relocatable folder."""

import ctypes
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from model import SYSTEM_PROGRAMS

GLIBC = re.compile(r"lib(c|m|dl|rt|pthread|mvec)\.so|ld-linux")
# The other machine's OpenCL driver may need its own, newer versions of these, so they serve only where it has none.
FALLBACK = re.compile(r"lib(OpenCL|hwloc|udev|stdc\+\+|gcc_s|z)\.so")
MPI = re.compile(r"libmpi\.so")
MODULES = ("libspar-opencl.so*", "libspar-mpi.so*", "libspar-platform.so*", "libspar-toml.so*")
MARKER = ".spar-bench-pack"
RUN_SCRIPT = """#!/bin/sh
here=$(dirname "$0")
exec python3 -B "$here/driver" --folder "$here" "$@"
"""


def libraries_of(binary: Path) -> dict[str, Path]:
    listing = subprocess.run(["ldd", binary], capture_output=True, text=True, check=False).stdout
    missing = re.search(r"(\S+) => not found", listing)
    if missing:
        sys.exit(f"pack: {binary} needs {missing[1]}, which is missing; build again")
    return {name: Path(path) for name, path in re.findall(r"(\S+) => (/.*) \(0x", listing) if not GLIBC.search(name)}


def libraries_to_pack(binary: Path) -> dict[str, Path]:
    """Leaves out libmpi and all that it needs, which must match the other machine's mpirun."""
    libraries = libraries_of(binary)
    left_out = {each for name, path in libraries.items() if MPI.match(name) for each in (name, *libraries_of(path))}
    return {name: path for name, path in libraries.items() if name not in left_out}


def copy_libraries(binaries: list[Path], pack: Path) -> None:
    libraries = {name: path for binary in binaries for name, path in libraries_to_pack(binary).items()}
    for runtime in [path for name, path in libraries.items() if name.startswith("libspar.so")]:
        for module in [path for pattern in MODULES for path in runtime.resolve().parent.glob(pattern)]:
            libraries |= {module.name: module, **libraries_to_pack(module)}
    if "libgomp.so.1" in libraries:
        libraries |= {path.name: path for path in libraries["libgomp.so.1"].parent.glob("libgomp-plugin-nvptx.so.1")}
    for name, path in libraries.items():
        folder = pack / "fallback" / name if FALLBACK.match(name) else pack / "lib"
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, folder / name)


def write_pack(built: Path, pack: Path) -> None:
    if (pack / MARKER).exists():
        shutil.rmtree(pack)
    elif pack.exists() and (not pack.is_dir() or any(pack.iterdir())):
        sys.exit(f"pack: {pack} exists and is not an earlier pack; choose another PACK")
    (pack / "bin").mkdir(parents=True)
    (pack / MARKER).touch()
    binaries = [path for path in (built / "bin").iterdir() if os.access(path, os.X_OK)]
    binaries += [Path(path) for path in map(shutil.which, SYSTEM_PROGRAMS) if path]
    for binary in binaries:
        shutil.copy(binary, pack / "bin")
    copy_libraries(binaries, pack)
    for folder in ("data", "lines"):
        shutil.copytree(built / folder, pack / folder)
    shutil.copytree(Path(__file__).parent, pack / "driver")
    (pack / "run").write_text(RUN_SCRIPT)
    (pack / "run").chmod(0o755)
    size = sum(path.stat().st_size for path in pack.rglob("*"))
    print(f"Packed {size / 1e6:.0f} MB; copy the folder anywhere and start {pack.resolve() / 'run'}")


def system_has(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def use_packed_libraries(folder: Path) -> None:
    """Makes the programs that this process starts find the libraries in a pack."""
    if not (folder / MARKER).exists():
        return
    fallbacks = [path for path in folder.glob("fallback/*") if not system_has(path.name)]
    folders = [*map(str, [folder / "lib", *fallbacks]), os.environ.get("LD_LIBRARY_PATH")]
    os.environ["LD_LIBRARY_PATH"] = os.pathsep.join(filter(None, folders))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    write_pack(Path(sys.argv[1]), Path(sys.argv[2]))
