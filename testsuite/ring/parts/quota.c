/* usage: quota GROUPS-FILE MOUNTS-FILE */
#include <limits.h>
#include <stdio.h>

#include "core/cgroup.h"

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    unsigned cpus = cgroup_cpu_quota(argv[1], argv[2]);
    if (cpus == UINT_MAX)
        puts("none");
    else
        printf("%u\n", cpus);
}
