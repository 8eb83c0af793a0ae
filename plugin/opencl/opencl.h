/* The gpu back end: fills in the table through which marked loops call it. */
#ifndef SPAR_OPENCL_OPENCL_H
#define SPAR_OPENCL_OPENCL_H

void register_opencl();

/* Once every function is in SSA form.  */
void export_device_functions();

#endif
