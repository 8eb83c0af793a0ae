#!/bin/sh
# Output from a stage: wide characters, a large item in little memory, a full disk and a closed pipe.
# requires: unsanitized
. "$SRCDIR/testsuite/lib/script.sh"

cat >print.c <<'END'
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>
#include <wchar.h>

__attribute__((spar_stage)) static void wide(int n) {
    usleep(n % 3 ? 0 : 1000);
    wprintf(L"%d \u00e9", n);
    fputws(L"\u20ac", stdout);
    putwchar(L'\n');
}

__attribute__((spar_stage)) static void large(int n) {
    static const char block[1 << 16] = "block";
    usleep(n ? 0 : 100000);
    for (int i = 0; i < (n == 1 ? 8000 : 1); i++) fwrite(block, 1, sizeof block, stdout);
}

__attribute__((spar_stage)) static void checked(int n) {
    usleep(n % 3 ? 0 : 200);
    if (printf("%100d\n", n) < 0) {
        fprintf(stderr, "failed at %d\n", n);
        exit(4);
    }
}

__attribute__((spar_stage)) static int asks(int n) {
    printf("%100d\n", n);
    return ferror(stdout);
}

int main(int argc, char **argv) {
    setlocale(LC_ALL, "C.UTF-8");
    int failures = 0;
    if (!strcmp(argv[argc - 1], "wide")) {
#pragma spar stream
        for (int n = 0; n < 100; n++) wide(n);
    } else if (!strcmp(argv[argc - 1], "large")) {
#pragma spar stream
        for (int n = 0; n < 10; n++) large(n);
        struct rusage usage;
        getrusage(RUSAGE_SELF, &usage);
        fprintf(stderr, "%s\n", usage.ru_maxrss < 100 << 10 ? "small" : "large");
    } else if (!strcmp(argv[argc - 1], "checked")) {
#pragma spar stream
        for (int n = 0; n < 5000; n++) checked(n);
    } else {
#pragma spar stream
        for (int n = 0; n < 5000; n++) failures += asks(n);
        fprintf(stderr, "%d\n", failures);
    }
}
END
"$CC" -w -O2 print.c -o plain
"$CC" -O2 -fplugin=spar.so print.c -o parallel

digest() { "$@" 2>errors | cksum && cat errors; }
on_full_disk() { { "$@" >/dev/full || echo "status $?"; } 2>&1; }
on_closed_pipe() { { "$@" 2>errors || echo "status $?" >>errors; } | head -n 1 && cat errors; }
for trial in 'digest wide' 'digest large' 'on_full_disk checked' 'on_full_disk asks' 'on_closed_pipe asks'; do
    expect_output "$("${trial% *}" ./plain "${trial#* }")" "${trial% *}" ./parallel "${trial#* }"
done
