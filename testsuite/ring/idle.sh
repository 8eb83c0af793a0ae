#!/bin/sh
# Threads sleep while any part blocks, and between streams.
. "$SRCDIR/testsuite/ring/parts/common.sh"

not_when_sanitized
build idle
./idle
SPAR_WORKERS=1 ./idle
