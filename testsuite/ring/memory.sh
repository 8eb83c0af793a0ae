#!/bin/sh
# Items in flight are few unless they are cheap, even when cheap ones turn large.
. "$SRCDIR/testsuite/ring/parts/common.sh"

not_when_sanitized
build memory
./memory
