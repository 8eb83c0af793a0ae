#include "core/address-space.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

static rlim_t limit_on(int resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : RLIM_INFINITY;
}

size_t address_space_limit(void) {
    rlim_t all = limit_on(RLIMIT_AS), data = limit_on(RLIMIT_DATA), least = all < data ? all : data;
    return least >= SIZE_MAX ? 0 : (size_t)least;
}

size_t address_space_usage(void) {
    int saved_errno = errno;
    char text[128] = "";
    size_t all = 0, data = 0;
    int file = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    if (file >= 0 && read(file, text, sizeof text - 1) > 0)
        sscanf(text, "%zu %*u %*u %*u %*u %zu", &all, &data);
    if (file >= 0)
        close(file);
    errno = saved_errno;
    return (limit_on(RLIMIT_DATA) < limit_on(RLIMIT_AS) ? data : all) * (size_t)getpagesize();
}
