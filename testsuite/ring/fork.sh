#!/bin/sh
# A forked child gets a fresh pool, even while another thread runs streams.
# requires: unsanitized
. "$SRCDIR/testsuite/ring/parts/common.sh"

build fork
./fork
