/* Objects that another release of SPar compiled. */
#ifndef SPAR_CORE_STALE_H
#define SPAR_CORE_STALE_H

#include "spar/abi-version.h"

_Noreturn void refuse_stale(const void *descriptor);

/* Every descriptor starts with its version; nothing else in it may be read before this. */
#define CHECK_VERSION(descriptor) ((descriptor)->version == SPAR_ABI_VERSION ? (void)0 : refuse_stale(descriptor))

#endif
