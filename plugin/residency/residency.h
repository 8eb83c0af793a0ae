/* Keeps data on the device from one marked loop to the next, by telling the runtime before host code may touch it.  */
#ifndef SPAR_RESIDENCY_RESIDENCY_H
#define SPAR_RESIDENCY_RESIDENCY_H

/* Says that the runtime calls a generated function, which runs the user's code, while data is on the device.  */
void note_called_with_data(tree function);

/* Once the kernels are written.  Every function is in SSA form.  */
void keep_data_resident(bool has_ranks);

#endif
