# shellcheck shell=sh
. "$SRCDIR/testsuite/lib/script.sh"
parts=$SRCDIR/testsuite/tools/parts

# build NAME BACKEND [FLAG]
build() { $CC -O2 -Wall -Werror -fplugin=spar.so -fspar-backend="$2" ${3:+"$3"} "$parts/$1.c" -o "$1"; }

# says PATTERN...: the file `said` has a line that matches each extended regular expression.
says() {
    for pattern; do grep -Eq -e "$pattern" said || fail "no line matches '$pattern' in: $(cat said)"; done
}

read_trace() { python3 "$parts/read-trace.py" "$1" >said; }
