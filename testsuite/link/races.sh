#!/bin/sh
# A race through another file is an error at the link, which names the memory and both lines, and leaves no program.
set -eu
. "$SRCDIR/testsuite/lib/script.sh"
cp "$SRCDIR/testsuite/link/parts/racing.c" "$SRCDIR/testsuite/link/parts/helpers".* .

for level in -O0 -O2; do
    $CC $level -fplugin=spar.so -fchecking -c racing.c helpers.c
    if $CC -fplugin=spar.so racing.o helpers.o -o racing 2>errors; then fail "the link succeeded"; fi
    [ ! -e racing ] || fail "the program was left behind"

    # A message ends with its fix, which stands at the annotation.
    awk '{ message = message " " $0 }
        / note: (make|leave|give|if each) / { split($0, place, ":"); print place[2] ":" message; message = "" }' errors >by-line
    grep -n '/\* race: ' racing.c | sed 's|:.*/\* race: | |; s| \*/$||' >expected
    [ "$(wc -l <expected)" -gt 30 ] || fail "the expectations were not found"
    while read -r line words; do
        grep "^$line:" by-line | grep -qF "$words" || fail "no error at $level for line $line says $words"
    done <expected
done

write=$(grep -n "label's write" helpers.c | cut -d: -f1)
read=$(grep -n 'return atoi(text)' racing.c | cut -d: -f1)
grep -q "helpers.c:$write: error: race in a stream: the source writes 'text' .* racing.c:$read: note: .* 'parse' reads it" by-line ||
    fail "an error does not show both lines"
