#!/bin/sh
# The builds of the bzip2 example agree with each other and with bzip2, and refuse bad input without losing anything.
# requires: bzip2 python3
# shellcheck source=testsuite/examples/common.inc
. "$SRCDIR/testsuite/examples/common.inc"
need_header bzlib.h
build bin/bzip2-plain bin/bzip2-threads
python3 "$SRCDIR/testsuite/examples/make-bzip2-inputs.py"
export SPAR_WORKERS=3

head -c 200000 single-stream >two-whole-blocks
for file in empty two-whole-blocks single-stream longer-than-a-piece; do
    bin/bzip2-plain -1 -c "$file" >plain.out
    bin/bzip2-threads -1 <"$file" >threads.out
    cmp plain.out threads.out
    bzip2 -d <threads.out >restored
    cmp restored "$file"
done

if has_mpi; then
    build bin/bzip2-mpi
    on_ranks 3 env SPAR_SEND=all bin/bzip2-mpi -1 -c longer-than-a-piece >mpi.out
    cmp plain.out mpi.out
    on_ranks 3 env SPAR_SEND=all bin/bzip2-mpi -dc mpi.out >restored
    cmp restored longer-than-a-piece
    refuses 'is corrupt' on_ranks 3 env SPAR_SEND=all bin/bzip2-mpi -d bad/corrupt.bz2
    absent bad/corrupt
fi

for program in bin/bzip2-plain bin/bzip2-threads; do
    for file in *.bz2; do
        $program -dc "$file" >restored 2>"$file.err"
        cmp restored "${file%.bz2}"
    done
    [ "$(grep -l . ./*.bz2.err)" = ./garbage.bz2.err ] || fail "$program warned of the wrong files"
    grep -q 'trailing garbage' garbage.bz2.err

    cp single-stream 'my text'
    chmod 600 'my text'
    $program 'my text'
    [ "$(stat -c %a 'my text.bz2')" = 600 ] || fail "$program made a private file public"
    refuses 'my text.bz2 already exists' $program 'my text'
    refuses 'my text already exists' $program -d 'my text.bz2'
    cmp 'my text' single-stream
    rm 'my text'
    $program -d 'my text.bz2'
    cmp 'my text' single-stream
    rm 'my text.bz2'

    refuses 'is truncated' $program -d bad/truncated.bz2
    refuses 'is corrupt' $program -d bad/corrupt.bz2
    refuses 'is not a bzip2 file' $program -d bad/text.bz2
    refuses 'is empty' $program -d bad/empty.bz2
    for file in truncated corrupt text empty; do
        absent bad/$file
    done
    refuses 'cannot open missing: No such file' $program missing
    refuses 'cannot read bad: Is a directory' $program bad
    absent missing.bz2
    absent bad.bz2
    refuses 'is not named like FILE.bz2' $program -d single-stream
    refuses 'No space left' sh -c "$program -1 -c single-stream >/dev/full"
    refuses 'see --help' $program --fast-please
    $program --help | grep -q '^Usage:'
done
