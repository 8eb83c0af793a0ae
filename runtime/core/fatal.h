/* Messages to the user: one line on stderr that starts with "spar: ". */
#ifndef SPAR_CORE_FATAL_H
#define SPAR_CORE_FATAL_H

__attribute__((format(printf, 1, 2))) void notice(const char *format, ...);

/* Flushes the program's output, then ends it with status 1. */
__attribute__((noreturn, format(printf, 1, 2))) void fatal(const char *format, ...);

#endif
