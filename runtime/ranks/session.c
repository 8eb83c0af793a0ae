/* How a process comes to be the root or a server, and how that ends: under a launcher, or at the program's own
   calls. */
#include "ranks/session.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/fatal.h"
#include "core/settings.h"
#include "core/thread.h"
#include "core/wait.h"
#include "memory/remote.h"
#include "ranks/claim.h"
#include "ranks/cluster.h"
#include "ranks/dispatch.h"
#include "ranks/files.h"
#include "ranks/launcher-output.h"
#include "ranks/output.h"
#include "ranks/progress.h"
#include "ranks/remote-run.h"
#include "ranks/server.h"
#include "stream/exits.h"

/* A program that a rank starts inherits the launcher's variables, but is no rank. */
#define CHILD_MARK "SPAR_STARTED_BY_RANK"

#define NO_THREAD "the system refuses a thread, which MPI needs; raise the limit on processes"

/* How many nanoseconds _exit waits for each way to end the job. */
#define PATIENCE INT64_C(5000000000)

/* The most that glibc allows. */
enum { LARGEST_KEPT_BLOCK = 32 << 20 };

__attribute__((weak)) void __lsan_do_leak_check(void);

static atomic_bool is_launch_checked;
static _Atomic pid_t launched_root, serving_process;
static atomic_bool has_joined, is_attached;

static const char *launchers_rank(void) {
    const char *rank = setting_text("OMPI_COMM_WORLD_RANK"), *size = setting_text("OMPI_COMM_WORLD_SIZE");
    if (setting_text(CHILD_MARK) || (size && atoi(size) == 1))
        return NULL;
    if (!rank)
        rank = setting_text("PMIX_RANK");
    const char *others = setting_text("PMI_SIZE");
    if ((!rank && !(others && atoi(others) > 1)) || any_image_imports("MPI_Init"))
        return NULL;
    if (!rank)
        fatal("PMI_SIZE is set, so this is not OpenMPI's launcher; use its mpirun, or srun --mpi=pmix");
    return rank;
}

static void join_as_root(void) {
    cluster.transport->start();
    cluster_join(NULL, true);
}

static void part_as_root(void) {
    dismiss_ranks();
    cluster.transport->finish();
}

/* True just once, and only on the root of a job that a launcher started. */
static bool begins_ending(void) {
    pid_t self = getpid();
    if (launched_root != self || !atomic_compare_exchange_strong(&launched_root, &self, 0))
        return false;
    withdraw_ranks();
    return true;
}

/* A signal handler may end the process while its thread is in MPI or malloc, or holds a lock that the progress thread
   needs.  Then MPI cannot be finished, and a thread that is kept for this asks the launcher to end the job. */
static struct { event is_wanted, is_done; } last_resort;

static void run_last_resort(void *unused) {
    (void)unused;
    while (!event_is_set(&last_resort.is_wanted))
        event_wait(&last_resort.is_wanted, FOREVER);
    cluster.transport->end_job(EXIT_SUCCESS);
    event_set(&last_resort.is_done);
}

static void end_launch(int status, int64_t patience) {
    if (progress_thread_end(part_as_root, patience) || status != EXIT_SUCCESS)
        return; /* the launcher reports a failure anyway */
    event_set(&last_resort.is_wanted);
    for (int64_t start = now_nanoseconds();
         !event_is_set(&last_resort.is_done) && now_nanoseconds() - start < PATIENCE;)
        event_wait(&last_resort.is_done, PATIENCE);
}

static void end_launch_at_exit(int status, void *unused) {
    (void)unused;
    if (begins_ending())
        end_launch(status, FOREVER);
}

static void end_launch_at_quick_exit(void) {
    if (begins_ending())
        progress_thread_end(part_as_root, FOREVER);
}

/* Other threads may go on with their items meanwhile, and what they print must not show. */
static void discard_output(void) {
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nowhere >= 0)
        dup2(nowhere, STDOUT_FILENO);
}

void end_launch_now(int status) {
    if (running_stage() && exit_is_caught())
        exit_resume((struct exit_call){.function = BY_IMMEDIATE_EXIT, .status = status});
    if (getpid() == serving_process)
        release_output();
    if ((!ranks_have_effects() && status != EXIT_SUCCESS) || !begins_ending())
        return;
    discard_output();
    end_launch(status, PATIENCE);
}

/* Every item's buffers come and go here, and would otherwise be faulted in afresh each time.  Whatever main tells
   malloc is lost on this rank too. */
static void keep_freed_memory(void) {
    mallopt(M_MMAP_THRESHOLD, LARGEST_KEPT_BLOCK);
    mallopt(M_TRIM_THRESHOLD, 2 * LARGEST_KEPT_BLOCK);
}

/* The program's exit handlers and destructors are for the root alone. */
static _Noreturn void serve_and_end(void) {
    keep_freed_memory();
    serving_process = getpid();
    cluster.transport->start();
    cluster_join(NULL, false);
    setenv(CHILD_MARK, "1", true);
    bool is_idle = serve_root(false);
    if (is_idle)
        fflush(NULL);
    cluster.transport->finish();
    if (is_idle && __lsan_do_leak_check)
        __lsan_do_leak_check();
    _exit(EXIT_SUCCESS);
}

static void start_progress_thread(void (*first)(void)) {
    if (!progress_thread_start(first))
        fatal(NO_THREAD);
}

/* The progress thread starts MPI, so that it can finish it whichever thread exits, and so that MPI's own threads take
   no signals. */
void spar_main_begins(void) {
    if (atomic_exchange(&is_launch_checked, true))
        return;
    int saved_errno = errno;
    const char *rank = launchers_rank();
    if (rank) {
        has_joined = true;
        load_transport();
        if (atoi(rank) != 0)
            serve_and_end();
        buffer_like_launcher();
        start_progress_thread(join_as_root);
        if (!start_thread(run_last_resort, NULL))
            fatal(NO_THREAD);
        setenv(CHILD_MARK, "1", true);
        launched_root = getpid();
        if (on_exit(end_launch_at_exit, NULL) != 0 || at_quick_exit(end_launch_at_quick_exit) != 0)
            fatal("out of memory");
        offer_ranks();
    }
    errno = saved_errno;
}

int spar_stream_offload(const struct spar_offload *offload, void *context) {
    static atomic_bool has_looked;
    if (!is_launch_checked && !has_looked && !is_main_built_for_mpi() && !atomic_exchange(&has_looked, true) &&
        launchers_rank())
        fatal("%s: every rank is running main; build the file that holds main with -fspar-backend=mpi too",
              offload->stream->where);
    return run_with_ranks(offload, context);
}

static void join_given(void *communicator, bool is_root) {
    const char *name = is_root ? "spar_mpi_attach" : "spar_mpi_serve";
    if (!communicator)
        fatal("%s needs an MPI communicator", name);
    if (atomic_exchange(&has_joined, true))
        fatal("%s was called on a rank that is attached; call spar_mpi_detach first", name);
    load_transport();
    cluster_join(communicator, is_root);
}

void spar_mpi_serve(void *communicator) {
    int saved_errno = errno;
    join_given(communicator, false);
    serving_process = getpid();
    serve_root(true);
    cluster_leave();
    has_joined = false;
    errno = saved_errno;
}

void spar_mpi_detach(void) {
    if (!atomic_exchange(&is_attached, false))
        return;
    int saved_errno = errno;
    take_from_ranks(ALL_MEMORY, SPAR_HOST_WRITES);
    if (!withdraw_ranks())
        fatal("spar_mpi_detach or MPI_Finalize was called during a stream or a graph; call it after the loop, or after "
              "spar_graph_free");
    lock_progress();
    dismiss_ranks();
    cluster_leave();
    unlock_progress();
    has_joined = false;
    errno = saved_errno;
}

void spar_mpi_attach(void *communicator) {
    int saved_errno = errno;
    join_given(communicator, true);
    cluster.transport->before_finalize(spar_mpi_detach);
    if (cluster.self.any_thread_may_call)
        start_progress_thread(NULL);
    is_attached = true;
    offer_ranks();
    errno = saved_errno;
}
