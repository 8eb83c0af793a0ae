/* Keeps data on the device from one marked loop to the next, by telling the runtime before host code may touch it.  */
#ifndef SPAR_RESIDENCY_RESIDENCY_H
#define SPAR_RESIDENCY_RESIDENCY_H

/* Once the kernels are written.  Every function is in SSA form.  */
void keep_data_resident(bool has_ranks);

#endif
