#!/bin/sh
# The dumps that docs/architecture.md quotes are what its program gives.
. "$SRCDIR/testsuite/lib/script.sh"
page=docs/architecture.md

code_block $page '/* smooth.c */' >smooth.c
$CC -O2 -fplugin=spar.so -fspar-backend=gpu -fdump-ipa-all -c smooth.c
cat ./*.spar ./*.spar_kernels >dumps
for heading in 'marked loop in smooth, line 7' 'stream in main, line 13' 'iteration in smooth, line 7'; do
    code_block $page ";; Plan of the $heading" >quoted
    if grep -vxFf dumps quoted >missing; then fail "$page is out of date; the dumps lack: $(cat missing)"; fi
done
