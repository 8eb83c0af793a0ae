/* Under SPAR_DEVICE=auto, whether loops run on the pool or on the device.  They share data, so all go together.

   They start on the pool, which times them.  Once they have taken long enough, the driver starts in the background.  Each
   run is then *rehearsed*, which has its kernels built, and still done on the pool.  When all are built, the loops move.  On
   the device each run earns what the pool would have taken, and all waiting for the device is spent; if that makes a loss,
   they move back.  The cache remembers how a command fared, and its next process starts the driver at once, or later.  */
#ifndef SPAR_LOOP_PLACEMENT_H
#define SPAR_LOOP_PLACEMENT_H

#include <spar/abi.h>
#include <stdbool.h>

enum place { ON_THE_POOL, REHEARSED, ON_THE_DEVICE };

/* The choice holds for the thread until it makes the next.  */
void choose_place(void);
void stay_on_pool(void);
enum place chosen_place(void);

/* Whether the choice may soon change.  */
bool awaits_device(void);

/* How long a run should wait for a kernel that is being built, in nanoseconds.  */
int64_t patience_for_build(void);

/* Of one run, in nanoseconds; 0 if it is not known.  */
double expected_on_pool(const struct spar_loop *loop, const void *context);

/* Only some runs of a brief loop are timed.  */
bool wants_pool_time(const struct spar_loop *loop);

/* SHARE is the part of the run that was done.  */
void note_pool_time(const struct spar_loop *loop, const void *context, double share, int64_t nanoseconds);
void note_device_run(const struct spar_loop *loop, const void *context, double share, int64_t start);
void note_rehearsal(const struct spar_kernel *kernel, bool is_built, size_t bytes);

/* For the thread that prepares the device: whether to start it at once.  */
bool recall_placement(void);
void remember_placement(void);

#endif
