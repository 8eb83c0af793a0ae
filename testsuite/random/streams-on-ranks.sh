#!/bin/sh
# The random stream programs, with every replicated part on another rank.
# requires: mpi
RANKS=3 exec "$SRCDIR/testsuite/random/streams.sh" 1 75
