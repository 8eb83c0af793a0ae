/* Residency: how generated code lets a marked loop's data stay on the device.  Included by spar/abi.h.

   Each thread has its own table of host ranges with copies on the device.  From spar_loop_start with `may_keep` on, the
   thread announces each access to memory that a marked loop may have used.  It empties the table, by
   spar_host_access_all(SPAR_HOST_WRITES), before it synchronises with another thread or runs code that does not announce.

   An announced range may be far larger than what is touched, and need not be mapped.  No call here changes errno.  */
#ifndef SPAR_ABI_HOST_H
#define SPAR_ABI_HOST_H

#include <stdint.h>

struct spar_loop;

/* As spar_loop_run, which is this with `may_keep` 0 and leaves the table empty.  Otherwise the kernel may still be
   running on return, and only the context is up to date.  */
void spar_loop_start(const struct spar_loop *loop, void *context, int may_keep);

enum spar_host_use {
    SPAR_HOST_READS,   /* the host gets the current bytes; the device's copy stays good */
    SPAR_HOST_WRITES,  /* the same, but it may change any of them, so the device's copy is stale */
    SPAR_HOST_DISCARDS /* their life ends: nothing comes back, and no queued copy uses them afterwards */
};

/* The bytes from `begin` up to `end`.  */
void spar_host_access(uintptr_t begin, uintptr_t end, int use);
void spar_host_access_all(int use);

/* The host reads the string at `text`, which may be null.  */
void spar_host_reads_string(const char *text);

/* `block`, which is null or from malloc, is about to be freed.  */
void spar_host_frees(void *block);

/* Waits for this thread's kernels, so that a clock that is read next includes them.  Moves no data.  */
void spar_host_waits(void);

/* A caller that announces says so just before it calls a function that others may call too.  That function asks on
   entry, which clears the flag, and empties the table before it returns if the answer is 0.  */
void spar_caller_announces(void);
int spar_take_announcement(void);

#endif
