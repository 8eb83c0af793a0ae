#!/bin/sh
# Items read files that are named, or stdin for a dash.  They overlap, and stdin goes to them in order.
# requires: mpi unsanitized
# shellcheck source=testsuite/lib/script.sh
. "$SRCDIR/testsuite/lib/script.sh"

cat >sums.c <<'END'
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void add_up(FILE *file, const char *name) {
    long sum = 0, number;
    for (int i = 0; i < 3 && fscanf(file, "%ld", &number) == 1; i++) {
        usleep(number % 3 * 1000);
        sum = sum * 10 + number;
    }
    printf("%s %ld\n", name, sum);
}

static void add_up_named(const char *name) {
    FILE *file = strcmp(name, "-") ? fopen(name, "r") : stdin;
    if (!file) exit(3);
    add_up(file, name);
    if (file != stdin) fclose(file);
}

int main(int count, char **names) {
#pragma spar stream stage(add_up_named)
    for (int i = 1; i < count; i++) add_up_named(names[i]);
    FILE *file;
#pragma spar stream
    for (int i = 1; i < count; i++) {
        if (!strcmp(names[i], "-"))
            file = stdin;
        else if (!(file = fopen(names[i], "r")))
            continue;
        add_up(file, names[i]);
        if (file != stdin) fclose(file);
    }
#ifdef NAMES_FROM_STDIN
    char name[20];
#pragma spar stream stage(add_up_named)
    while (scanf("%19s", name) == 1) add_up_named(name);
#endif
}
END
seq 100 >numbers
seq 5 9 >others
set -- numbers - others - - numbers others - numbers
$CC -w sums.c -o plain
expected=$(./plain "$@" <numbers)
for backend in threads serial mpi; do
    $CC -O2 -fplugin=spar.so -fspar-backend=$backend -fspar-report sums.c -o $backend 2>report
    expect_output "$expected" env SPAR_WORKERS=4 ./$backend "$@" <numbers
done
grep -q 'add_up: replicated' report || fail "$(cat report)"
expect_output "$expected" on_ranks 3 ./mpi "$@" <numbers
expect_failure stdin "$CC" -fplugin=spar.so -DNAMES_FROM_STDIN -c sums.c
