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
refuses 'Platform.toml:1: tables are not used' '[cpu]\ncount = 1'
refuses 'Platform.toml:1: the closing " is missing' 'x_a = "b'
refuses 'Platform.toml:1: = must follow' 'cpu_count: 1'
refuses 'Platform.toml:1: the value is missing' 'cpu_count = # later'
refuses 'Platform.toml:1: more follows the value' 'cpu_count = 1,000'
refuses 'Platform.toml:1: .* straight quotes' 'x_a = \0342\0200\0234b\0342\0200\0235'
refuses 'Platform.toml:1: the file is UTF-16' '\0377\0376x\0000_\0000'
refuses 'Platform.toml:65: the limit is 64' "$(seq 65 | sed 's/.*/x_& = 1/')"

echo 'not read' >Platform.toml
: >empty.toml
expect_output 0 env SPAR_PLATFORM=empty.toml ./pick
expect_failure '^spar: SPAR_PLATFORM is "missing.toml", .*No such file' env SPAR_PLATFORM=missing.toml ./pick
expect_failure '^spar: SPAR_PLATFORM is ".", .*Is a directory' env SPAR_PLATFORM=. ./pick
expect_failure '^spar: /dev/zero is over the limit of 64 KiB' env SPAR_PLATFORM=/dev/zero ./pick

program 'acc_cudadriver=535' 'acc_cudatoolkit>=12.10' 'x_n<=-1'
picks 1 'acc_cudadriver = "535.104.05"\nacc_cudatoolkit = 12.9\nx_n = 0'
picks 2 'acc_cudatoolkit = "12.10"'
picks 3 'x_n = -2'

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
