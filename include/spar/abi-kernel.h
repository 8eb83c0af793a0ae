/* What a generated kernel and the OpenCL module assume of each other.

   The module builds a kernel once for each combination of these macros that it needs:
     SPAR_INEXACT_FLOAT  the device does not round float as the host does
     SPAR_SUBNORMALS     with that: it is only division and the square root that it rounds otherwise
     SPAR_MAY_OVERLAP    a buffer that is written may be passed twice
     SPAR_NO_OFFSETS     every pointer is at the start of its buffer
     SPAR_TILED          the grid takes several launches, so a tile may not start at 0
     SPAR_ROWS=n         each work-item runs n neighbouring iterations of dimension 1
     SPAR_SIZE=n         the side of an item's square with SPAR_NEEDS_SQUARES, or the members where a run chooses them

   A kernel's parameters start with `ulong start, uint size` for each dimension of its tile, the innermost level first.
   With SPAR_NEEDS_STRIDES or SPAR_NEEDS_STRETCHES there are no tiles, and a pair is the level's count and, for strides, its start.
   The loop's arguments follow.  A pointer takes three parameters: a buffer, a long offset into it, and the pointer's
   ulong value on the host.  For SPAR_FROM_STORAGE the last two are the distance between slices, and a slice's size.  */
#ifndef SPAR_ABI_KERNEL_H
#define SPAR_ABI_KERNEL_H

/* Bits of spar_kernel.needs.  */
enum {
    /* An iteration is so short that starting a work-item for it costs as much; it heeds SPAR_ROWS.  */
    SPAR_NEEDS_ROWS = 1,
    /* It runs on a grid of any size: each owner steps through the iterations by the grid's width.  */
    SPAR_NEEDS_STRIDES = 2,
    /* It runs on one dimension of any size: each work-item takes one stretch of the iterations, in order.  */
    SPAR_NEEDS_STRETCHES = 4,
    /* With SPAR_NEEDS_STRIDES: an iteration belongs to a work-group, whose items all lie along dimension 0.  */
    SPAR_NEEDS_MEMBERS = 8,
    /* It has floating-point values, and so needs a caller that rounds to nearest and traps nothing, as a device does.  */
    SPAR_NEEDS_DEFAULT_ROUNDING = 16,
    /* With that, unless under -ffast-math: a caller that flushes no subnormals, in a program that reads no flags.  */
    SPAR_NEEDS_EXACT_FLOATS = 32,
    /* A work-group has SPAR_TILE_ITEMS items along dimensions 0 and 1, and each takes SPAR_SIZE iterations along both.  */
    SPAR_NEEDS_SQUARES = 64
};

enum { SPAR_TILE_ITEMS = 16, SPAR_SMALL_SIDE = 4, SPAR_LARGE_SIDE = 8 };

/* The trips of a loop that each member of a work-group starts at once, before one member ends them all in order.  */
enum { SPAR_STRIP = 8 };

/* Any file that reads the floating-point flags defines this.  */
extern void *const spar_reads_float_flags __attribute__((weak));

/* The most iterations of dimension D in one launch.  It keeps work-item numbers in 32 bits, and the groups along the
   slower dimensions within NVIDIA's 65535.  */
#define SPAR_TILE_LIMIT(d) ((d) == 0 ? 1u << 30 : 1u << 15)

/* The most work-items in a group, without SPAR_NEEDS_MEMBERS.  */
#define SPAR_GROUP_ITEMS 256

#endif
