#!/bin/sh
# Kernels stay within their buffers and do not race, and the runtime's calls obey OpenCL 1.2.
# Its interpreter cannot run all that its optimiser makes.
# requires: opencl oclgrind unsanitized
. "$SRCDIR/testsuite/lib/script.sh"

for test in loop/work-groups loop/private loop/rows loop/stated-extents loop/higher-order loop/reduce loop/last-values \
    opencl/overlap opencl/layout residency/fusion; do
    "$CC" -O1 -w -DSMALL -I"$SPAR_PREFIX/include" "$SRCDIR/testsuite/$test.c" -o plain -lm
    "$CC" -O2 -DSMALL -fplugin=spar.so -fspar-backend=gpu "$SRCDIR/testsuite/$test.c" -o parallel -lm
    expect_output "$(./plain)" env SPAR_DEVICE=oclgrind oclgrind --data-races --check-api --build-options -cl-opt-disable ./parallel 2>messages
    [ ! -s messages ] || fail "$test: $(head -n 20 messages)"
done
