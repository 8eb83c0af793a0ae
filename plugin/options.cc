#include "gcc-compat.h"

#include "options.h"

spar_options options;

static bool read_backend(const char *name) {
    options.serial = !strcmp(name, "serial");
    options.gpu = !strcmp(name, "gpu");
    if (options.serial || options.gpu || !strcmp(name, "threads")) return true;
    if (!strcmp(name, "mpi") || !strcmp(name, "mpi,gpu"))
        sorry("%<-fspar-backend=%s%> is not supported yet; use %<threads%>, %<gpu%> or %<serial%>", name);
    else
        error("unknown back end %qs in %<-fspar-backend=%>; use %<threads%>, %<gpu%> or %<serial%>", name);
    return false;
}

bool read_options(const plugin_name_args *arguments) {
    for (int i = 0; i < arguments->argc; i++) {
        const plugin_argument &argument = arguments->argv[i];
        if (!strcmp(argument.key, "backend")) {
            if (!read_backend(argument.value ? argument.value : "")) return false;
        } else if (!strcmp(argument.key, "report") && !argument.value) {
            options.report = true;
        } else {
            error("unknown SPar option %qs; the options are %<-fspar-backend=%> and %<-fspar-report%>", argument.key);
            return false;
        }
    }
    return true;
}
