#!/bin/sh
# CPU quotas are read from cgroups v1 and v2, at any depth, and rounded up.
. "$SRCDIR/testsuite/ring/parts/common.sh"

compile quota -D_GNU_SOURCE -I"$SRCDIR/runtime" "$SRCDIR/runtime/core/cgroup.c"

# expect_quota CPUS LINES...: with these lines in the process's cgroup file.
expect_quota() {
    cpus=$1
    shift
    printf '%s\n' "$@" >groups
    expect_output "$cpus" ./quota groups mounts
}
v2() { mkdir -p "$1" && echo "$2" >"$1/cpu.max"; }
v1() { mkdir -p "$1" && echo "$2" >"$1/cpu.cfs_quota_us" && echo "$3" >"$1/cpu.cfs_period_us"; }

echo '100000 100000' >cpu.max # above every mount, so never read
v2 two/free 'max 100000'
v2 two/a '250000 100000'
v2 two/a/free 'max 100000'
v2 two/a/free/loose '800000 100000'
v2 two/a/tight:1 '1000 100000'
v2 two/odd '5 0'
v2 two/odd/empty ''
v1 'o ne' -1 100000
v1 'o ne/b' 100000 50000
v1 'o ne/b/c' -1 100000
v1 set/b 1 1
printf '%s\n' '1 0 8:1 / / rw - ext4 /dev/root rw' 'cut short - cgroup2' 'cut short - cgroup' '' \
    '2 1 0:2 / two rw shared:9 - cgroup2 cgroup2 rw' \
    '3 1 0:3 / set rw - cgroup cgroup rw,cpuset' \
    '4 1 0:4 / o\040ne rw - cgroup cgroup rw,cpu,cpuacct' >mounts
expect_quota none 0::/
expect_quota none 0::/free
expect_quota 3 0::/a
expect_quota 3 0::/a/free/loose
expect_quota 3 0::/a/missing
expect_quota 1 0::/a/tight:1
expect_quota none 0::/odd/empty
expect_quota none 0::/../two/a
expect_quota none 3:cpu,cpuacct:/ 2:cpuset:/b nonsense
expect_quota 2 3:cpu,cpuacct:/b/c 2:cpuset:/b 0::/a

# A container sees only its own part of the hierarchy.
echo '2 1 0:2 /pods/x two/a rw - cgroup2 cgroup2 rw' >mounts
expect_quota 3 0::/pods/x
expect_quota 1 0::/pods/x/tight:1
expect_quota none 0::/pods/xy
rm mounts
expect_quota none 0::/a
