/* The first value that a name is given stays, so each list starts with the highest. */
#include <stdint.h>
#include <string.h>

#include "detect/detect.h"

#if defined __x86_64__

#include <cpuid.h>

/* This also asks whether the kernel saves the registers. */
#define HAS(feature) __builtin_cpu_supports(feature)

static bool has_level_2(void) {
    return HAS("sse4.2") && HAS("popcnt");
}
static bool has_level_3(void) {
    return HAS("avx2") && HAS("fma") && HAS("bmi") && HAS("bmi2");
}

static bool has_level_4(void) {
    return has_level_3() && HAS("avx512f") && HAS("avx512bw") && HAS("avx512cd") && HAS("avx512dq") && HAS("avx512vl");
}

static bool has_avx10(void) {
    unsigned a, b, c, d;
    return has_level_4() && __get_cpuid_count(7, 1, &a, &b, &c, &d) && d >> 19 & 1;
}

bool lacks_feature(const char *feature) {
#define KNOWN(name)                                                                                                    \
    { name, HAS(name) }
    const struct {
        const char *name;
        bool is_there;
    } features[] = {KNOWN("sse3"),
                    KNOWN("ssse3"),
                    KNOWN("sse4.1"),
                    KNOWN("sse4.2"),
                    KNOWN("sse4a"),
                    KNOWN("popcnt"),
                    KNOWN("aes"),
                    KNOWN("pclmul"),
                    KNOWN("sha"),
                    KNOWN("avx"),
                    KNOWN("avx2"),
                    KNOWN("fma"),
                    KNOWN("fma4"),
                    KNOWN("xop"),
                    KNOWN("f16c"),
                    KNOWN("bmi"),
                    KNOWN("bmi2"),
                    KNOWN("gfni"),
                    KNOWN("vaes"),
                    KNOWN("vpclmulqdq"),
                    KNOWN("avxvnni"),
                    KNOWN("avx512f"),
                    KNOWN("avx512bw"),
                    KNOWN("avx512cd"),
                    KNOWN("avx512dq"),
                    KNOWN("avx512vl"),
                    KNOWN("avx512ifma"),
                    KNOWN("avx512vbmi"),
                    KNOWN("avx512vbmi2"),
                    KNOWN("avx512vnni"),
                    KNOWN("avx512bitalg"),
                    KNOWN("avx512vpopcntdq"),
                    KNOWN("avx512bf16"),
                    KNOWN("amx-tile"),
                    KNOWN("amx-int8"),
                    KNOWN("amx-bf16"),
                    {"sse4", HAS("sse4.2")},
                    {"x86-64-v2", has_level_2()},
                    {"x86-64-v3", has_level_3()},
                    {"x86-64-v4", has_level_4()}};
    for (size_t i = 0; i < sizeof features / sizeof *features; i++)
        if (strcmp(features[i].name, feature) == 0)
            return !features[i].is_there;
    if (strncmp(feature, "avx10", strlen("avx10")) == 0)
        return !has_avx10();
    return strncmp(feature, "avx512", strlen("avx512")) == 0 && !has_level_4();
}

static void take_microarchitecture(spar_fact_taker *take) {
    unsigned signature = 0, unused, maker[4] = {0};
    __get_cpuid(0, &unused, &maker[0], &maker[2], &maker[1]);
    __get_cpuid(1, &signature, &unused, &unused, &unused);
    unsigned family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);
    unsigned model = (signature >> 4 & 0xf) | (signature >> 12 & 0xf0), stepping = signature & 0xf;
    static const struct {
        const char *maker;
        unsigned family, first, last, stepping;
        const char *word;
    } designs[] = {
#define X86(...) {__VA_ARGS__},
#define ARM(...)
#include "detect/microarchitectures.def"
    };
    for (size_t i = 0; i < sizeof designs / sizeof *designs; i++)
        if (strcmp((const char *)maker, designs[i].maker) == 0 && family == designs[i].family &&
            model >= designs[i].first && model <= designs[i].last && stepping >= designs[i].stepping)
            take(NAME_CPU_MICROARCHITECTURE, "%s", designs[i].word);
}

void detect_processor(spar_fact_taker *take) {
    if (has_avx10())
        take(NAME_CPU_SIMD, "avx10");
    if (has_level_4())
        take(NAME_CPU_SIMD, "avx512");
    if (has_level_3())
        take(NAME_CPU_SIMD, "avx2");
    static const char *const levels[] = {"avx", "sse4.2", "sse4.1", "ssse3", "sse3", "sse2"};
    for (size_t i = 0; i < sizeof levels / sizeof *levels; i++)
        if (!lacks_feature(levels[i]))
            take(NAME_CPU_SIMD, "%s", levels[i]);
    take_microarchitecture(take);
}

#elif defined __aarch64__

#include <sys/auxv.h>

bool lacks_feature(const char *feature) {
    if (strncmp(feature, "sve2", strlen("sve2")) == 0)
        return !(getauxval(AT_HWCAP2) & HWCAP2_SVE2);
    return strcmp(feature, "sve") == 0 && !(getauxval(AT_HWCAP) & HWCAP_SVE);
}

void detect_processor(spar_fact_taker *take) {
    uint64_t identity = 0;
    take(NAME_CPU_SIMD, "%s", !lacks_feature("sve2") ? "sve2" : !lacks_feature("sve") ? "sve" : "neon");
    if (getauxval(AT_HWCAP) & HWCAP_CPUID)
        __asm__("mrs %0, MIDR_EL1" : "=r"(identity));
#define X86(...)
#define ARM(implementer, part, word)                                                                                   \
    if ((identity >> 24 & 0xff) == (implementer) && (identity >> 4 & 0xfff) == (part))                                 \
        take(NAME_CPU_MICROARCHITECTURE, word);
#include "detect/microarchitectures.def"
}

#else

#include <sys/utsname.h>

bool lacks_feature(const char *feature) {
    (void)feature;
    return false;
}

void detect_processor(spar_fact_taker *take) {
    struct utsname system;
    if (uname(&system) != 0)
        return;
    bool is_x86 = system.machine[0] == 'i' && strcmp(system.machine + 2, "86") == 0;
    take(NAME_CPU_ISA, "%s",
         is_x86                                               ? "x86"
         : strncmp(system.machine, "arm", strlen("arm")) == 0 ? "arm"
                                                              : system.machine);
}

#endif
