/* What a generated kernel and the OpenCL module assume of each other.

   The module builds a kernel once for each combination of these macros that it needs:
     SPAR_INEXACT_FLOAT  the device does not round float as the host does
     SPAR_MAY_OVERLAP    a buffer that is written may be passed twice
     SPAR_TILED          the grid takes several launches, so a tile may not start at 0
     SPAR_ROWS=n         each work-item runs n neighbouring iterations of dimension 1  */
#ifndef SPAR_ABI_KERNEL_H
#define SPAR_ABI_KERNEL_H

/* Bits of spar_kernel.needs.  */
enum {
    SPAR_NEEDS_ROWS =
        1 /* an iteration is so short that starting a work-item for it costs as much; it heeds SPAR_ROWS */
};

/* The most iterations of dimension D in one launch.  It keeps work-item numbers in 32 bits, and the groups along the
   slower dimensions within NVIDIA's 65535.  */
#define SPAR_TILE_LIMIT(d) ((d) == 0 ? 1u << 30 : 1u << 15)

#endif
