#!/bin/sh
# A sanitized program gets no false report from a plain libspar, and still gets a true one.
# requires: unsanitized
. "$SRCDIR/testsuite/ring/parts/common.sh"

echo 'int main(void) { return 0; }' >empty.c
for sanitizer in address thread; do
    { "$CC" -fsanitize=$sanitizer empty.c && ./a.out; } || unsupported "-fsanitize=$sanitizer does not work here"
    build stress -O1 -fsanitize=$sanitizer
    stress 6
done
build race -fsanitize=thread
expect_failure 'data race' ./race
