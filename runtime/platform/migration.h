/* Platform files of format 1, which SPar 0.1 read, are nearly TOML.  This rewrites them as TOML 1.0 of the same meaning:

       cpu_simd = avx2             cpu_simd = "avx2"
       acc_cudatoolkit = 12.10     acc_cudatoolkit = "12.10"
       x_nodes = 1e3               as it is: format 1 took a number with an exponent or a base for a text

   Lines keep their numbers, and a TOML document keeps its meaning. */
#ifndef SPAR_PLATFORM_MIGRATION_H
#define SPAR_PLATFORM_MIGRATION_H

#include <stddef.h>

/* BYTES has no null byte, but ends with one.  The caller frees the result, which is null if memory is short. */
char *migrate_platform(const char *bytes);

/* Format 1 has strings in any encoding, and TOML only in UTF-8.  So the migration spells each byte past ASCII as a
   character for private use.  This turns those back, in place. */
void restore_bytes(char *text);

/* Where the first line starts, and where the one after LINE does.  A line ends with LF, CRLF or CR. */
const char *first_line(const char *bytes);
const char *next_line(const char *line);

#endif
