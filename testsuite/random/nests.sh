#!/bin/sh
# Random nests with ragged ends, divergent branches and arrays that end at a page's edge have the plain build's bits, in each
# form and at each instruction set.
# By hand: nests.sh FIRST-SEED COUNT, in an empty folder, with env.sh sourced.  JOBS builds run at once.  BACKEND=gpu
# tries their mappings on the device that SPAR_DEVICE names, and KEEP=1 keeps each program and what it must print.
# requires: python3 unsanitized
python3 "$(dirname "$0")/nests.py" "${1:-125}" "${2:-50}"
