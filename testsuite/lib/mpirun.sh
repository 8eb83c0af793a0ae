#!/bin/sh
# mpirun.sh RANKS COMMAND...: starts a job on loopback.  MPI_TRANSPORT=tcp keeps it off shared memory, and MPI_BINDING
# is the value of --bind-to.
set -eu
ranks=$1
shift
if [ "${MPI_TRANSPORT-}" = tcp ]; then set -- --mca btl tcp,self "$@"; fi

# OpenMPI has no frame pointers and unloads its components, so only the slow unwinder shows which leaks are its own.
export ASAN_OPTIONS="fast_unwind_on_malloc=0:intercept_tls_get_addr=0:${ASAN_OPTIONS-}"
suppressions=$(dirname "$0")/driver-leaks.supp
export LSAN_OPTIONS="print_suppressions=0:suppressions='$suppressions'"

exec mpirun --allow-run-as-root --oversubscribe --bind-to "${MPI_BINDING:-none}" \
    --mca btl_tcp_if_include lo --mca oob_tcp_if_include lo -n "$ranks" "$@"
