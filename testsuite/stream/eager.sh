#!/bin/sh
# What cannot be undone waits for its turn only if an earlier item can leave the loop, and the stream is not eager.
. "$SRCDIR/testsuite/lib/script.sh"

cat >main.c <<'END'
#include <stdio.h>
__attribute__((spar_stage)) int move(int number);
int main(void) {
    int failures = 0;
#pragma spar stream CLAUSE
    for (int i = 0; i < 8; i++)
        if (move(i))
            ON_FAILURE;
    return failures;
}
END
cat >move.c <<'END'
#include <stdio.h>
#include <unistd.h>
int move(int number) {
    char old[16], copy[16];
    sprintf(old, "old-%d", number);
    sprintf(copy, "copy-%d", number);
    fclose(fopen(copy, "w"));
    unlink(old);
    usleep(20000);
    /* Only an item that has not waited can remove the next one's file meanwhile. */
    sprintf(old, "old-%d", number + 1);
    for (int i = 0; number == 2 && i < PATIENCE && access(old, F_OK) == 0; i++)
        usleep(10000);
    if (number == 2)
        fprintf(stderr, "the next is %s\n", access(old, F_OK) ? "gone" : "there");
    return number == 2;
}
END

# run CLAUSE ON_FAILURE PATIENCE
run() {
    sed "s/CLAUSE/$1/; s/ON_FAILURE/$2/" main.c >stream.c
    $CC -fplugin=spar.so -O1 -DPATIENCE="$3" stream.c move.c -o app
    rm -f copy-*
    touch old-0 old-1 old-2 old-3 old-4 old-5 old-6 old-7
    SPAR_STATS=1 ./app 2>log || :
}

run '' break 5
grep -q 'the next is there' log || fail "a later item has removed its file"
grep -q 'bottleneck: items waited .* for their turn at unlink.* eager' log || fail "the wait is not named: $(cat log)"
expect_output 'copy-0 copy-1 copy-2 old-3 old-4 old-5 old-6 old-7' echo copy-* old-*

run eager break 1000
grep -q 'the next is gone' log || fail "an eager item has waited"
for number in 0 1 2 3 4 5 6 7; do
    [ -e old-$number ] || [ -e copy-$number ] || fail "file $number is lost"
done

# The other file's summary shows that the stage cannot exit.
run '' failures++ 1000
grep -q 'the next is gone' log || fail "an item has waited, though none can leave"
