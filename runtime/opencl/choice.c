/* Picks the device that SPAR_DEVICE asks for, among all platforms.  */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "opencl/opencl.h"

#include <CL/cl_ext.h>

enum { MOST_PLATFORMS = 32, MOST_DEVICES = 64 };

struct candidate {
    cl_device_id id;
    cl_device_type type;
    cl_bool available, has_compiler, little_endian, shares_host_memory;
    cl_uint units, megahertz;
    char name[1024];
};

struct search {
    const char *choice;
    struct candidate best;             /* its id is null until one fits */
    cl_device_id equals[MOST_DEVICES]; /* the best, and those that are as good */
    unsigned equal_count;
    char seen[300]; /* the usable devices' names, for the message */
    bool troubled;  /* a driver failed, and the fault says how */
};

static bool describe(cl_device_id id, struct candidate *device, struct spar_fault *fault) {
#define QUERY(what, member) OPENCL_CALL(fault, clGetDeviceInfo, id, what, sizeof device->member, &device->member, NULL)
    device->id = id;
    return QUERY(CL_DEVICE_TYPE, type) && QUERY(CL_DEVICE_AVAILABLE, available) &&
           QUERY(CL_DEVICE_COMPILER_AVAILABLE, has_compiler) && QUERY(CL_DEVICE_ENDIAN_LITTLE, little_endian) &&
           QUERY(CL_DEVICE_HOST_UNIFIED_MEMORY, shares_host_memory) && QUERY(CL_DEVICE_MAX_COMPUTE_UNITS, units) &&
           QUERY(CL_DEVICE_MAX_CLOCK_FREQUENCY, megahertz) && QUERY(CL_DEVICE_NAME, name);
#undef QUERY
}

static bool fits(const struct candidate *device, const char *choice) {
    if (!strcmp(choice, "auto") || !strcmp(choice, "any") || !strcmp(choice, "gpu"))
        return device->type & CL_DEVICE_TYPE_GPU;
    if (!strcmp(choice, "cpu"))
        return device->type & CL_DEVICE_TYPE_CPU;
    return strcasestr(device->name, choice) != NULL;
}

static bool better(const struct candidate *a, const struct candidate *b) {
    return rating_of(a->shares_host_memory, a->units, a->megahertz) >
           rating_of(b->shares_host_memory, b->units, b->megahertz);
}

static void consider(struct search *search, const struct candidate *device) {
    if (!device->available || !device->has_compiler || !device->little_endian)
        return;
    size_t used = strlen(search->seen);
    snprintf(search->seen + used, sizeof search->seen - used, "%s%.100s", used ? ", " : "", device->name);
    if (!fits(device, search->choice) || (search->best.id && better(&search->best, device)))
        return;
    if (!search->best.id || better(device, &search->best)) {
        search->best = *device;
        search->equal_count = 0;
    }
    if (search->equal_count < MOST_DEVICES)
        search->equals[search->equal_count++] = device->id;
}

/* The launcher's variables are there from the start, when the driver is opened, unlike MPI itself.  */
static unsigned rank_on_host(void) {
    const char *rank = getenv("OMPI_COMM_WORLD_LOCAL_RANK");
    if (!rank)
        rank = getenv("SLURM_LOCALID");
    return rank ? (unsigned)strtoul(rank, NULL, 10) : 0;
}

/* One broken driver must not hide the others' devices.  */
static void search_platform(struct search *search, cl_platform_id platform, struct spar_fault *fault) {
    cl_device_id ids[MOST_DEVICES];
    cl_uint count = 0;
    cl_int status = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, ids, &count);
    if (status == CL_DEVICE_NOT_FOUND)
        return;
    if (!opencl_check(status, "clGetDeviceIDs", fault)) {
        search->troubled = true;
        return;
    }
    for (cl_uint i = 0; i < count && i < MOST_DEVICES; i++) {
        struct candidate device;
        if (describe(ids[i], &device, fault))
            consider(search, &device);
        else
            search->troubled = true;
    }
}

bool opencl_choose(const char *choice, cl_device_id *chosen, struct spar_fault *fault) {
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    cl_int status = clGetPlatformIDs(MOST_PLATFORMS, platforms, &count);
    if (status == CL_PLATFORM_NOT_FOUND_KHR)
        count = 0;
    else if (!opencl_check(status, "clGetPlatformIDs", fault))
        return false;

    struct search search = {.choice = choice};
    for (cl_uint i = 0; i < count && i < MOST_PLATFORMS; i++)
        search_platform(&search, platforms[i], fault);
    *chosen = search.equal_count ? search.equals[rank_on_host() % search.equal_count] : NULL;
    if (*chosen || search.troubled)
        return *chosen != NULL;
    fault->no_device = true;
    if (!search.seen[0])
        return opencl_fail(fault, "there is no OpenCL device; install the device's OpenCL driver");
    return opencl_fail(fault, "there is no such OpenCL device; this machine has: %s", search.seen);
}
