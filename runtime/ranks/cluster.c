#include "ranks/cluster.h"

#include <dlfcn.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/cgroup.h"
#include "core/fatal.h"
#include "core/modules.h"
#include "core/settings.h"
#include "core/sizes.h"
#include "marshal/allocator.h"
#include "marshal/images.h"
#include "ranks/files.h"
#include "ranks/output.h"
#include "ranks/tally.h"

#define MODULE_FILE "libspar-mpi.so"

struct cpu_mask {
    cpu_set_t sets[8];
};

struct cluster cluster;

static void fail(const char *call, const char *cause) {
    fatal("%s failed: %s", call, cause);
}

void load_transport(void) {
    if (cluster.transport)
        return;
    void *library = open_module(MODULE_FILE, RTLD_NOW | RTLD_GLOBAL);
    const struct spar_transport *found = library ? dlsym(library, SPAR_TRANSPORT_SYMBOL) : NULL;
    if (!found || found->version != SPAR_ABI_VERSION)
        fatal("cannot load " MODULE_FILE " (%s); install OpenMPI, then SPar again",
              found ? "it belongs to another version of SPar" : dlerror());
    found->prepare(fail);
    cluster.transport = found;
}

void *cluster_gather(bool on_host, const void *own, size_t bytes) {
    void *all = calloc((size_t)(on_host ? cluster.self.host_size : cluster.self.size), bytes);
    if (!all)
        fatal("out of memory");
    cluster.transport->gather(on_host, own, all, bytes);
    return all;
}

static unsigned share_of(unsigned whole, unsigned sharers, unsigned place) {
    return (unsigned)larger(whole / sharers + (place < whole % sharers), 1);
}

/* Ranks whose affinities overlap divide their CPUs, and all on the host divide its quota.  Returns whether the launcher
   has bound them to fewer CPUs than the host allows. */
static bool divide_cpus(void) {
    struct cpu_mask own = {0}, all = {0}, both;
    sched_getaffinity(0, sizeof own, own.sets);
    struct cpu_mask *masks = cluster_gather(true, &own, sizeof own);
    unsigned sharers = 1, place = 0, size = (unsigned)cluster.self.host_size, rank = (unsigned)cluster.self.host_rank;
    for (unsigned i = 0; i < size; i++) {
        CPU_OR_S(sizeof all, all.sets, all.sets, masks[i].sets);
        CPU_AND_S(sizeof both, both.sets, own.sets, masks[i].sets);
        if (i == rank)
            place = sharers - 1;
        sharers += i != rank && CPU_COUNT_S(sizeof both, both.sets);
    }
    free(masks);
    unsigned quota = cgroup_cpu_quota("/proc/self/cgroup", "/proc/self/mountinfo");
    share_cpus((unsigned)smaller(share_of((unsigned)CPU_COUNT_S(sizeof own, own.sets), sharers, place),
                                 share_of(quota, size, rank)));
    if (!setting_text("OMPI_MCA_orte_bound_at_launch") && !setting_text("PRTE_LAUNCHED"))
        return false;
    if (sched_getaffinity(getppid(), sizeof both, both.sets) != 0)
        return false;
    return (size_t)CPU_COUNT_S(sizeof all, all.sets) < smaller((size_t)CPU_COUNT_S(sizeof both, both.sets), quota);
}

/* System libraries may differ between hosts.  What lies in those is copied, as the heap is. */
static void agree_on_images(const identity_list *own) {
    uint64_t count = own->count;
    cluster.transport->broadcast(&count, sizeof count);
    uint64_t *root_images = calloc(count, sizeof *root_images);
    bool *has = calloc(count, sizeof *has);
    if (!root_images || !has)
        fatal("out of memory");
    if (cluster.self.rank == 0)
        memcpy(root_images, own->items, count * sizeof *root_images);
    cluster.transport->broadcast(root_images, count * sizeof *root_images);
    for (size_t i = 0; i < count; i++)
        LIST_EACH (identity, own)
            has[i] |= *identity == root_images[i];
    bool *all_have = cluster_gather(false, has, count * sizeof *has);
    for (size_t i = 0; i < count * (size_t)cluster.self.size; i++)
        if (!all_have[i])
            root_images[i % count] = 0;
    images_agree(root_images, count);
    free(all_have);
    free(has);
    free(root_images);
}

/* The root speaks for all, and the others wait to be ended. */
static void check_members(void) {
    const struct member *members = cluster.members;
    for (int rank = 0; rank < cluster.self.size; rank++) {
        bool differs = members[rank].program != members[0].program;
        if (!differs && members[rank].is_root == (rank == 0))
            continue;
        if (cluster.self.rank != 0)
            sleep(2);
        if (differs)
            fatal("rank %d runs a different program from rank %d; start the same build on every host",
                  members[rank].label, members[0].label);
        fatal("%s of the communicator called spar_mpi_attach; one must, and the others call spar_mpi_serve",
              rank ? "more than one rank" : "no rank");
    }
}

static void warn_of_binding(void) {
    for (int rank = 0; rank < cluster.self.size; rank++) {
        if (!cluster.members[rank].leaves_cpus_idle)
            continue;
        notice("mpirun has bound rank %d to some CPUs and leaves others idle; add --bind-to none to use them all",
               cluster.members[rank].label);
        return;
    }
}

void cluster_join(void *communicator, bool is_root) {
    if (!is_root)
        observe_for_root();
    if (!watch_allocator(true))
        fatal("this program's malloc comes before SPar's, which must see it under MPI; link the program with "
              "-fplugin=spar.so -Wl,-u,spar_needs_heap -lspar, ahead of any allocator of its own");
    if (!cluster.transport->join(communicator, is_root, &cluster.self))
        fatal("MPI is not running; call spar_mpi_%s between MPI_Init and MPI_Finalize", is_root ? "attach" : "serve");
    identity_list identities = {0};
    images_list(&identities);
    bool leaves_cpus_idle = divide_cpus();
    struct member own = {.label = cluster.self.label,
                         .workers = default_workers(),
                         .is_root = is_root,
                         .leaves_cpus_idle = leaves_cpus_idle,
                         .program = identify_files(identities.items[0])};
    cluster.members = cluster_gather(false, &own, sizeof own);
    check_members();
    agree_on_images(&identities);
    free(identities.items);
    if (is_root && !communicator)
        warn_of_binding();
    note_first_stderr();
    share_observation_settings();
    cluster.generation++;
}

void cluster_leave(void) {
    cluster.transport->leave();
    free(cluster.members);
    cluster.members = NULL;
    share_cpus(0);
}
