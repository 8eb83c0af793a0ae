#!/bin/sh
# Each kind of check that a test can ask for does fail when it should.
. "$SRCDIR/testsuite/lib/script.sh"

mkdir -p source/testsuite/sample prefix
for part in lib config features.exp; do cp -R "$SRCDIR/testsuite/$part" source/testsuite; done
ln -s "$SPAR_PREFIX/share" "$SPAR_PREFIX/lib" "$SPAR_PREFIX/include" prefix

# sample NAME DIRECTIVES BODY: writes a test whose directives are on line 2, and whose main is on line 3.
sample() {
    printf '#include <stdio.h>\n/* %s */\nint main(void) { %s }\n' "$2" "$3" >"source/testsuite/sample/$1.c"
}
suite() { env SRCDIR="$PWD/source" SPAR_PREFIX="$PWD/prefix" JOBS=2 "$SRCDIR/testsuite/run" "$@" >summary; }

sample pass-error '{ dg-error "undeclared" .+1 } { dg-message "only once" "" { target *-*-* } 3 }' 'return x;'
sample pass-run '{ dg-do run } { dg-output "^hi" } { dg-exit-status 3 }' 'puts("hi"); return 3;'
suite 'pass-*' || fail "good tests failed: $(cat summary)"
expect_output '2 passed, 0 failed' tail -n 1 summary

sample fail-excess '' 'return x;'
sample fail-warning '{ dg-options "-Wall" }' 'int unused;'
sample fail-line '{ dg-error "undeclared" }' 'return x;'
sample fail-missing '{ dg-error "undeclared" .+1 }' ''
sample fail-directive '{ dg-eror "undeclared" }' ''
sample fail-status '{ dg-do run }' 'return 1;'
sample fail-output '{ dg-do run } { dg-output "^hi" }' 'puts("oh hi");'
sample fail-time '{ dg-do run } { dg-timeout 1 }' 'for (;;) getchar();'
sample fail-scan '{ dg-final { scan-cl-not "anything" } }' ''
sample fail-crashes '{ dg-spar-compare serial }' '__builtin_trap();'
sample fail-compare '{ dg-spar-compare serial }' '
#ifdef _SPAR
puts("only with the plugin");
#endif
'
sample fail-fix-missing '{ dg-error "undeclared" .+1 } { dg-spar-fixes private(x) }' 'return x;'
sample fail-fix-refused '{ dg-error "undeclared" .+1 } { dg-spar-rewrite {return x} {return y} }' 'return x;'
sample fail-fix-wrong '{ dg-error "assertion" .+1 } { dg-spar-rewrite {!PLUGIN, "");} {1, ""); puts("other");} }' \
    '_Static_assert(!PLUGIN, "");'
sed -i '1i #ifdef _SPAR\n#define PLUGIN 1\n#else\n#define PLUGIN 0\n#endif' source/testsuite/sample/fail-fix-wrong.c
echo 'exit 1' >source/testsuite/sample/fail-script.sh
if suite 'fail-*'; then fail "bad tests passed"; fi
expect_output '0 passed, 16 failed' tail -n 1 summary
grep -q 'fail-compare.c serial -O2: output line 1' summary || fail "the back ends were not compared"
grep -q 'fail-fix-wrong.c: with the fixes of round 0: output line 1' summary || fail "a fix was not run"

sample skipped '{ dg-require no-such-program }' ''
(CI=false && export CI && suite skipped.c pass-run.c) || fail "UNSUPPORTED failed outside CI"
if (CI=true && export CI && suite skipped.c pass-run.c); then fail "UNSUPPORTED passed in CI"; fi
if suite no-such-test; then fail "running no test passed"; fi
