#!/bin/sh
# Real programs without annotations, zlib's examples, compile to the same code and data with and without the plugin.
. "$SRCDIR/testsuite/lib/script.sh"

examples=/usr/share/doc/zlib1g-dev/examples
[ -f $examples/zpipe.c ] || unsupported "needs zlib's examples (install zlib1g-dev)"
cp $examples/*.[ch] /usr/include/zlib.h /usr/include/zconf.h .
rm -f infcover.c # it needs zlib's private headers

# The debug information would record the plugin's flags.
# shellcheck disable=SC2086 # lists of flags
for source in *.c; do
    for flags in -O0 '-O2 -g -gno-record-gcc-switches'; do
        $CC -w -I. $flags -c "$source" -o without.o
        for backend in threads gpu; do
            $CC -w -I. $flags -c "$source" -fplugin=spar.so -fspar-backend=$backend -o with.o
            same_but_summaries without.o with.o || fail "$source differs with $flags for $backend"
        done
    done
done
expect_output '' find . -name '*.cl'
