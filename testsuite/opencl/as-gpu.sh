#!/bin/sh
# What only a GPU's driver brings about: several rows for each work-item, and a disturbed rand.
# requires: opencl
. "$SRCDIR/testsuite/lib/script.sh"

here=$SRCDIR/testsuite/opencl
"$CC" -shared -fPIC "$here/parts/faulty-driver.c" -o faulty.so -Wl,--no-as-needed -lOpenCL -ldl
for test in grid process; do
    "$CC" -O2 -frounding-math -w "$here/$test.c" -o plain -lm
    "$CC" -O2 -frounding-math -fplugin=spar.so -fspar-backend=gpu "$here/$test.c" -o parallel -lm
    expect_output "$(./plain)" env LD_PRELOAD=./faulty.so SPAR_DEVICE=gpu SHOW_OPTIONS=1 ./parallel 2>>options
done
grep -q 'SPAR_ROWS=8.*SPAR_TILED' options || fail "no tiled kernel ran in rows"
grep SPAR_ROWS=8 options | grep -qv SPAR_TILED || fail "no kernel of one tile ran in rows"

# Nothing stands in front of rand for a library that comes through dlopen.
cat >load.c <<'END'
#include <dlfcn.h>
int main(void) { ((int (*)(void))dlsym(dlopen("./process.so", RTLD_NOW), "run"))(); }
END
"$CC" -O2 -frounding-math -fplugin=spar.so -fspar-backend=gpu -fPIC -shared -Dmain=run "$here/process.c" -o process.so -lm
"$CC" load.c -o load -ldl
expect_output "$(./plain)" env LD_PRELOAD=./faulty.so SPAR_DEVICE=gpu ./load
