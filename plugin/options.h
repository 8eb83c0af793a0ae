/* What the command line asked for. */
#ifndef SPAR_OPTIONS_H
#define SPAR_OPTIONS_H

struct spar_options {
    bool serial;       /* check the annotations, then leave the code as written */
    bool gpu;          /* marked loops also become OpenCL kernels */
    bool mpi;          /* replicated stages may run on other ranks */
    bool openmp;       /* -fspar-openmp */
    bool suggests;     /* -fspar-suggest */
    bool report;       /* -fspar-report */
    bool tunes = true; /* unless -fno-spar-tune */
};

extern spar_options options;

/* Returns false, after an error, if an argument is wrong. */
bool read_options(const plugin_name_args *arguments);

#endif
