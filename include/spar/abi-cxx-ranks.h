/* What C++ adds to abi-ranks.h. */
#ifndef SPAR_ABI_CXX_RANKS_H
#define SPAR_ABI_CXX_RANKS_H

#include "abi-ranks.h"

/* After enum spar_use. */
enum {
    /* The global is the guard of a function's static, whose first byte is set once that has its value. */
    SPAR_USE_GUARD = SPAR_USE_NEEDED << 1,

    /* The only fact of a symbol that no code names, and that shows where a constant lies which each rank makes for itself. */
    SPAR_USE_MADE_AT_START = SPAR_USE_NEEDED << 2,
    SPAR_USE_MADE_AT_FIRST_USE = SPAR_USE_NEEDED << 3
};

/* After enum spar_need.  The locale is that of std::locale::global. */
enum { SPAR_NEEDS_CXX_LOCALE = SPAR_HAS_HANDLER + 1 };

#ifdef __cplusplus
extern "C" {
#endif

/* How libspar reaches that locale. */
struct spar_cxx_locale {
    char *(*name)(void);            /* from malloc; "*" if it has facets of the program's own */
    int (*adopt)(const char *name); /* returns whether this process has a locale of that name */
};

/* In libspar-cxx.a, for the constructor of a file that uses the locale.  It calls the next, which is in libspar. */
void spar_share_cxx_locale(void);
__attribute__((visibility("default"))) void spar_offer_cxx_locale(const struct spar_cxx_locale *locale);

#ifdef __cplusplus
}
#endif

#endif
