#!/bin/sh
# A library that holds a stream can be unloaded and loaded again, and the pool does not grow with that.
. "$SRCDIR/testsuite/ring/parts/common.sh"

build library -shared -fPIC
compile loader "$SRCDIR/testsuite/lib/observe.c" -ldl
./loader
