#!/bin/sh
# The sources keep to their layers, and the check refuses each way of leaving them.
. "$SRCDIR/testsuite/lib/script.sh"

sh "$SRCDIR/contrib/layers" || fail "the sources break their layers"

mkdir -p tree/runtime/core
echo '#include <stddef.h>' >tree/runtime/core/pool.h

# with_include FILE HEADER: checks a tree in which FILE includes HEADER.
with_include() {
    rm -rf try
    cp -R tree try
    mkdir -p try/plugin "try/$(dirname "$1")"
    echo '#include "gcc-compat.h"' >try/plugin/passes.cc
    printf '/* A file. */\n#include "%s"\n' "$2" >"try/$1"
    sh "$SRCDIR/contrib/layers" try
}

with_include plugin/mpi/types.cc stream/lower/layout.h
with_include plugin/loop/lower/host.cc loop/plan/body.h
with_include plugin/syntax/variants.cc assumptions/assumptions.h
with_include runtime/stream/ring.c core/pool.h

expect_failure '^plugin/effects/calls.cc:2: effects includes emit/code.h, but emit is not below it' \
    with_include plugin/effects/calls.cc emit/code.h
expect_failure 'mpi is not below' with_include plugin/stream/plan/parts.cc mpi/types.h
expect_failure 'loop/check is not below' with_include plugin/loop/plan/rows.cc loop/check/check.h
expect_failure 'loop/plan is not below' with_include plugin/variant/lower.cc loop/plan/body.h
expect_failure 'residency is not below' with_include plugin/opencl/step.cc residency/guards.h
expect_failure 'ranks is not below' with_include runtime/core/pool.c ranks/session.h
expect_failure 'core is not below' with_include runtime/assumptions/parse.c core/pool.h
expect_failure 'core/pool.h is in no layer of plugin/' with_include plugin/emit/code.cc core/pool.h
expect_failure 'by its path' with_include plugin/emit/code.cc ../mpi/types.h
expect_failure 'add its folder' with_include plugin/new/file.cc options.h
