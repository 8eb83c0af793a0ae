/* What libspar asks of libspar-toml.so, which alone needs toml++ and the C++ library. */
#ifndef SPAR_PLATFORM_TOML_OPS_H
#define SPAR_PLATFORM_TOML_OPS_H

#include <stdbool.h>
#include <stddef.h>

#include "spar/abi-version.h"

#define SPAR_TOML_OPS_SYMBOL "spar_toml_ops"

enum toml_kind { TOML_TEXT, TOML_NUMBER, TOML_TABLE, TOML_OTHER, TOML_ERROR };

/* A top-level key, or a mistake.  The strings end with a null byte, and may hold others. */
struct toml_entry {
    enum toml_kind kind;
    int line;
    const char *key, *text; /* a number is in plain decimals, and a boolean is a text; for TOML_ERROR, what is wrong */
    size_t key_size, text_size;
};

/* Returns whether to go on. */
typedef bool toml_entry_taker(const struct toml_entry *entry, void *data);

struct spar_toml_ops {
    int version;

    /* Gives the top-level keys of a TOML 1.0 document in its order, or else one TOML_ERROR. */
    void (*read)(const char *document, size_t size, toml_entry_taker *take, void *data);
};

#endif
