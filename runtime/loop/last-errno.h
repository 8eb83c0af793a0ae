/* errno after a marked loop is what the last iteration to set it left there.  Each chunk of iterations starts with a blank
   errno, and the last chunk that ends with another has the answer.  */
#ifndef SPAR_LOOP_LAST_ERRNO_H
#define SPAR_LOOP_LAST_ERRNO_H

#include <limits.h>
#include <spar/abi.h>
#include <stdbool.h>

enum { ERRNO_NOT_SET = INT_MIN };

/* Whether the loop may set errno, and the program may look.  */
bool is_errno_watched(const struct spar_loop *loop);

/* Whether a kernel would lose it.  One line on stderr says so, once.  */
bool errno_needs_host(const struct spar_loop *loop);

/* Around a chunk of a loop that has an `errno_use`.  The second returns the value that was set, or ERRNO_NOT_SET.  */
void begin_chunk_errno(const struct spar_loop *loop);
int end_chunk_errno(const struct spar_loop *loop);

/* The runtime's own calls change errno, so each thread keeps a run's value apart until the run is over.  */
void keep_loop_errno(int value);
int take_loop_errno(int if_not_set);

#endif
