/* PTX is the assembly language that NVIDIA's driver gives as a program's binary.  */
#ifndef SPAR_OPENCL_PTX_H
#define SPAR_OPENCL_PTX_H

#include <stdbool.h>

/* Whether BINARY, which ends with a null byte, is PTX with an instruction that NVIDIA's assembler may get wrong.  */
bool ptx_needs_mending(const char *binary);

/* The same program without those instructions, for the caller to free; null if memory is short.  */
char *ptx_mend(const char *ptx);

#endif
