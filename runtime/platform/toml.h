/* Platform.toml: the top-level keys of TOML, with strings and numbers. */
#ifndef SPAR_PLATFORM_TOML_H
#define SPAR_PLATFORM_TOML_H

#include "platform/platform.h"

enum { LARGEST_PLATFORM_FILE = 64 << 10 };

/* Returns 0, or the number of the line that the complaint is about. */
int parse_platform(const char *bytes, size_t size, struct platform *platform, struct complaint *complaint);

/* Writes a line that parses to the same. */
void write_fact(FILE *out, const struct key *key, const struct value *value);

#endif
