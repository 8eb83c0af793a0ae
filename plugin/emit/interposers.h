/* Which of the libraries that stand in front of libc's functions this file needs; see runtime/interpose/link.c. */
#ifndef SPAR_EMIT_INTERPOSERS_H
#define SPAR_EMIT_INTERPOSERS_H

#include "emit/code.h"

/* Takes one of the RUNTIME_NEEDS_ calls. */
void need_interposer(runtime_call marker);

/* Adds a constructor that makes those calls, if there are any. */
void emit_interposer_needs();

#endif
