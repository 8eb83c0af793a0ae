#include "gcc-compat.h"

#include "options.h"

spar_options options;

static bool read_backend(const char *name) {
    options.serial = !strcmp(name, "serial");
    options.gpu = !strcmp(name, "gpu") || !strcmp(name, "mpi,gpu");
    options.mpi = !strcmp(name, "mpi") || !strcmp(name, "mpi,gpu");
    if (options.serial || options.gpu || options.mpi || !strcmp(name, "threads"))
        return true;
    error("unknown back end %qs in %<-fspar-backend=%>; use %<threads%>, %<gpu%>, %<mpi%>, %<mpi,gpu%> or %<serial%>",
          name);
    return false;
}

bool read_options(const plugin_name_args *arguments) {
    for (int i = 0; i < arguments->argc; i++) {
        const plugin_argument &argument = arguments->argv[i];
        if (!strcmp(argument.key, "backend")) {
            if (!read_backend(argument.value ? argument.value : ""))
                return false;
        } else if (!strcmp(argument.key, "report") && !argument.value) {
            options.report = true;
        } else if (!strcmp(argument.key, "openmp") && !argument.value) {
            options.openmp = true;
        } else if (!strcmp(argument.key, "suggest") && !argument.value) {
            options.suggests = true;
        } else if (!strcmp(argument.key, "no") && argument.value && !strcmp(argument.value, "tune")) {
            options.tunes = false;
        } else {
            error("unknown SPar option %qs; the options are %<-fspar-backend=%>, %<-fspar-openmp%>, "
                  "%<-fspar-suggest%>, %<-fspar-report%> and "
                  "%<-fno-spar-tune%>",
                  argument.key);
            return false;
        }
    }
    return true;
}
