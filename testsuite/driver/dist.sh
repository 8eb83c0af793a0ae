#!/bin/sh
# The tarball holds every source file and nothing that was built, and configures in its own tree.
. "$SRCDIR/testsuite/lib/script.sh"

make -s -C "$SPAR_PREFIX" -o Makefile dist TARBALL="$PWD/spar.tar.gz"
tar -xzf spar.tar.gz
cd spar-[0-9]*

for folder in .ci contrib docs examples bench include plugin runtime testsuite; do
    diff -r -x '*~' -x __pycache__ "$SRCDIR/$folder" $folder
done
expect_output README.md readlink README
for built in Makefile config.status lib obj out; do
    [ ! -e $built ] || fail "the tarball holds $built"
done

find . ! -type d | sort >../unpacked
./configure CC="$CC"
make -n all >../commands
grep -q 'plugin/.*\.cc' ../commands || fail "make would not build the plugin"
make driver
make distclean
find . ! -type d | sort | diff ../unpacked -
