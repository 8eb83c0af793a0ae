#!/bin/sh
# Each rank makes its own choice.
# requires: mpi
. "$SRCDIR/testsuite/variant/parts/common.sh"
export SPAR_SEND=all

echo 'x_on = 1' >on.toml
build_calls -O2 -fspar-backend=mpi
expect_output 111111111 on_ranks 2 env SPAR_PLATFORM=on.toml ./calls

cat >where.c <<'END'
#include <stdio.h>
static int base;
__attribute__((spar_stage)) static int where(int item) { return item * 0; }
__attribute__((spar_variant(where, "x_on=1"))) static int there(int item) { return base + item * 0; }
int main(void) {
    int sum = where(0);
    base = 2;
#pragma spar stream
    for (int i = 0; i < 50; i++) sum += where(i);
    printf("%d %d\n", sum, where(0));
}
END
cat >start <<'END'
#!/bin/sh
[ "$OMPI_COMM_WORLD_RANK" = 0 ] || export SPAR_PLATFORM=on.toml
exec ./where
END
chmod +x start
$CC -O2 -fplugin=spar.so -fspar-backend=mpi where.c -o where
expect_output '100 0' on_ranks 2 env SPAR_STATS=1 ./start 2>said
grep -q '^spar: variants of where .*: the fallback won' said || fail "rank 0's choice is missing"
grep -q '^spar: on rank 1: variants of where .*: there won' said || fail "rank 1's choice is missing"
