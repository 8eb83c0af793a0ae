#!/bin/sh
# What rests on the programmer's word is listed with its condition, and a race through another file is never suggested.
# requires: python3 unsanitized
set -eu
# shellcheck source=testsuite/lib/script.sh
. "$SRCDIR/testsuite/lib/script.sh"

cat >helpers.c <<'END'
double churn(double x, int rounds) {
    for (int k = 0; k < rounds; k++) x = x * 0.5 + 1 / (x + 2);
    return x;
}

double next(void) {
    static double state = 1;
    return state = churn(state, 5000);
}
END
cat >main.c <<'END'
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
double churn(double x, int rounds), next(void);
double out[3000];
int order[3000];

int main(void) {
    if (fork()) return wait(NULL) < 0;
    for (int i = 0; i < 3000; i++) order[i] = i * 7 % 3000;
    for (int i = 0; i < 3000; i++) out[order[i]] = churn(i, 5000);
    for (int i = 0; i < 3000; i++) out[i] = next();
    for (int i = 0; i < 30; i++) {
        char name[20];
        sprintf(name, "out-%d", i);
        FILE *file = fopen(name, "w");
        fprintf(file, "%g\n", churn(out[i], 500000));
        fclose(file);
    }
}
END
$CC -O2 -fplugin=spar.so -fspar-suggest -c main.c helpers.c
$CC -fplugin=spar.so main.o helpers.o -o app
./app
spar-suggest --workers 4 --json app >found.json
python3 - <<'END' || fail "$(cat found.json)"
import json
loops = {each["line"]: each for each in json.load(open("found.json"))["loops"] if each["file"].endswith("main.c")}
scatter, stateful, files = loops[11], loops[12], loops[13]
assert not scatter["in_patch"] or scatter["annotation"] == "#pragma spar stream", scatter
assert not stateful["in_patch"] and stateful["obstacle"], stateful
assert not files["in_patch"] and files["conditions"], files
END
