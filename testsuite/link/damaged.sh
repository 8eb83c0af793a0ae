#!/bin/sh
# A summary from another release, or a damaged one, gets a message and never a crash.
# requires: python3
. "$SRCDIR/testsuite/lib/script.sh"
cp "$SRCDIR"/testsuite/link/parts/labels/*.c .
$CC -fplugin=spar.so -c main.c label.c

# change OBJECT OFFSET BYTE: makes changed.o, with that byte of the note replaced.
change() {
    objcopy --dump-section .note.spar=note "$1" changed.o
    python3 -c 'import sys; f = open("note", "r+b"); f.seek(int(sys.argv[1])); f.write(bytes([int(sys.argv[2])]))' "$2" "$3"
    objcopy --update-section .note.spar=note changed.o
}

change label.o 8 99
expect_failure 'another release of SPar .* rebuild' "$CC" -fplugin=spar.so main.o changed.o

refusals=0
for pair in main.o:label.o label.o:main.o; do
    change "${pair%:*}" 20 0
    for offset in $(seq 21 7 $(($(wc -c <note) - 1))); do
        change "${pair%:*}" "$offset" $((offset * 37 % 256))
        $CC -fplugin=spar.so "${pair#*:}" changed.o 2>messages && continue
        grep -q 'damaged\|error: race' messages || fail "byte $offset of ${pair%:*}: $(cat messages)"
        refusals=$((refusals + 1))
    done
done
[ $refusals -gt 10 ] || fail "only $refusals changes were noticed"
