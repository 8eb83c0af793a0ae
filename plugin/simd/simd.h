/* Gives marked loops their other forms for the pool.  */
#ifndef SPAR_SIMD_SIMD_H
#define SPAR_SIMD_SIMD_H

void register_simd();

#endif
