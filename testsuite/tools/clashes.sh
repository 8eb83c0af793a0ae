#!/bin/sh
# SPAR_CHECK=1 names the first clash of each loop and stream, is silent about right ones, and gives the sequential result.
. "$SRCDIR/testsuite/lib/script.sh"
cp "$SRCDIR"/testsuite/tools/parts/*clashes.c .
"$CC" -c "$SRCDIR/testsuite/tools/parts/unseen.c"

for program in clashes no-clashes; do
    "$CC" -w $program.c unseen.o -o plain
    awk -F '[:,] | [*]/' 'NR == FNR {
        if (match($0, /\/\* [A-Z] \*\//)) line[substr($0, RSTART + 3, 1)] = NR
        next
    }
    /^ *\/\* clash / {
        split($(NF - 2), first, " ")
        split($(NF - 1), second, " ")
        sub(/.*clash /, "")
        sub(/:.*/, "")
        printf "spar: %s:%d: SPAR_CHECK: %s clash: the first %s %s at %s:%d, and the second %s %s at %s:%d\n", FILENAME, FNR + 1, $0,
            first[1], first[2], FILENAME, line[first[3]], second[1], second[2], FILENAME, line[second[3]]
    }' $program.c $program.c >expected
    for level in -O0 -O2; do
        "$CC" $level -g -Wall -Werror -fchecking -fplugin=spar.so $program.c unseen.o -o checked
        expect_output "$(./plain)" env SPAR_CHECK=1 ./checked 2>messages
        diff expected messages >&2 || fail "$program.c at $level has other messages"
    done
done
