/* The functions of libgcc that libspar needs to unwind an item. */
#ifndef SPAR_CORE_UNWINDER_H
#define SPAR_CORE_UNWINDER_H

#include <unwind.h>

struct spar_unwinder {
    __typeof__(_Unwind_ForcedUnwind) *forced_unwind;
    __typeof__(_Unwind_GetIP) *get_ip;
    __typeof__(_Unwind_GetLanguageSpecificData) *get_table;
    __typeof__(_Unwind_GetRegionStart) *get_start;
};

#define SPAR_LINKED_UNWINDER                                                                                           \
    { _Unwind_ForcedUnwind, _Unwind_GetIP, _Unwind_GetLanguageSpecificData, _Unwind_GetRegionStart }

/* libspar cannot see the one in a program that is linked with -static-libgcc. */
__attribute__((visibility("default"))) void spar_offer_unwinder(const struct spar_unwinder *offered);

#endif
