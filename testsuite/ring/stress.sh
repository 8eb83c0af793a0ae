#!/bin/sh
# Random streams give the sequential loop's results, and the first exit in item order alone is heard.
. "$SRCDIR/testsuite/ring/parts/common.sh"

build stress
stress 40
