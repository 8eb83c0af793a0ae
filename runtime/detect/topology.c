#include <hwloc.h>
#include <string.h>

#include "core/sizes.h"
#include "detect/detect.h"

static void take_size(spar_fact_taker *take, enum name name, unsigned long long bytes) {
    int unit = 0;
    for (; bytes && bytes % 1024 == 0 && unit < 3; unit++)
        bytes /= 1024;
    if (bytes)
        take(name, "%llu%s", bytes, (const char *[]){"", "K", "M", "G"}[unit]);
}

static size_t count_within(hwloc_topology_t topology, hwloc_const_cpuset_t allowed, hwloc_obj_type_t type) {
    size_t count = 0;
    for (hwloc_obj_t each = NULL; (each = hwloc_get_next_obj_covering_cpuset_by_type(topology, allowed, type, each));)
        count++;
    return count;
}

/* A quota, or other ranks, may leave fewer CPUs than the mask has. */
static void take_counts(hwloc_topology_t topology, hwloc_const_cpuset_t allowed, size_t cpus, spar_fact_taker *take) {
    size_t threads = larger(smaller(count_within(topology, allowed, HWLOC_OBJ_PU), cpus), 1);
    size_t cores = count_within(topology, allowed, HWLOC_OBJ_CORE);
    cores = cores ? smaller(cores, threads) : threads;
    size_t processors = larger(smaller(count_within(topology, allowed, HWLOC_OBJ_PACKAGE), cores), 1);
    take(NAME_CPU_COUNT, "%zu", processors);
    take(NAME_CPU_CORE_COUNT, "%zu", cores / processors);
    take(NAME_CPU_THREADS_COUNT, "%zu", threads / processors);
}

static void take_info(spar_fact_taker *take, enum name name, hwloc_obj_t object, const char *key) {
    const char *text = object ? hwloc_obj_get_info_by_name(object, key) : NULL;
    if (!text)
        return;
    int length = (int)strlen(text += strspn(text, " "));
    while (length && text[length - 1] == ' ')
        length--;
    take(name, "%.*s", length, text);
}

static void take_parts(hwloc_topology_t topology, hwloc_const_cpuset_t allowed, spar_fact_taker *take) {
    static const hwloc_obj_type_t caches[] = {HWLOC_OBJ_L1CACHE, HWLOC_OBJ_L2CACHE, HWLOC_OBJ_L3CACHE};
    for (int level = 0; level < 3; level++) {
        hwloc_obj_t cache = hwloc_get_next_obj_covering_cpuset_by_type(topology, allowed, caches[level], NULL);
        if (cache)
            take_size(take, NAME_CPU_L1_SIZE + level, cache->attr->cache.size);
    }
    take_info(take, NAME_CPU_MODEL, hwloc_get_obj_by_type(topology, HWLOC_OBJ_PACKAGE, 0), "CPUModel");
    take_size(take, NAME_MEM_SIZE, hwloc_get_root_obj(topology)->total_memory >> 20 << 20);
    /* The memory modules are listed only for a process that may read the firmware's tables. */
    for (hwloc_obj_t module = NULL; (module = hwloc_get_next_obj_by_type(topology, HWLOC_OBJ_MISC, module));)
        take_info(take, NAME_MEM_TYPE, module, "Type");
}

void detect_topology(unsigned cpus, spar_fact_taker *take) {
    hwloc_topology_t topology;
    hwloc_cpuset_t allowed = hwloc_bitmap_alloc();
    if (allowed && hwloc_topology_init(&topology) == 0) {
        /* Its x86 part would move this thread from CPU to CPU. */
        hwloc_topology_set_components(topology, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "x86");
        hwloc_topology_set_type_filter(topology, HWLOC_OBJ_MISC, HWLOC_TYPE_FILTER_KEEP_ALL);
        if (hwloc_topology_load(topology) == 0) {
            if (hwloc_get_cpubind(topology, allowed, HWLOC_CPUBIND_PROCESS) != 0)
                hwloc_bitmap_fill(allowed);
            take_counts(topology, allowed, cpus, take);
            take_parts(topology, allowed, take);
        }
        hwloc_topology_destroy(topology);
    }
    hwloc_bitmap_free(allowed);
}
