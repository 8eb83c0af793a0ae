#ifndef SPAR_CORE_JSON_H
#define SPAR_CORE_JSON_H

#include <stdio.h>

/* Writes any text in quotes, as valid JSON.  A byte that is not UTF-8 is taken as Latin-1. */
void json_write_string(FILE *out, const char *text);

#endif
