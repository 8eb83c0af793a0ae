/* How generated code keeps the host's memory right while data stays on a device or on other ranks.  Included by spar/abi.h.

   After spar_loop_start, a thread tells libspar before it touches memory that a kernel may have touched, and calls
   spar_host_access_all before it runs any code that does not.  None of these changes errno.  Those with a result
   return whether the thread still has data on the device; once it has none, it need not call until its next loop.  */
#ifndef SPAR_ABI_HOST_H
#define SPAR_ABI_HOST_H

#include <stddef.h>
#include <stdint.h>

enum spar_host_use {
    SPAR_HOST_READS,
    SPAR_HOST_WRITES,  /* it may read and write any of the bytes */
    SPAR_HOST_DISCARDS /* it overwrites every byte unread, or their lifetime ends */
};

int spar_host_access(uintptr_t address, size_t size, int use);
int spar_host_access_all(int use);

/* Up to the string's end.  */
int spar_host_reads_string(uintptr_t string);

/* A whole block from malloc, or null.  */
int spar_host_access_block(uintptr_t block, int use);

/* Before memset, and memcpy or memmove.  They return the size that is left for the host: 0 if the device does the work.  */
size_t spar_host_fills(uintptr_t target, size_t size, int byte);
size_t spar_host_copies(uintptr_t target, size_t size, uintptr_t source);

enum { SPAR_SMALLEST_BULK = 256 }; /* that it may do */

/* A function of another file, by the key of its summary.  */
struct spar_host_callee {
    uint64_t key, argument_count;
    void *state; /* a null pointer, for the runtime's own use */
};

enum { SPAR_NO_POINTER = 1 }; /* stands for an argument of another type */

int spar_host_calls(struct spar_host_callee *called, const uintptr_t *arguments);

/* The source line that the thread's next calls are for, as SPAR_STATS names it.  */
void spar_host_is_at(const char *place);

/* Says that only guarded code will touch a new block from malloc, so spar_host_access_all may leave it on other ranks.  */
void spar_host_guards_block(uintptr_t block);

/* A FILE that the host reads from, with SPAR_HOST_READS, or else writes to.  Null stands for the standard ones.  */
int spar_host_uses_stream(uintptr_t stream, int use);

/* Waits for the thread's kernels, so that a clock that is read next includes them.  */
int spar_host_waits(void);

#endif
