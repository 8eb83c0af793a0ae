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
    SPAR_USE_MADE_AT_FIRST_USE = SPAR_USE_NEEDED << 3,

    /* The code uses such a constant.  Naming this key as well has the root's sent in its place. */
    SPAR_USE_REPLACEABLE = SPAR_USE_NEEDED << 4
};

/* After enum spar_need.  The locale is that of std::locale::global. */
enum { SPAR_NEEDS_CXX_LOCALE = SPAR_HAS_HANDLER + 1 };

/* What a program may set, and a static's value may take from the moment of its first use. */
enum spar_setting { SPAR_SETTING_LOCALE, SPAR_SETTING_CXX_LOCALE, SPAR_SETTING_FLOAT_MODES, SPAR_SETTINGS };

/* More keys.  The first two have a spar_setting added. */
enum {
    SPAR_CHANGES_SETTING = SPAR_NEEDS_CXX_LOCALE + 1,
    SPAR_CONSTANT_TAKES_SETTING = SPAR_CHANGES_SETTING + SPAR_SETTINGS,
    SPAR_MERGE_FUNCTIONS = SPAR_CONSTANT_TAKES_SETTING + SPAR_SETTINGS, /* names those of all distributed loops */
    SPAR_CONSTANT_HOLDS_ANY,
    SPAR_CONSTANT_HOLDS /* a type, whose key is added; or its size, if it has no pointers */
};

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
