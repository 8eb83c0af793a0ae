#!/bin/sh
# Code that is past the budget gets a coarser summary, which still finds its race and still lets a safe stream through.
. "$SRCDIR/testsuite/lib/script.sh"
cp "$SRCDIR/testsuite/link/parts/labels/main.c" .

# tangle N: so many mutually recursive functions, over as many struct types that all point to one another.
tangle() {
    last=$(($1 - 1))
    echo '#include <stdlib.h>'
    echo 'static int visits;'
    for i in $(seq 0 $last); do
        echo "struct t$i { int n; $(seq -f 'struct t%g' 0 $last | sed 's/.*t\([0-9]*\)$/& *p\1;/' | tr '\n' ' ') };"
    done
    for i in $(seq 0 $last); do echo "static struct t$i *f$i(struct t0 *c, struct t$i *x);"; done
    for i in $(seq 0 $last); do
        next=$(((i + 1) % $1)) other=$((i / 2))
        echo "static struct t$i *f$i(struct t0 *c, struct t$i *x) {
            if (c->n-- <= 0) return x;
            if (!x) x = calloc(1, sizeof *x);
            x->p$next = f$next(c, x->p$next);
            c->p$other = f$other(c, x->p$other);
            x->p$other = c->p$other;
            $([ "$i" != $last ] || echo 'COUNT;')
            return x; }"
    done
    echo 'int label_length(int id) { struct t0 c = {id % 7}; return f0(&c, NULL) != NULL; }'
}

for size in 6 60; do
    tangle $size >tangle.c
    cat tangle.c main.c >whole.c
    $CC -I"$SPAR_PREFIX/include" -DCOUNT= whole.c -o plain
    ./plain >expected
    for sources in whole.c 'main.c tangle.c'; do
        # shellcheck disable=SC2086 # a list of files
        set -- $CC -fplugin=spar.so $sources -o app
        "$@" -DCOUNT=
        ./app >actual 2>notices
        cmp actual expected
        [ ! -s notices ] || fail "the program says $(cat notices)"
        expect_failure 'error: .*visits' "$@" -DCOUNT=visits++
    done
done
