/* SPAR_CHECK=1: what lets libspar follow the accesses of a marked loop or a stream.

   The functions that the loop reaches have twins, which do the same work and call the hooks below.  Only a checked run,
   which goes in order on one thread, calls twins. */
#ifndef SPAR_ABI_CHECK_H
#define SPAR_ABI_CHECK_H

#include <stddef.h>
#include <stdint.h>

struct spar_twin {
    void (*function)(void), (*twin)(void);
};

struct spar_twins {
    const struct spar_twin *pairs; /* for the loop's own functions, and for those that it may call through a pointer */
    size_t pair_count;
    const char *sites; /* a line for each site of the file: what is accessed, a tab, and file:line */
    size_t site_count;
    size_t synchronizes;  /* a call of spar_check_synchronize may release something */
    size_t follows_reads; /* otherwise the dependence test answers for them */
    size_t has_shared;    /* the loop has a `shared` clause */
    void **state;         /* a null pointer, for the runtime's own use */
};

/* A hook's `site` is twice the number of a line in `sites`, plus this bit if the memory is older than the run. */
#define SPAR_SITE_IS_STEADY 1

enum spar_store {
    SPAR_STORE_DIFFERS = 1, /* it changes what is there */
    SPAR_STORE_UPDATES = 2  /* it stands for the load in `x += v` too */
};

/* An address may be a number with its top bit set, which stands for a variable that no pointer can reach. */
void spar_check_read(uintptr_t address, size_t size, unsigned site);
void spar_check_write(uintptr_t address, size_t size, unsigned site, unsigned how);

/* The same for one size, and faster. */
typedef void spar_read_hook(uintptr_t address, unsigned site);
typedef void spar_write_hook(uintptr_t address, unsigned site, unsigned how);
spar_read_hook spar_check_read_1, spar_check_read_2, spar_check_read_4, spar_check_read_8;
spar_write_hook spar_check_write_1, spar_check_write_2, spar_check_write_4, spar_check_write_8;

/* What a library call or the copy of a struct does.  A string has at most `size` bytes.  Before a write comes
   spar_check_will_write, which saves the old bytes if they may be needed; all `size` exist if `is_whole`. */
void spar_check_read_string(const char *string, size_t size, unsigned site);
void spar_check_will_write(const void *address, size_t size, int is_whole);
void spar_check_written(const void *address, size_t size, unsigned site);
void spar_check_written_string(const char *string, size_t size, unsigned site);

/* A block of malloc's, which may be null; and other memory that begins a new life. */
void spar_check_allocated(void *block);
void spar_check_will_free(void *block, unsigned site);
void spar_check_forget(void *address, size_t size);

enum spar_synchronization {
    SPAR_ACQUIRES = 1,     /* a lock or an atomic, at `object` */
    SPAR_RELEASES = 2,     /* likewise */
    SPAR_TAKES_MEMORY = 4, /* a call may hand out memory that an earlier iteration had */
    SPAR_GIVES_MEMORY = 8, /* or take it back */
    SPAR_MAY_LOCK = 16     /* a call that is not followed may take or release a lock */
};

void spar_check_synchronize(const void *object, unsigned how);

/* The next iteration of a marked loop begins. */
void spar_check_iteration(void);

/* The twin of a function.  Without one, it returns the function, and synchronises as `how` says. */
void (*spar_check_callee(void (*function)(void), unsigned how))(void);

#endif
