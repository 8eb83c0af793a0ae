/* The mpi back end: fills in the tables through which streams, marked loops and graphs call it. */
#ifndef SPAR_MPI_MPI_H
#define SPAR_MPI_MPI_H

void register_stream_offloader();
void register_loop_distributor();
void register_node_offloader();

inline void register_mpi() {
    register_stream_offloader();
    register_loop_distributor();
    register_node_offloader();
}

#endif
