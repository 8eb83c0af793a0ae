#!/bin/sh
# A platform file means the same however it was saved, and each mistake has its line and its fix.
. "$SRCDIR/testsuite/variant/parts/common.sh"
export LC_ALL=C

program 'cpu_core_count=1000, mem_size>=1.5G, acc_architecture>=ampere, acc_backend=opencl, acc_cudacc=9.0, x_link=Fast'
picks 1 'cpu_core_count = 1000\nmem_size = "2G"\nacc_model = "h100"\nacc_cudacc = 90\nx_link = "fast"\n'
picks 1 "\0357\0273\0277# ours\r\n\r\n CPU_Core_Count=1_000 # many\r\n'mem_size'\t= '1536 MiB'\r\n\"acc_model\" = 'H-100'\r\nacc_cudacc = 9.0\r\nX_LINK = FAST"
picks 1 'cpu_core_count = +1000\rmem_size = 2147483648\racc_architecture = "Hopper"\racc_model = "H200"\racc_cudacc = "90"\rx_link = "fast"\r'
picks 0 'cpu_core_count = 1000\nmem_size = "1535M"\nacc_model = "h100"\nacc_cudacc = 90\nx_link = "fast"\n'
picks 0 ''

refuses "Platform.toml:2: unknown name 'cpu_core_cuont'; did you mean 'cpu_core_count'" '\r\ncpu_core_cuont = 2'
refuses "Platform.toml:1: unknown word 'hoper' .* did you mean 'hopper'" 'acc_architecture = "hoper"'
refuses "Platform.toml:1: 'cpu_count' takes a whole number" 'cpu_count = -1'
refuses "Platform.toml:1: 'mem_size' takes a size" 'mem_size = "99999999999999999999G"'
refuses "Platform.toml:3: 'cpu_count' is also set on line 1" 'cpu_count = 1\n\nCPU_COUNT = 1'
refuses "Platform.toml:2: 'amd' contradicts line 1" 'acc_model = "h100"\nacc_manufacturer = "amd"'
refuses 'Platform.toml:1: tables are not used' 'x_a.b = 1'
refuses "Platform.toml:2: .*'cpu_count'; write each name once" 'cpu_count = 1\ncpu_count = 1'
refuses "Platform.toml:1: 'x_a' takes one text or number" 'x_a = [1, 2]'
refuses "Platform.toml:1: 'x_a' is beyond the limits" 'x_a = 1e20'
refuses "Platform.toml:1: the value of 'x_a' has a line break" 'x_a = "b\\nc"'
refuses 'Platform.toml:1: the limit is 200 dots' "x_a$(seq 20000 | sed 's/.*/.a/' | tr -d '\n') = 1"
for line in 'x_a = "b' 'cpu_count: 1' 'cpu_count = # later' 'cpu_count = 1,000' 'x_a = \0342\0200\0234b\0342\0200\0235'; do
    refuses 'Platform.toml:2: .*name = value, with text in straight quotes' "cpu_simd = avx2\n$line"
done
refuses 'Platform.toml:1: the file is UTF-16' '\0377\0376x\0000_\0000'
refuses 'Platform.toml:65: the limit is 64' "$(seq 65 | sed 's/.*/x_& = 1/')"

# ignores TEXT MESSAGES: another tool's file, and how many lines are said of it.
ignores() {
    picks 0 "$1" 2>said
    [ "$(wc -l <said)" = "$2" ] || fail "of $1: $(cat said)"
}
fitting='cpu_core_count = 1000\nmem_size = "2G"\nacc_model = "h100"\nacc_cudacc = 90\nx_link = "fast"\n'
ignores '[board]\nname = "rpi4"\npins = [\n  1, 2,\n]\n' 0
ignores 'not TOML at all \0001' 0
ignores "$(seq 20000 | sed 's/.*/key& = 1/')" 0
ignores 'cpu_arch = "arm"' 1
ignores "[board]\n$fitting" 1
ignores "${fitting}vendor = 1" 1
grep -q "another tool's.* Platform.toml:6: unknown name 'vendor'" said || fail "the doubtful file's mistake is not named"
expect_failure "^spar: Platform.toml:6: unknown name 'vendor'" env SPAR_PLATFORM=Platform.toml ./pick
rm Platform.toml && mkdir Platform.toml
expect_output 0 ./pick
rmdir Platform.toml

echo 'cpu_count = "not read"' >Platform.toml
: >empty.toml
expect_output 0 env SPAR_PLATFORM=empty.toml ./pick
expect_failure '^spar: SPAR_PLATFORM is "missing.toml", .*No such file' env SPAR_PLATFORM=missing.toml ./pick
expect_failure '^spar: SPAR_PLATFORM is ".", .*Is a directory' env SPAR_PLATFORM=. ./pick
expect_failure '^spar: /dev/zero is over the limit of 64 KiB' env SPAR_PLATFORM=/dev/zero ./pick

program 'acc_cudadriver=535' 'acc_cudatoolkit>=12.10' 'x_n<=-1'
picks 1 'acc_cudadriver = "535.104.05"\nacc_cudatoolkit = 12.9\nx_n = 0'
picks 2 'acc_cudatoolkit = "12.10"'
picks 3 'x_n = -2'

program 'x_n=1000' 'x_n=0.0015' 'x_t=caf\303\251' 'x_t=true'
for number in 1e3 +1_0.0E+2 0x3_E8 0o1750 0b1111101000; do picks 1 "x_n = $number"; done
picks 2 'x_n = 15e-4'
picks 3 'x_t = "caf\\u00e9"'
picks 3 'x_t = """\ncaf\\\n  \0303\0251"""'
picks 4 'x_u = """a"""\nx_t = true'

program 'x_a>=1, x_b>=1' 'x_c=1' 'x_a>=1' 'x_a>=5' 'x_d=1'
printf 'x_a = 1\nx_b = 1\nx_c = 1\n' >Platform.toml
SPAR_STATS=1 ./pick 2>said
cat >expected <<'END'
spar: variants of pick at pick.c:2: v1 won
spar:   v2 lost: it fits, but is no stricter than v3, which is declared later
spar:   v3 lost: it fits, but v1 is stricter
spar:   v4 lost: it assumes x_a>=5, but that is 1 (Platform.toml:1)
spar:   v5 lost: it assumes x_d=1, but that is not known
END
diff expected said
