/* Which of the libraries that stand in front of libc's functions this file needs; see runtime/interpose/link.c. */
#ifndef SPAR_EMIT_INTERPOSERS_H
#define SPAR_EMIT_INTERPOSERS_H

#include "emit/code.h"

/* Takes one of the RUNTIME_NEEDS_ calls. */
void need_interposer(runtime_call marker);

/* Adds a constructor that makes those calls, if there are any since the last. */
void emit_interposer_needs();

/* Adds a call to that constructor. */
void run_at_start(tree call);

/* Lets libspar find the block that a pointer leads into. */
void watch_heap();

/* Keeps putc_unlocked and its like from being inlined in what the statement calls, so that libspar's hooks see them. */
void keep_stdio_calls(gimple *statement, bool keeps_input, hash_set<tree> *visited);

#endif
