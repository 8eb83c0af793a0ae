#!/bin/sh
# Random streams and marked loops with aliasing, repeated indices, early exits, faults, files and helpers in other files give
# the sequential result, or are refused.
# By hand: hazards.sh FIRST-SEED COUNT, in an empty folder, with env.sh sourced.  JOBS builds run at once.
# requires: python3 unsanitized
status=0
for kind in streams ordinary loops; do
    python3 "$(dirname "$0")/hazards.py" $kind "${1:-70}" "${2:-60}" || status=1
done
exit $status
