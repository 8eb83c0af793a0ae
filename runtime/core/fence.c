#include "core/fence.h"

#include <errno.h>
#include <linux/membarrier.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool membarrier(int command) {
    int saved_errno = errno;
    bool succeeded = syscall(SYS_membarrier, command, 0, 0) == 0;
    errno = saved_errno;
    return succeeded;
}

/* This takes milliseconds once the process has a second thread. */
__attribute__((constructor)) static void register_for_fences(void) {
    membarrier(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED);
}

bool fence_all_threads(void) {
    return membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED);
}
