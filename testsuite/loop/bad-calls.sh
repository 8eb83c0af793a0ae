#!/bin/sh
# Calls whose results depend on the order of the iterations, or on how often the range is worked out.
. "$SRCDIR/testsuite/lib/script.sh"

cat >prelude.h <<'END'
#include <dirent.h>
#include <fcntl.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
static jmp_buf back;
static int calls;
static _Atomic int tickets;
static FILE *log_file;
static int roll(void) { return rand() % 6; }
static int roll_twice(void) { return roll() + roll(); }
static int apply(int (*function)(void)) { return function(); }
static FILE *create(void) { return fopen("x", "w"); }
static int counted(int n) { return calls++, n; }
static int shrink(int *n) { return --*n; }
static int ticket(void) { return tickets--; }
static int opaque(int n) { __asm__ volatile("" : "+r"(n)); return n; }
static int noisy(int n) { return fputs("x", stderr), n; }
__attribute__((weak)) int replaceable(void) { return 9; }
__attribute__((spar_stage("serial"))) int next_id(void);
END

# refused PATTERN BOUND BODY
refused() {
    cat >case.c <<END
#include "prelude.h"
void f(int n, int *a, char *s, FILE *given, int fd, DIR *folder, FILE **files) {
    FILE *opened = create();
    int descriptor = open(s, O_RDONLY);
#pragma spar gpu
    for (int i = 0; i < $2; i++) { $3; }
}
END
    for flags in '-fspar-backend=threads' '-fspar-backend=gpu -O2 -D_FORTIFY_SOURCE=2' '-fspar-backend=serial -g'; do
        # shellcheck disable=SC2086
        expect_failure "error: .*$1" "$CC" -fplugin=spar.so -fchecking -w $flags -c case.c
        if grep -q 'internal compiler error\|confused by' .failure; then fail "a crash on: $2 $3"; fi
    done
}

refused 'write. uses .stdout' n 'write(1, s, 1)'
refused 'uses .stdin' n 'a[i] = getchar()'
refused 'strtok. keeps state' n 'a[i] = !strtok(NULL, s)'
refused 'localtime. keeps state' n 'time_t t = i; a[i] = localtime(&t)->tm_sec'
refused 'next_id. keeps state' n 'a[i] = next_id()'
refused 'rand. keeps state' n 'a[i] = apply(roll)'
for body in 'fseek(given, i, SEEK_SET)' 'rewind(log_file)' 'a[i] = fgetc(opened)' 'a[i] = getc(files[i % 2])' \
    'read(fd, &a[i], 4)' 'read(descriptor, &a[i], 4)' 'a[i] = !readdir(folder)'; do
    refused 'uses a file that was opened outside' n "$body"
done
refused 'may leave a marked loop by .longjmp' n 'if (a[i]) longjmp(back, 1)'
for bound in 'counted(n)' 'shrink(a)' 'ticket()' 'opaque(n)' 'noisy(n)' 'replaceable()' 'roll()'; do
    refused 'may have side effects' "$bound" 's[i] = 0'
done

refused 'rand. keeps state' n 'a[i] = roll_twice()'
chain=$(sed -n "s/^\([a-z.]*:[0-9]*\):.* note: in .\([a-z_]*\)., called here/\1 \2/p" .failure | xargs)
[ "$chain" = 'prelude.h:14 roll case.c:6 roll_twice' ] || fail "the call chain is: $chain"
