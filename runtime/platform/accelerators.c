#include "platform/accelerators.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { NVIDIA = 0x10de, AMD = 0x1002, INTEL = 0x8086 };

#define ALPHANUMERIC "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

/* The first row whose compute capability a device has. */
static const struct {
    unsigned least;
    const char *architecture;
} capabilities[] = {{100, "blackwell"}, {90, "hopper"}, {89, "ada"},     {80, "ampere"}, {75, "turing"},
                    {70, "volta"},      {60, "pascal"}, {50, "maxwell"}, {30, "kepler"}};

/* The first row whose text a device's name has. */
static const struct {
    uint32_t vendor;
    const char *text, *architecture;
} families[] = {{AMD, "gfx908", "cdna"},        {AMD, "gfx90a", "cdna2"},      {AMD, "gfx94", "cdna3"},
                {AMD, "gfx95", "cdna4"},        {AMD, "gfx101", "rdna"},       {AMD, "gfx103", "rdna2"},
                {AMD, "gfx11", "rdna3"},        {AMD, "gfx120", "rdna4"},      {AMD, "gfx9", "gcn"},
                {AMD, "gfx8", "gcn"},           {INTEL, "GPU Max", "xe-hpc"},  {INTEL, "GPU Flex", "xe-hpg"},
                {INTEL, "Arc(TM) A", "xe-hpg"}, {INTEL, "Arc(TM) B", "xe2"},   {INTEL, "Xe Graphics", "xe-lp"},
                {INTEL, "Graphics 7", "xe-lp"}, {INTEL, "Graphics 6", "gen9"}, {INTEL, "Graphics 5", "gen9"}};

/* A model is one word of the name, as in "A100-SXM4", or two, as in "RTX 4090". */
static void take_model(const char *name, spar_fact_taker *take) {
    while (*(name += strcspn(name, ALPHANUMERIC))) {
        int first = (int)strspn(name, ALPHANUMERIC);
        take(NAME_ACC_MODEL, "%.*s", first, name);
        if (name[first] == ' ')
            take(NAME_ACC_MODEL, "%.*s", first + 1 + (int)strspn(name + first + 1, ALPHANUMERIC), name);
        name += first;
    }
}

static void take_cuda(const struct spar_listed_device *device, spar_fact_taker *take) {
    const char *cuda = strstr(device->platform, "CUDA ");
    unsigned major, minor;
    take(NAME_ACC_CUDACC, "%u", device->capability);
    take(NAME_ACC_CUDADRIVER, "%s", device->driver);
    if (cuda && sscanf(cuda, "CUDA %u.%u", &major, &minor) == 2)
        take(NAME_ACC_CUDATOOLKIT, "%u.%u", major, minor);
    for (size_t i = 0; i < sizeof capabilities / sizeof *capabilities; i++)
        if (device->capability >= capabilities[i].least)
            take(NAME_ACC_ARCHITECTURE, "%s", capabilities[i].architecture);
}

static bool is_better(const struct spar_listed_device *a, const struct spar_listed_device *b) {
    return !b || (a->type != b->type ? a->type == DEVICE_IS_GPU : a->rating > b->rating);
}

/* The first value that a name is given stays, and a model that contradicts the architecture is dropped. */
void describe_accelerators(const struct spar_device_list *list, spar_fact_taker *take) {
    const struct spar_listed_device *best = NULL, *end = list->devices + list->count;
    unsigned count = 0;
    for (const struct spar_listed_device *device = list->devices; device < end; device++)
        if (device->type != DEVICE_IS_CPU && is_better(device, best))
            best = device;
    for (const struct spar_listed_device *device = list->devices; best && device < end; device++)
        count += strcmp(device->name, best->name) == 0 && strcmp(device->platform, best->platform) == 0;
    take(NAME_ACC_COUNT, "%u", count);
    if (!best)
        return;
    take(NAME_ACC_TYPE, "%s", best->type == DEVICE_IS_GPU ? "gpu" : strstr(best->platform, "FPGA") ? "fpga" : "other");
    take(NAME_ACC_MEMORYSIZE, "%" PRIu64 "M", best->memory >> 20);
    if (best->vendor != NVIDIA && best->vendor != AMD && best->vendor != INTEL)
        return;
    take(NAME_ACC_MANUFACTURER, "%s", best->vendor == NVIDIA ? "nvidia" : best->vendor == AMD ? "amd" : "intel");
    if (best->vendor == NVIDIA)
        take_cuda(best, take);
    for (size_t i = 0; i < sizeof families / sizeof *families; i++)
        if (best->vendor == families[i].vendor && strstr(best->name, families[i].text))
            take(NAME_ACC_ARCHITECTURE, "%s", families[i].architecture);
    take_model(*best->board ? best->board : best->name, take);
}
