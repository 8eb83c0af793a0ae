#!/bin/sh
# Workers have the main thread's stack, the caller's floating-point environment, and the right signals blocked.
# requires: unsanitized
. "$SRCDIR/testsuite/ring/parts/common.sh"

build threads -frounding-math
prlimit --stack=$((32 << 20)): true || unsupported "cannot raise the limit of the stack"
prlimit --stack=$((32 << 20)): ./threads
if prlimit --stack=unlimited: true; then prlimit --stack=unlimited: ./threads; fi
