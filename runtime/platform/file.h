/* Platform.toml: top-level keys of TOML 1.0, with strings and numbers. */
#ifndef SPAR_PLATFORM_FILE_H
#define SPAR_PLATFORM_FILE_H

#include "platform/platform.h"
#include "platform/toml-ops.h"

enum { LARGEST_PLATFORM_FILE = 64 << 10 };

/* Other tools have files of the same name.  The first word of each line tells, even where the file is not valid. */
enum author { FOR_SPAR, FOR_ANOTHER_TOOL, FOR_EITHER };
enum author guess_author(const char *bytes, size_t size);

/* A null byte follows the SIZE bytes.  Returns 0, or the number of the line that the complaint is about. */
int parse_platform(const struct spar_toml_ops *toml, const char *bytes, size_t size, struct platform *platform,
                   struct complaint *complaint);

/* Writes a line that parses to the same. */
void write_fact(FILE *out, const struct key *key, const struct value *value);

#endif
