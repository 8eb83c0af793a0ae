#!/bin/sh
# A forked child gets a fresh pool, even while another thread runs streams.
. "$SRCDIR/testsuite/ring/parts/common.sh"

not_when_sanitized
build fork
./fork
