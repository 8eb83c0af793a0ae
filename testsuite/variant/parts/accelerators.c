/* Devices as drivers name them give the right words; and every word that words.def refers to exists. */
#include <assert.h>
#include <stdarg.h>
#include <string.h>

#include "platform/accelerators.h"
#include "platform/platform.h"

static struct platform platform;

static void take(enum name name, const char *format, ...) {
    char text[LONGEST_TEXT + 1];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    struct key key = key_of_name(name);
    struct value value;
    struct complaint complaint;
    if (parse_value(&key, text, &value, &complaint)) add_fact(&platform, &key, &value, 0, &complaint);
}

static bool is(enum name name, const char *text) { return strcmp(platform.facts[name].value.text, text) == 0; }

static bool gives(uint32_t vendor, unsigned capability, const char *name, const char *board, const char *model,
                  const char *architecture) {
    static struct spar_device_list list = {4, {{DEVICE_IS_CPU, .rating = 9}, {DEVICE_IS_GPU, .name = "a lesser one"}}};
    struct spar_listed_device *device = &list.devices[2];
    *device = (struct spar_listed_device){
        DEVICE_IS_GPU, vendor, capability, 5 << 20, 5, .driver = "535.104.05", .platform = "OpenCL 3.0 CUDA 12.2.138"};
    strcpy(device->name, name), strcpy(device->board, board);
    list.devices[3] = *device;
    platform = (struct platform){0};
    describe_accelerators(&list, take);
    return is(NAME_ACC_COUNT, "2") && is(NAME_ACC_MODEL, model) && is(NAME_ACC_ARCHITECTURE, architecture);
}

int main(void) {
    assert(gives(0x10de, 80, "NVIDIA A100-SXM4-80GB", "", "a100", "ampere"));
    assert(is(NAME_ACC_CUDACC, "80") && is(NAME_ACC_CUDATOOLKIT, "12.2") && is(NAME_ACC_CUDADRIVER, "535.104.05"));
    assert(gives(0x10de, 90, "NVIDIA H100 80GB HBM3", "", "h100", "hopper"));
    assert(gives(0x10de, 89, "NVIDIA GeForce RTX 4090", "", "rtx4090", "ada"));
    assert(gives(0x10de, 86, "NVIDIA RTX A6000", "", "", "ampere"));
    assert(gives(0x1002, 0, "gfx942:sramecc+:xnack-", "AMD Instinct MI300X", "mi300x", "cdna3"));
    assert(is(NAME_ACC_MANUFACTURER, "amd") && is(NAME_ACC_CUDADRIVER, ""));
    assert(gives(0x8086, 0, "Intel(R) Data Center GPU Max 1550", "", "max1550", "xe-hpc"));
    assert(gives(0x8086, 0, "Intel(R) Arc(TM) A770 Graphics", "", "a770", "xe-hpg"));
    assert(gives(0x13b5, 0, "Mali T4", "", "", ""));

#define WORD(name, spelling, below, sets, simd)                                                                        \
    assert(!*below || find_word(NAME_##name, below) != NO_WORD);                                                       \
    assert(!*sets || word_set_by(find_word(NAME_##name, spelling)) != NO_WORD);                                        \
    assert(!*simd || simd_used_by(find_word(NAME_##name, spelling)) != NO_WORD);                                       \
    assert(strcmp(spelling_of_word(find_word(NAME_##name, spelling)), spelling) == 0);
#include "assumptions/words.def"
#define X86(maker, family, first, last, stepping, word) assert(find_word(NAME_CPU_MICROARCHITECTURE, word) != NO_WORD);
#define ARM(implementer, part, word) assert(find_word(NAME_CPU_MICROARCHITECTURE, word) != NO_WORD);
#include "detect/microarchitectures.def"
}
