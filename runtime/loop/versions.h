/* Descriptors from objects that an earlier release compiled.  */
#ifndef SPAR_LOOP_VERSIONS_H
#define SPAR_LOOP_VERSIONS_H

#include <spar/abi.h>

struct upgraded_loop {
    struct spar_loop loop;
    struct spar_kernel kernel;
};

/* LOOP itself, or its equal in today's version, which lies in ROOM.  Ends the program if it is newer than libspar.  */
const struct spar_loop *upgrade_loop(const struct spar_loop *loop, struct upgraded_loop *room);

#endif
