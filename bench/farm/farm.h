/* An ordered, demand-driven farm in plain MPI.  Rank 0, the master, reads tasks and writes results. */
#ifndef FARM_H
#define FARM_H

#include <stdbool.h>
#include <stddef.h>

/* The first arguments of every farm.  Between messages the master polls without pause, computes tasks itself, or
   polls with sleeps.  IN_FLIGHT is the most tasks that one worker holds. */
#define FARM_USAGE "spins|works|sleeps IN_FLIGHT"

struct message {
    void *bytes; /* from malloc; sent from where they lie */
    size_t size;
    bool failed; /* results only */
};

struct job {
    /* On the master.  Returns false at the end of the input. */
    bool (*read)(struct message *task);
    /* On any rank.  If it frees the task's bytes, it sets them to null. */
    struct message (*work)(struct message *task);
    /* On the master, in the order of reading.  Frees both. */
    void (*write)(struct message task, struct message result);
};

struct farm {
    int rank, ranks, in_flight;
    enum { MASTER_SPINS, MASTER_WORKS, MASTER_SLEEPS } master;
};

/* Starts MPI, and removes the farm's arguments from the command line. */
struct farm start_farm(int *argc, char ***argv);

/* Every rank calls this, once.  Ends MPI. */
void run_farm(const struct farm *farm, const struct job *job);

#endif
