/* The functions of the C library through which a driver would disturb the program.  */
#ifndef SPAR_MEMORY_DRIVER_LIBC_H
#define SPAR_MEMORY_DRIVER_LIBC_H

#include <stdbool.h>

/* While this is on, the calling thread leaves the program's random numbers and signal handlers alone.  Returns what it
   was before.  */
bool shield_program(bool on);

/* It cannot if libspar came after the C library, through dlopen.  */
bool can_shield_program(void);

#endif
