#!/bin/sh
# Expensive items are shared out even when cheap ones came before them, in the same run of a stream or in earlier runs.
. "$SRCDIR/testsuite/ring/parts/common.sh"

build turns-expensive
./turns-expensive
