#!/bin/sh
# Random C++ streams with counted objects, and throws at each point, give the sequential output.
# By hand: objects.sh FIRST-SEED COUNT [FLAGS], in an empty folder, with env.sh sourced.  JOBS builds run at once.
# requires: python3
[ $# -gt 0 ] || set -- 0 100
exec python3 "$(dirname "$0")/objects.py" "$@"
