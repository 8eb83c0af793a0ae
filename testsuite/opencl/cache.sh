#!/bin/sh
# Built kernels are kept on disk, whatever other processes or damage do to the folder.
# requires: opencl
. "$SRCDIR/testsuite/lib/script.sh"

parts=$SRCDIR/testsuite/opencl/parts
"$CC" -O2 -fplugin=spar.so -fspar-backend=gpu "$parts/updates.c" -o updates
"$CC" -shared -fPIC "$parts/faulty-driver.c" -o faulty.so -Wl,--no-as-needed -lOpenCL -ldl
export XDG_CACHE_HOME="$PWD/my cache" SPAR_DEVICE=gpu
folder=$XDG_CACHE_HOME/spar

# expect_builds COUNT WHEN
expect_builds() {
    expect_output 1503500 env LD_PRELOAD=./faulty.so SHOW_BUILDS=1 ./updates 2>messages
    [ "$(grep -c . messages)" = "$1" ] || fail "$2, not $1 builds but: $(cat messages)"
}

for writer in 1 2 3 4; do LD_PRELOAD=./faulty.so ./updates >"writer$writer" & done
wait
[ "$(cat writer? | uniq -c | xargs)" = '4 1503500' ] || fail "concurrent writers printed $(cat writer?)"
set -- "$folder"/*
[ $# = 1 ] || fail "the cache holds $*"
entry=$1
expect_builds 0 "after the first run"

size=$(wc -c <"$entry")
for offset in 0 9 20 100 $((size - 50)); do
    printf '\377\376' | dd of="$entry" bs=1 seek="$offset" conv=notrunc 2>/dev/null
    expect_builds 1 "with damage at byte $offset"
done
for length in 0 10 $((size / 2)); do
    truncate -s "$length" "$entry"
    expect_builds 1 "with $length bytes left"
done
expect_builds 0 "once it is repaired"

truncate -s 300M "$folder/kernel-old"
touch -d 2001-01-01 "$folder/kernel-old"
rm "$entry"
expect_builds 1 "with the entry gone"
[ "$(echo "$folder"/*)" = "$entry" ] || fail "the oldest entry of a full cache is still there"

chmod o+w "$folder"
expect_builds 1 "in a folder that others can write to"
rm -r "$folder"
touch "$folder"
expect_builds 1 "with a file in the folder's place"
