/* The other ranks get the root's umask; see ranks/surroundings.h. */
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "interpose/hooks.h"

mode_t umask(mode_t mask) {
    spar_hooks.note_umask(mask);
    return (mode_t)syscall(SYS_umask, mask);
}

__attribute__((constructor)) static void load(void) {
    umask(umask(S_IRWXG | S_IRWXO));
}
