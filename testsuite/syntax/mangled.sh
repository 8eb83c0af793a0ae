#!/bin/sh
# Mangled pragmas and option strings get errors, and never crash the compiler.
# requires: python3
set -eu
python3 -B "$SRCDIR/testsuite/syntax/parts/mangle.py" 1 60
