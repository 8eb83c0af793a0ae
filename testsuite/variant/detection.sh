#!/bin/sh
# spar-info agrees with lscpu and reads back unchanged; modules load only when they are needed.
# requires: opencl lscpu
. "$SRCDIR/testsuite/variant/parts/common.sh"
export LC_ALL=C

spar-info >detected.toml
SPAR_PLATFORM=detected.toml spar-info | diff detected.toml -
grep -q '^#   .*(cpu; driver' detected.toml || fail "the OpenCL device is not listed"
value() { sed -n "s/^$1 = //p" "${2:-detected.toml}" | tr -d '"'; }
same() { [ "$2" = "$3" ] || fail "$1 is $2, not $3"; }

same cpu_isa "$(value cpu_isa)" "$(uname -m)"
for cache in L1d L2 L3; do
    size=$(lscpu --bytes --caches=NAME,ONE-SIZE | awk -v name=$cache '$1 == name { print $2 }')
    [ -z "$size" ] || same $cache "$(value "cpu_${cache%d}_size" | numfmt --from=iec)" "$size"
done
same mem_size "$(($(value mem_size | numfmt --from=iec) >> 30))" "$(awk '/^MemTotal/ { print int($2 / 1048576) }' /proc/meminfo)"
if [ "$(uname -m)" = x86_64 ]; then
    same cpu_model "$(value cpu_model)" "$(lscpu | sed -n 's/^ *Model name: *//p')"
    lscpu | grep -qw "$(value cpu_simd | sed 's/\./_/; s/avx512/avx512vl/; s/avx10/avx512vl/')" || fail "cpu_simd is too high"
    if lscpu | grep -qw avx512vl; then value cpu_simd | grep -Eq 'avx512|avx10' || fail "cpu_simd is too low"; fi
fi
if [ "$(($(value cpu_count) * $(value cpu_threads_count)))" = "$(lscpu -p | grep -vc '^#')" ]; then
    same cpu_count "$(value cpu_count)" "$(lscpu -p=SOCKET | grep -v '^#' | sort -u | wc -l)"
    same cores "$(($(value cpu_count) * $(value cpu_core_count)))" "$(lscpu -p=CORE | grep -v '^#' | sort -u | wc -l)"
fi
taskset -c "$(sed -n 's/^Cpus_allowed_list:[^0-9]*\([0-9]*\).*/\1/p' /proc/self/status)" spar-info >one.toml
same 'the counts on one CPU' "$(value 'cpu_.*count' one.toml | xargs)" '1 1 1'

printf 'acc_model = "MI300X"\nx_note = %s\n' "'a \"b\\'" >Platform.toml
spar-info >overridden.toml
same 'the accelerator' "$(value 'acc_\(architecture\|manufacturer\|backend\)' overridden.toml | xargs)" 'cdna3 amd hip'
SPAR_PLATFORM=overridden.toml spar-info | diff overridden.toml -
spar-info --detected | diff detected.toml -
expect_failure "unknown argument '--all'" spar-info --all
rm Platform.toml

# loads MODULES
loads() {
    same 'what is loaded' "$(LD_DEBUG=files ./pick 2>&1 | sed -n 's/.*calling init: .*libspar-\([a-z]*\)\.so/\1/p' | xargs)" "$1"
}
program 'x_a=1'
loads ''
program 'cpu_count>=1' 'acc_count>=1, cpu_count>=99999'
loads platform
program 'acc_count>=1'
loads opencl
echo 'acc_count = 0' >Platform.toml
loads toml
printf '[board]\nname = "other"\n' >Platform.toml
loads opencl
