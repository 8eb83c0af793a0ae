/* mpirun takes a rank that ends without MPI_Finalize to have failed, and these two run no exit handler. */
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "interpose/hooks.h"

void _exit(int status) {
    spar_hooks.end_launch_now(status);
    for (;;)
        syscall(SYS_exit_group, status);
}

void _Exit(int status) {
    _exit(status);
}
