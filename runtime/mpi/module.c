/* ranks/transport.h on OpenMPI, whose handles are pointers. */
#include <dlfcn.h>
#include <mpi.h>
#include <stdint.h>
#include <time.h>

#include "ranks/transport.h"

#ifndef OPEN_MPI
#error "SPar's MPI module needs OpenMPI"
#endif

enum { NAP_NANOSECONDS = 200000 };

static MPI_Comm ranks, host;
static void (*report)(const char *call, const char *cause);
static void (*finalize_hook)(void);

static void check(int status, const char *call) {
    if (status == MPI_SUCCESS)
        return;
    char text[MPI_MAX_ERROR_STRING];
    int length;
    report(call, MPI_Error_string(status, text, &length) == MPI_SUCCESS ? text : "unknown error");
}

#define CALL(function, ...) check(function(__VA_ARGS__), #function)

static void prepare(void (*fail)(const char *call, const char *cause)) {
    report = fail;
}

static void start(void) {
    int level;
    CALL(MPI_Init_thread, NULL, NULL, MPI_THREAD_SERIALIZED, &level);
    if (level < MPI_THREAD_SERIALIZED)
        report("MPI_Init_thread", "this MPI has no threads; install one that has");
}

static void finish(void) {
    check(MPI_Finalize(), "MPI_Finalize");
}

/* MPI_Abort would also print that the program has failed.  PMIx is loaded already, unless OpenMPI has its own copy. */
static void end_job(int status) {
    void *library = dlopen("libpmix.so.2", RTLD_LAZY | RTLD_NOLOAD);
    int (*abort_job)(int, const char *, void *, size_t) = library ? dlsym(library, "PMIx_Abort") : NULL;
    if (!abort_job || abort_job(status, "", NULL, 0) != 0)
        MPI_Abort(MPI_COMM_WORLD, status);
}

/* A blocking collective spins, and the ranks that serve may come long before the one that attaches. */
static void await_all(MPI_Comm communicator) {
    MPI_Request request;
    int is_done;
    CALL(MPI_Ibarrier, communicator, &request);
    for (;;) {
        CALL(MPI_Test, &request, &is_done, MPI_STATUS_IGNORE);
        if (is_done)
            return;
        nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
    }
}

static bool join(void *communicator, bool is_root, struct spar_membership *result) {
    int has_begun, has_ended, level;
    CALL(MPI_Initialized, &has_begun);
    CALL(MPI_Finalized, &has_ended);
    if (!has_begun || has_ended)
        return false;
    MPI_Comm given = communicator ? communicator : MPI_COMM_WORLD;
    if (communicator)
        await_all(given);
    CALL(MPI_Comm_rank, given, &result->label);
    CALL(MPI_Comm_split, given, 0, !is_root, &ranks);
    CALL(MPI_Comm_set_errhandler, ranks, MPI_ERRORS_RETURN);
    CALL(MPI_Comm_rank, ranks, &result->rank);
    CALL(MPI_Comm_size, ranks, &result->size);
    CALL(MPI_Comm_split_type, ranks, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    CALL(MPI_Comm_rank, host, &result->host_rank);
    CALL(MPI_Comm_size, host, &result->host_size);
    CALL(MPI_Query_thread, &level);
    /* Below the highest level, the program's own calls could overlap with a helper's. */
    result->any_thread_may_call = !communicator || level == MPI_THREAD_MULTIPLE;
    return true;
}

static void leave(void) {
    CALL(MPI_Comm_free, &host);
    CALL(MPI_Comm_free, &ranks);
}

static int run_hook(MPI_Comm self, int key, void *value, void *state) {
    (void)self;
    (void)key;
    (void)value;
    (void)state;
    finalize_hook();
    return MPI_SUCCESS;
}

/* MPI_Finalize begins by deleting the attributes of MPI_COMM_SELF. */
static void before_finalize(void (*hook)(void)) {
    if (finalize_hook)
        return;
    int key;
    finalize_hook = hook;
    CALL(MPI_Comm_create_keyval, MPI_COMM_NULL_COPY_FN, run_hook, &key, NULL);
    CALL(MPI_Comm_set_attr, MPI_COMM_SELF, key, NULL);
    CALL(MPI_Comm_free_keyval, &key);
}

static void gather(bool on_host, const void *own, void *all, size_t bytes) {
    CALL(MPI_Allgather, own, (int)bytes, MPI_BYTE, all, (int)bytes, MPI_BYTE, on_host ? host : ranks);
}

static void broadcast(void *buffer, size_t bytes) {
    CALL(MPI_Bcast, buffer, (int)bytes, MPI_BYTE, 0, ranks);
}

static size_t unit_of(int kind) {
    return kind == TAG_PAYLOAD || kind == TAG_BLOCK ? 1 : sizeof(uint64_t);
}
static MPI_Datatype type_of(int kind) {
    return unit_of(kind) == 1 ? MPI_BYTE : MPI_UINT64_T;
}

static void *send_message(int rank, enum transport_tag kind, const void *buffer, size_t bytes) {
    MPI_Request request;
    CALL(MPI_Isend, buffer, (int)(bytes / unit_of(kind)), type_of(kind), rank, kind, ranks, &request);
    return request;
}

static void *receive_message(int rank, enum transport_tag kind, void *buffer, size_t bytes) {
    MPI_Request request;
    int source = rank == ANY_RANK ? MPI_ANY_SOURCE : rank;
    CALL(MPI_Irecv, buffer, (int)(bytes / unit_of(kind)), type_of(kind), source, kind, ranks, &request);
    return request;
}

static size_t bytes_of(const MPI_Status *status) {
    int count;
    CALL(MPI_Get_count, status, type_of(status->MPI_TAG), &count);
    return count == MPI_UNDEFINED ? 0 : (size_t)count * unit_of(status->MPI_TAG);
}

static bool test(void *transfer, struct spar_arrival *arrival) {
    MPI_Request request = transfer;
    MPI_Status status;
    int is_done, class = MPI_SUCCESS, code = MPI_Test(&request, &is_done, &status);
    if (code != MPI_SUCCESS)
        MPI_Error_class(code, &class);
    if (class == MPI_ERR_TRUNCATE && arrival) {
        *arrival = (struct spar_arrival){.rank = status.MPI_SOURCE, .bytes = SIZE_MAX};
        return true;
    }
    check(code, "MPI_Test");
    if (is_done && arrival)
        *arrival = (struct spar_arrival){.rank = status.MPI_SOURCE, .bytes = bytes_of(&status)};
    return is_done;
}

static void cancel(void *transfer) {
    MPI_Request request = transfer;
    CALL(MPI_Cancel, &request);
    CALL(MPI_Wait, &request, MPI_STATUS_IGNORE);
}

const struct spar_transport spar_transport = {.version = SPAR_ABI_VERSION,
                                              .prepare = prepare,
                                              .start = start,
                                              .finish = finish,
                                              .end_job = end_job,
                                              .join = join,
                                              .leave = leave,
                                              .before_finalize = before_finalize,
                                              .gather = gather,
                                              .broadcast = broadcast,
                                              .send = send_message,
                                              .receive = receive_message,
                                              .cancel = cancel,
                                              .test = test};
