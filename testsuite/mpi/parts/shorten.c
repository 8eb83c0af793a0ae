/* Preloaded, this drops the last element of each long message that rank SHORTEN_RANK sends with tag SHORTEN_TAG. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>
#include <stdlib.h>

static int setting(const char *name) { return atoi(getenv(name)); }

/* Linking to libmpi would load it before SPar does.  A predefined datatype is an object in it. */
static void *mpi_function(MPI_Datatype type, const char *name) {
    Dl_info library;
    if (!dladdr(type, &library)) abort();
    return dlsym(dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD), name);
}

int MPI_Isend(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm, MPI_Request *request) {
    if (setting("OMPI_COMM_WORLD_RANK") == setting("SHORTEN_RANK") && tag == setting("SHORTEN_TAG") && count > 4)
        count--;
    __typeof__(PMPI_Isend) *send = mpi_function(type, "PMPI_Isend");
    return send(buffer, count, type, to, tag, comm, request);
}
