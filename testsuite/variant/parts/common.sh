# shellcheck shell=sh
. "$SRCDIR/testsuite/lib/script.sh"
parts=$SRCDIR/testsuite/variant/parts
[ -e "$SPAR_PREFIX/lib/libspar-platform.so" ] || unsupported "built without hwloc; install libhwloc-dev"
[ -e "$SPAR_PREFIX/lib/libspar-toml.so" ] || unsupported "built without toml++; install libtomlplusplus-dev"

# program ASSUMPTIONS...: builds ./pick, which prints the number of the variant that runs, or 0.
program() {
    number=0
    {
        printf '#include <stdio.h>\nint pick(void) { return 0; }\n'
        for assumptions; do
            number=$((number + 1))
            echo "__attribute__((spar_variant(pick, \"$assumptions\"))) int v$number(void) { return $number; }"
        done
        printf 'int main(void) { printf("%%d\\n", pick()); }\n'
    } >pick.c
    $CC -O2 -Wall -Werror -fchecking -fplugin=spar.so pick.c -o pick
}

# picks NUMBER TEXT: with that Platform.toml, in printf's notation.
picks() {
    printf '%b' "$2" >Platform.toml
    expect_output "$1" ./pick
}

# refuses PATTERN TEXT
refuses() {
    printf '%b' "$2" >Platform.toml
    expect_failure "^spar: $1" ./pick
    [ "$(wc -l <.failure)" = 1 ] || fail "more than one line for $2"
}

build_calls() { $CC -g -Wall -Werror -fchecking -fplugin=spar.so -pthread "$@" "$parts/calls.c" "$parts/other.c" -lm -o calls; }
