#!/bin/sh
# Items in flight are few unless they are cheap, even when cheap ones turn large.
# requires: unsanitized
. "$SRCDIR/testsuite/ring/parts/common.sh"

build memory
./memory
