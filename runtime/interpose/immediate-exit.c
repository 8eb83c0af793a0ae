/* mpirun takes a rank that ends without MPI_Finalize to have failed, and these two run no exit handler. */
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "interpose/hooks.h"

void _exit(int status) {
    if (status == 0)
        spar_hooks.end_launch();
    for (;;)
        syscall(SYS_exit_group, status);
}

void _Exit(int status) {
    _exit(status);
}
