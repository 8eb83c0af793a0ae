#!/bin/sh
# A program gets the interposers that its annotations and back end need and no others, however it is linked.
# requires: unsanitized pkg-config
. "$SRCDIR/testsuite/lib/script.sh"
parts=$SRCDIR/testsuite/driver/parts
export SPAR_DEVICE=host

spar() { $CC -fplugin=spar.so -O1 -fPIC -ffunction-sections "$@"; }
work() { spar -c "$parts/work.c" "$@"; }
spar -c "$parts/interposed.c" -o main.o
work -o plain.o
work -DSTREAM -o stream.o
work -DLOOP -o pool.o
work -DLOOP -fspar-backend=gpu -o device.o
work -DSTREAM -fspar-backend=mpi -o ranks.o
work -DVARIANT='"cpu_count>=1"' -o processors.o
work -DVARIANT='"acc_count>=1"' -o accelerators.o

# gets OUTPUT FLAG...: links the program so, and runs it.
gets() {
    output=$1
    shift
    spar main.o "$@" -ldl -o app
    expect_output "$output" ./app
}
needs_nothing() { if readelf -d "$1" | grep 'NEEDED.*spar'; then fail "$1 depends on SPar"; fi; }

gets 30 pool.o
printf 'cpu_count = 1\nacc_count = 0\n' >Platform.toml
gets 30 processors.o
gets '30 rand' accelerators.o

for linker in bfd gold lld; do
    $CC -fuse-ld=$linker -Wl,--version >/dev/null 2>&1 || continue
    for flags in -Wl,--no-as-needed "-Wl,--gc-sections,--as-needed $(pkg-config --libs spar)"; do
        eval "set -- -fuse-ld=$linker $flags"
        gets 30 plain.o "$@"
        needs_nothing app
        spar -shared plain.o "$@" -o libwork.so
        needs_nothing libwork.so
        for case in 'stream:30 errx' 'device:30 rand' 'ranks:30 errx malloc'; do
            object=${case%:*}.o
            rm -f work.a && ar rc work.a "$object"
            gets "${case#*:}" work.a "$@"
            spar -shared -Wl,-z,defs "$object" "$@" -o libwork.so
            gets "${case#*:}" -L. -lwork -Wl,-rpath,"$PWD" "$@"
        done
        gets '30 rand malloc' plain.o -Wl,-u,spar_needs_driver,-u,spar_needs_heap "$@"
    done
    [ $linker != lld ] || continue # it cannot read GCC's objects for -flto
    gets '30 errx malloc' -flto -fuse-ld=$linker -DSTREAM -fspar-backend=mpi "$parts/work.c"
    gets 30 -flto -fuse-ld=$linker "$parts/work.c"
    needs_nothing app
done

# A caller asks for the version that a function has in libc, and passes over a definition with another.
functions() { readelf -W --dyn-syms "$@" | awk '/ I?FUNC / && !/ UND / && $NF !~ /^(spar_|_init|_fini)/ { print $NF }' | sort -u; }
functions "$($CC -print-file-name=libc.so.6)" >libc.list
functions "$SPAR_PREFIX"/lib/libspar-libc-*.so.2 >ours.list
grep -q '^aligned_alloc@@' ours.list || fail "aligned_alloc is not interposed"
expect_output '' comm -13 libc.list ours.list
expect_output '' functions "$SPAR_PREFIX/lib/libspar.so.2"
