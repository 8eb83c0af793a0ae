#!/bin/sh
# Lists the functions that libc and libm export and that the libc table does not class.  One is a failure, unless it is
# newer than the table or no header declares it.
. "$SRCDIR/testsuite/lib/script.sh"

newest_minor=36 # of the glibc 2 that the table was filled from

for library in libc.so.6 libm.so.6; do
    path=$($CC -print-file-name=$library)
    [ -f "$path" ] || unsupported "the C library is not glibc"
    nm -D --defined-only "$path"
done | sed -n 's/^[0-9a-f]* [TWi] \(.*\)@@GLIBC_2\.\([0-9]*\).*/\1 \2/p' | sort -u >exports
[ "$(wc -l <exports)" -gt 2000 ] || fail "nm shows too few exports"

# The report names each function that is known only by its prototype. A stream cannot hold the few that jump.
echo "not_in_libc 0" >>exports
{
    echo '# 1 "exports.h" 3'
    sed 's/\(.*\) .*/int \1();/' exports
    echo '# 1 "calls.c"'
    echo '__attribute__((spar_stage)) static int same(int x) { return x; }'
    echo 'void call_all(int which, int (*result)[2]) {'
    echo '#pragma spar stream'
    echo 'for (int i = 0; i < 2; i++) { switch (which) {'
    awk '$1 !~ /setjmp|longjmp|fork|getcontext|(thread|thrd)_exit|unwind_next/ { print "case " NR ": " $1 "(); break;" }' exports
    echo '} (*result)[i] = same(i); } }'
} >calls.c
LC_ALL=C $CC -fplugin=spar.so -fchecking -fno-builtin -fspar-report -w -S calls.c 2>report || fail "$(cat report)"
sed -n "s/.*'\\(.*\\)' has no body here.*/\\1/p" report | sort -u >unclassed
grep -qx not_in_libc unclassed || fail "the report does not name an unknown function"

echo "not classed:"
cat unclassed
missing=$(awk -v newest=$newest_minor '
    NR == FNR { minor[$1] = $2; next }
    $1 != "not_in_libc" && minor[$1] <= newest && $1 !~ /^_/' exports unclassed)
grep '^_' unclassed | while read -r name; do
    minor=$(awk -v name="$name" '$1 == name { print $2 }' exports)
    [ "$minor" -gt $newest_minor ] || echo "$name"
done >reserved
declared=$(cat /usr/include/*.h /usr/include/*/bits/*.h 2>/dev/null | grep -owFf reserved | sort -u)
[ -z "$missing$declared" ] || fail "plugin/effects/calls/libc.def lacks: $(echo "$missing $declared" | xargs)"
