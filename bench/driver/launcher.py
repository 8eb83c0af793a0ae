"""Starts MPI ranks on this host."""

import os
import shutil
import subprocess
from functools import cache

from model import Machine, Unavailable


@cache
def find_mpirun() -> str:
    path = shutil.which("mpirun")
    if path is None or "open-mpi" not in subprocess.run([path, "--version"], capture_output=True, text=True, check=False).stdout:
        raise Unavailable("OpenMPI's mpirun is missing; install openmpi-bin")
    return path


def allowed_cpus(machine: Machine) -> list[int]:
    """At most one for each rank: our ranks would fill spare CPUs with threads, and the peers' would not."""
    return sorted(os.sched_getaffinity(0))[: min(machine.ranks, machine.threads)]


def mpirun(machine: Machine, ranks: int) -> list[str]:
    """The words that go before a program's command."""
    cpus = allowed_cpus(machine)
    parameters = {
        "btl_tcp_if_include": "lo",
        "oob_tcp_if_include": "lo",
        # OpenMPI would decide this from the host's cores, not from the CPUs allowed.
        "mpi_yield_when_idle": str(int(ranks > len(cpus))),
        **({"pml": "ob1", "btl": "tcp,self"} if machine.tcp else {}),
    }
    return [
        *("taskset", "--cpu-list", ",".join(map(str, cpus))),
        *(find_mpirun(), "-n", str(ranks), "--oversubscribe", "--bind-to", "none", "--stdin", "none"),
        *(["--allow-run-as-root"] if os.geteuid() == 0 else []),
        *(word for name, value in parameters.items() for word in ("--mca", name, value)),
    ]
