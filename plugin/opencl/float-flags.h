#ifndef SPAR_OPENCL_FLOAT_FLAGS_H
#define SPAR_OPENCL_FLOAT_FLAGS_H

/* For every file, with or without annotations: defines spar_reads_float_flags of spar/abi-kernel.h, if the file does.  */
void note_use_of_float_flags();

#endif
