#!/bin/sh
# Under mpi, a stage that uses shared or _Atomic data stays on rank 0 with a warning; and spar_codec names its misuses.
. "$SRCDIR/testsuite/lib/script.sh"

compile() { "$CC" -fplugin=spar.so -fchecking -Werror -fspar-backend="$1" -c case.c; }

# refused PATTERN: an error names the culprit.
refused() {
    expect_failure "(error|note): .*$1" compile mpi
    if grep -q 'internal compiler error' .failure; then fail "the compiler crashed on: $(cat case.c)"; fi
}

# program DECLARATIONS STAGE-OPTIONS PARAMETER STATEMENT CLAUSES ARGUMENT
program() {
    cat >case.c <<EOF
#include <stddef.h>
$1
__attribute__((spar_stage$2)) static int work($3) { $4; return 0; }
void run(void) {
#pragma spar stream $5
    for (int i = 0; i < 9; i++) work($6);
}
EOF
}

# stays_on_root NAME DECLARATIONS PARAMETER STATEMENT CLAUSES ARGUMENT
stays_on_root() {
    for options in '("local")' '("serial")' ''; do
        program "$2" "$options" "$3" "$4" "$5" "$6"
        [ -z "$options" ] || compile mpi
    done
    compile threads
    refused "$1"
    grep -q local .failure || fail "the error about $1 does not offer 'local'"
}

stays_on_root ledger 'long ledger;' 'int x' 'ledger += x' 'shared(ledger)' i
stays_on_root ledger 'long ledger;' 'long *total' '++*total' 'shared(ledger)' '&ledger'
stays_on_root visits '_Atomic int visits;' 'int x' 'visits += x' '' i
stays_on_root visits 'struct site { _Atomic int visits; } site;' 'struct site *s' 's->visits++' '' '&site'

pack='size_t pack(const struct box *value, void *bytes, size_t room);'
unpack='void unpack(struct box *value, const void *bytes, size_t size);'

# codec ARGUMENTS FUNCTIONS
codec() {
    program "struct __attribute__((spar_codec($1))) box { void *contents; }; $2" '' 'struct box b' \
        'if (b.contents) return 1' '' '(struct box){0}'
}

codec '"pack, unpack"' "$pack $unpack"
compile mpi
codec '"pack, unpack, release"' "$pack $unpack void release(struct box *value);"
compile mpi

for arguments in '' 3 '""' '"pack"' '"pack unpack"' '"pack, unpack,"' '"pack, unpack, pack, unpack"'; do
    codec "$arguments" "$pack $unpack"
    refused 'spar_codec'
done
codec '"pack, absent"' "$pack"
refused absent
codec '"pack, variable"' "$pack int variable;"
refused variable
codec '"unpack, pack"' "$pack $unpack"
refused pack
codec '"narrow, unpack"' "$unpack size_t narrow(const struct box *value, void *bytes);"
refused narrow
codec '"pack, foreign"' "$pack void foreign(int *value, const void *bytes, size_t size);"
refused foreign
codec '"pack, unpack, by_value"' "$pack $unpack void by_value(struct box value);"
refused by_value

for declaration in 'int number' 'void function(void)' 'typedef int *pointer'; do
    echo "$declaration __attribute__((spar_codec(\"pack, unpack\")));" >case.c
    refused 'spar_codec'
done
