#!/bin/sh
# A stream in a library that comes through dlopen, and so after libc, still puts other libraries' exits in item order.
. "$SRCDIR/testsuite/lib/script.sh"
parts=$SRCDIR/testsuite/driver/parts

cat >foreign.c <<'END'
#include <err.h>
#include <error.h>
#include <stdlib.h>
void (*handler)(int) = exit;
void by_exit(int status) { exit(status); }
void by_pointer(int status) { handler(status); }
void by_errx(int status) { errx(status, "failed"); }
void by_error(int status) { error(status, 0, "failed"); }
END
$CC -fplugin=spar.so -O2 -fPIC -shared "$parts/count.c" -o libcount.so

leaves_in_order() {
    status=0
    ./host "$@" >printed || status=$?
    [ "$status $(cat printed)" = '3 010123' ] || fail "$flags $*: status $status, after $(cat printed)"
}
for flags in -Wl,-z,lazy '-fno-plt -Wl,-z,relro,-z,now'; do
    # shellcheck disable=SC2086 # a list of flags
    $CC $flags -fPIC -shared foreign.c -o libforeign.so && $CC $flags "$parts/host.c" -ldl -o host
    leaves_in_order
    for way in by_exit by_pointer by_errx by_error; do leaves_in_order $way; done
done

# Here the address of exit, for every library, is that of the program's own PLT entry.
flags=-no-pie
$CC -fno-pie -no-pie "$parts/host.c" -ldl -o host
leaves_in_order
leaves_in_order by_pointer
