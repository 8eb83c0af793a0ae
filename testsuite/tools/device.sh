#!/bin/sh
# Both tools show the device, its kernels and the bytes moved.
# requires: opencl python3
. "$SRCDIR/testsuite/tools/parts/common.sh"
build scale gpu

expect_output 1045000 env SPAR_DEVICE=cpu SPAR_STATS=1 SPAR_TRACE=trace.json ./scale 10 100 2>said
says '^spar: device: .+' '^spar:   kernel scale[a-z_0-9]*: 1000 runs, [0-9.]+ [um]?s, for the loop at .*scale.c:9$' \
    '^spar:   to the device: 40.0 kB in 10 transfers' '^spar:   from the device: 40.0 kB in 10 transfers' \
    'in scale: 1000 runs, 1000000 iterations, on the device'
read_trace trace.json
says '\|kernel\|scale[a-z_0-9]*\|1000 events' '\|transfer\|to the device\|10 events\|40000$' \
    '\|transfer\|from the device\|10 events\|40000$'
