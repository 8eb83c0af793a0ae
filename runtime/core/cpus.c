#include "core/cpus.h"

#include <sched.h>

#include "core/cgroup.h"

static unsigned allowed_cpus(void) {
    cpu_set_t allowed[8];
    if (sched_getaffinity(0, sizeof allowed, allowed) != 0)
        return 1;
    return (unsigned)CPU_COUNT_S(sizeof allowed, allowed);
}

unsigned usable_cpus(void) {
    unsigned allowed = allowed_cpus(), quota = cgroup_cpu_quota("/proc/self/cgroup", "/proc/self/mountinfo");
    return allowed < quota ? allowed : quota;
}
