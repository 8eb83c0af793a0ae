#include "core/cpus.h"

#include <sched.h>

unsigned usable_cpus(void) {
    cpu_set_t allowed[8];
    if (sched_getaffinity(0, sizeof allowed, allowed) != 0) return 1;
    return (unsigned)CPU_COUNT_S(sizeof allowed, allowed);
}
