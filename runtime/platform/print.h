#ifndef SPAR_PLATFORM_PRINT_H
#define SPAR_PLATFORM_PRINT_H

#include <stdbool.h>
#include <stdio.h>

/* For spar-info alone: writes the platform as a platform file, with the OpenCL devices as comments. */
void spar_platform_print(FILE *out, bool ignores_file);

#endif
