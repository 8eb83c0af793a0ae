"""The table of all benchmarks, and their groups."""

from collections.abc import Callable

from applications import ON_RANKS, ON_THREADS
from distributed import DISTRIBUTED_BENCHMARKS
from graphs import GRAPH_BENCHMARKS
from lanes import LANE_BENCHMARKS
from loops import DEVICE_BENCHMARKS, LOOP_GROUPS, OTHER_BENCHMARKS
from model import Benchmark, Machine
from overheads import OVERHEAD_BENCHMARKS, SWEEP_BENCHMARKS
from ranks import MPI_BENCHMARKS, MPI_GROUPS
from variants import VARIANT_BENCHMARKS

BENCHMARKS: dict[str, Callable[[Machine], Benchmark]] = {
    **ON_THREADS,
    **SWEEP_BENCHMARKS,
    **OVERHEAD_BENCHMARKS,
    **DEVICE_BENCHMARKS,
    **OTHER_BENCHMARKS,
    **LANE_BENCHMARKS,
    **VARIANT_BENCHMARKS,
    **GRAPH_BENCHMARKS,
    **ON_RANKS,
    **DISTRIBUTED_BENCHMARKS,
    **MPI_BENCHMARKS,
}
GROUPS = {
    "applications": list(ON_THREADS),
    "sweep": list(SWEEP_BENCHMARKS),
    "overheads": list(OVERHEAD_BENCHMARKS),
    "variants": list(VARIANT_BENCHMARKS),
    "graphs": list(GRAPH_BENCHMARKS),
    "distributed": list(DISTRIBUTED_BENCHMARKS),
    **LOOP_GROUPS,
    "lanes": list(LANE_BENCHMARKS),
    "mpi": [*ON_RANKS, *MPI_BENCHMARKS],
    "mpi-applications": list(ON_RANKS),
    **MPI_GROUPS,
}
