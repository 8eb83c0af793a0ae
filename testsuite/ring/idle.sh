#!/bin/sh
# Threads sleep while any part blocks, and between streams.
# requires: unsanitized
. "$SRCDIR/testsuite/ring/parts/common.sh"

build idle
./idle
SPAR_WORKERS=1 ./idle
