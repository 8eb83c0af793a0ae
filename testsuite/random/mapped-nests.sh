#!/bin/sh
# A few of the nests of nests.sh have the plain build's bits on a device, in tiles and work-groups too.
# requires: python3 unsanitized opencl
BACKEND=gpu python3 "$(dirname "$0")/nests.py" 15 10
