/* Starts MPI itself on 4 ranks, at the thread level that the argument names, and shares its ranks with streams. */
#include "common.h"
#include <mpi.h>
#include <pthread.h>

static pthread_t main_thread;
static int level, rank, size;

/* Takes the place of the library's, for SPar's module too. */
int MPI_Isend(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm, MPI_Request *request) {
    observe_expect(level > MPI_THREAD_FUNNELED || pthread_equal(pthread_self(), main_thread),
                   "only the main thread calls MPI, as the thread level demands");
    return PMPI_Isend(buffer, count, type, to, tag, comm, request);
}

static int factor;

struct product {
    int value, rank;
};

SPAR_STAGE static struct product multiply(int x) {
    observe_sleep(2000);
    return (struct product){x * factor, observe_rank()};
}

/* `workers` has a bit for each rank that should get items. */
static void run_stream(int new_factor, int workers) {
    int sum = 0, seen = 0;
    factor = new_factor;
#pragma spar stream
    for (int i = 0; i < 300; i++) {
        struct product product = multiply(i);
        sum += product.value, seen |= 1 << product.rank;
    }
    observe_expect(sum == 44850 * new_factor, "stages see the attaching rank's globals");
    observe_expect(seen == workers, "the right ranks do the work");
}

static void share_ranks(MPI_Comm comm, int leader, int workers) {
    if (rank != leader) {
        spar_mpi_serve(comm);
        return;
    }
    spar_mpi_attach(comm);
    run_stream(10 + rank, workers);
    run_stream(20 + rank, workers);
    spar_mpi_detach();
}

static void start(const char *name) {
    static const char *const NAMES[] = {[MPI_THREAD_SINGLE] = "single",
                                        [MPI_THREAD_FUNNELED] = "funneled",
                                        [MPI_THREAD_SERIALIZED] = "serialized",
                                        [MPI_THREAD_MULTIPLE] = "multiple"};
    int wanted = MPI_THREAD_SINGLE;
    while (wanted < MPI_THREAD_MULTIPLE && strcmp(name, NAMES[wanted])) wanted++;
    main_thread = pthread_self();
    if (wanted == MPI_THREAD_SINGLE)
        MPI_Init(NULL, NULL);
    else
        MPI_Init_thread(NULL, NULL, wanted, &level);
    MPI_Query_thread(&level);
    observe_expect(level == wanted, "the program gets the thread level that it asked for");
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
}

int main(int argc, char **argv) {
    start(argv[argc - 1]);
    int received = -1, is_done;
    MPI_Request wildcard;
    MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &wildcard);

    run_stream(1 + rank, 1 << rank);
    share_ranks(MPI_COMM_WORLD, 0, 0xe);
    share_ranks(MPI_COMM_WORLD, 0, 0xe);
    share_ranks(MPI_COMM_WORLD, 2, 0xb);

    /* Two pairs, each numbered backwards, work at the same time. */
    MPI_Comm pair;
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, -rank, &pair);
    share_ranks(pair, rank % 2 ? 3 : 0, rank % 2 ? 0x2 : 0x4);
    MPI_Comm_free(&pair);
    run_stream(5 + rank, 1 << rank);

    MPI_Test(&wildcard, &is_done, MPI_STATUS_IGNORE);
    observe_expect(!is_done, "the program's wildcard receive gets none of SPar's messages");
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Send(&rank, 1, MPI_INT, (rank + 1) % size, 0, MPI_COMM_WORLD);
    MPI_Wait(&wildcard, MPI_STATUS_IGNORE);
    printf("%d from %d\n", rank, received);
    MPI_Finalize();
}
