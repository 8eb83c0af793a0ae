/* Lets a test prove that work overlapped, or that it did not.  observe.c is built without the plugin, so the plugin's
   checks see none of its state.  Every function may be called from any thread. */
#ifndef OBSERVE_H
#define OBSERVE_H

#ifdef __cplusplus
extern "C" {
#endif

/* A slot counts the calls that are inside it at once. */
enum { OBSERVE_SLOTS = 16 };

/* Stays inside the slot for this long. */
void observe_busy(int slot, int microseconds);

/* Stays inside the slot until its peak is at least `count`, which proves overlap however loaded the machine is.  Ends
   the program with status 99 after 10 seconds.  Does not wait unless observe_parallel(). */
void observe_meet(int slot, int count);

/* The most calls that have been inside the slot at once. */
int observe_peak(int slot);

/* False in the plain build and on the serial back end. */
int observe_parallel(void);

/* If observe_parallel() and not `holds`, prints `claim` and ends the program with status 99. */
void observe_expect(int holds, const char *claim);

/* This process's place in mpirun's job: rank 0 of 1 without a launcher. */
int observe_rank(void);
int observe_rank_count(void);

/* Expects not to be on rank 0, if there are other ranks. */
void observe_remote(void);

void observe_sleep(int microseconds);
double observe_wall_seconds(void);
double observe_cpu_seconds(void); /* of all threads */
long observe_peak_rss_mb(void);
int observe_thread_count(void);

#ifdef __cplusplus
}
#endif

#endif
