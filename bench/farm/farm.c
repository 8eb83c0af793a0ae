/* A result is also its worker's request for another task.  The master never blocks on one worker, and feeds the
   workers before it does anything else.  A message's tag names its item's slot in the reorder window. */
#define _POSIX_C_SOURCE 200809L
#include "farm.h"

#include <mpi.h>
#include <string.h>
#include <time.h>

#include "count.h"

enum {
    MASTER = 0,
    SLACK = 8, /* slots for each rank, beyond its tasks in flight, so that one slow item stalls nobody */
    NAP_NANOSECONDS = 100000,
    STOP_TAG = 32767, /* the largest that MPI promises */
};

struct slot {
    struct message task, result;
    int worker;
    bool done;
};

struct master {
    const struct farm *farm;
    const struct job *job;
    int window;
    struct slot *slots;            /* item i is at i % window */
    MPI_Request *sends, *receives; /* for each slot */
    int *finished;                 /* room for MPI_Testsome's answer */
    int *held;                     /* tasks at each rank */
    int receiving;
    long written, dealt, read; /* counts of items */
    bool input_ended;
};

static int tag_of(int slot, bool failed) { return 2 * slot + failed; }
static int slot_of(int tag) { return tag / 2; }
static int window_of(const struct farm *farm) { return farm->ranks * (farm->in_flight + SLACK); }

static void *checked(void *memory) {
    if (!memory) errx(EXIT_FAILURE, "out of memory");
    return memory;
}

static MPI_Request *new_requests(int count) {
    MPI_Request *requests = checked(malloc(count * sizeof(MPI_Request)));
    for (int i = 0; i < count; i++) requests[i] = MPI_REQUEST_NULL;
    return requests;
}

static void start_send(struct message message, int rank, int slot, MPI_Request *request) {
    if (message.size > INT_MAX) errx(EXIT_FAILURE, "an item is too large for one message");
    MPI_Isend(message.bytes, message.size, MPI_BYTE, rank, tag_of(slot, message.failed), MPI_COMM_WORLD, request);
}

static struct message room_for(const MPI_Status *status) {
    int size;
    MPI_Get_count(status, MPI_BYTE, &size);
    return (struct message){checked(malloc(size ? size : 1)), size, status->MPI_TAG % 2};
}

static void run_worker(const struct farm *farm, const struct job *job) {
    MPI_Request *sends = new_requests(farm->in_flight);
    void **sent = checked(calloc(farm->in_flight, sizeof *sent));
    for (int turn = 0;; turn = (turn + 1) % farm->in_flight) {
        MPI_Message match;
        MPI_Status status;
        MPI_Mprobe(MASTER, MPI_ANY_TAG, MPI_COMM_WORLD, &match, &status);
        struct message task = room_for(&status);
        MPI_Mrecv(task.bytes, task.size, MPI_BYTE, &match, MPI_STATUS_IGNORE);
        if (status.MPI_TAG == STOP_TAG) {
            free(task.bytes);
            break;
        }
        MPI_Wait(&sends[turn], MPI_STATUS_IGNORE);
        free(sent[turn]);
        struct message result = job->work(&task);
        start_send(result, MASTER, slot_of(status.MPI_TAG), &sends[turn]);
        sent[turn] = result.bytes;
        free(task.bytes);
    }
    MPI_Waitall(farm->in_flight, sends, MPI_STATUSES_IGNORE);
    for (int i = 0; i < farm->in_flight; i++) free(sent[i]);
    free(sent);
    free(sends);
}

/* Each of the master's steps returns whether it did anything. */

static bool start_receive(struct master *master) {
    int arrived;
    MPI_Message match;
    MPI_Status status;
    /* A probe that fails moves messages along, so the next may succeed. */
    MPI_Improbe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &arrived, &match, &status);
    if (!arrived) MPI_Improbe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &arrived, &match, &status);
    if (!arrived) return false;
    int index = slot_of(status.MPI_TAG);
    struct slot *slot = &master->slots[index];
    slot->result = room_for(&status);
    MPI_Imrecv(slot->result.bytes, slot->result.size, MPI_BYTE, &match, &master->receives[index]);
    master->receiving++;
    return true;
}

static bool finish_receives(struct master *master) {
    if (master->receiving == 0) return false;
    int count;
    MPI_Testsome(master->window, master->receives, &count, master->finished, MPI_STATUSES_IGNORE);
    for (int i = 0; i < count; i++) {
        struct slot *slot = &master->slots[master->finished[i]];
        slot->done = true;
        master->held[slot->worker]--;
    }
    master->receiving -= count;
    return count > 0;
}

/* Keeps a task ready for each rank. */
static bool read_ahead(struct master *master) {
    if (master->input_ended || master->read - master->written == master->window) return false;
    if (master->read - master->dealt == master->farm->ranks) return false;
    struct slot *slot = &master->slots[master->read % master->window];
    *slot = (struct slot){0};
    if (master->job->read(&slot->task))
        master->read++;
    else
        master->input_ended = true;
    return true;
}

static int least_busy_worker(const struct master *master) {
    int best = 1;
    for (int rank = 2; rank < master->farm->ranks; rank++)
        if (master->held[rank] < master->held[best]) best = rank;
    return best;
}

static bool deal(struct master *master) {
    if (master->farm->ranks == 1) return false;
    int worker = least_busy_worker(master), held = master->held[worker];
    if (held == master->farm->in_flight) return false;
    if (master->dealt == master->read) return read_ahead(master);
    /* The last tasks go to whoever runs dry first, unless the master may be too busy to notice. */
    if (master->input_ended && held > 0 && master->farm->master != MASTER_WORKS) return false;
    int index = master->dealt++ % master->window;
    master->slots[index].worker = worker;
    master->held[worker]++;
    start_send(master->slots[index].task, worker, index, &master->sends[index]);
    return true;
}

static bool write_next(struct master *master) {
    int index = master->written % master->window;
    struct slot *slot = &master->slots[index];
    if (master->written == master->dealt || !slot->done) return false;
    MPI_Wait(&master->sends[index], MPI_STATUS_IGNORE);
    master->job->write(slot->task, slot->result);
    master->written++;
    return true;
}

static bool work_here(struct master *master) {
    if (master->farm->master != MASTER_WORKS || master->dealt == master->read) return false;
    struct slot *slot = &master->slots[master->dealt++ % master->window];
    slot->result = master->job->work(&slot->task);
    slot->done = true;
    return true;
}

static void run_master(const struct farm *farm, const struct job *job) {
    int window = window_of(farm);
    struct master master = {.farm = farm,
                            .job = job,
                            .window = window,
                            .slots = checked(calloc(window, sizeof(struct slot))),
                            .sends = new_requests(window),
                            .receives = new_requests(window),
                            .finished = checked(calloc(window, sizeof(int))),
                            .held = checked(calloc(farm->ranks, sizeof(int)))};
    while (!master.input_ended || master.written < master.read) {
        bool busy = deal(&master) || finish_receives(&master) || start_receive(&master) || write_next(&master) ||
                    read_ahead(&master) || work_here(&master);
        if (!busy && farm->master == MASTER_SLEEPS) nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
    }
    for (int rank = 1; rank < farm->ranks; rank++) MPI_Send(NULL, 0, MPI_BYTE, rank, STOP_TAG, MPI_COMM_WORLD);
    free(master.slots);
    free(master.sends);
    free(master.receives);
    free(master.finished);
    free(master.held);
}

static int parse_master(const char *word) {
    if (strcmp(word, "spins") == 0) return MASTER_SPINS;
    if (strcmp(word, "works") == 0) return MASTER_WORKS;
    if (strcmp(word, "sleeps") == 0) return MASTER_SLEEPS;
    errx(EXIT_FAILURE, "the first arguments must be " FARM_USAGE);
}

struct farm start_farm(int *argc, char ***argv) {
    char **words = *argv;
    struct farm farm = {.master = parse_master(*argc > 2 ? words[1] : "")};
    farm.in_flight = parse_count(words[2]);
    words[2] = words[0];
    *argv += 2;
    *argc -= 2;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &farm.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &farm.ranks);
    if (farm.ranks == 1) farm.master = MASTER_WORKS;
    if (farm.in_flight > slot_of(STOP_TAG) / farm.ranks - SLACK) errx(EXIT_FAILURE, "too many items in flight");
    return farm;
}

void run_farm(const struct farm *farm, const struct job *job) {
    if (farm->rank == MASTER)
        run_master(farm, job);
    else
        run_worker(farm, job);
    MPI_Finalize();
}
