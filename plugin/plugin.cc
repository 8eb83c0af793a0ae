/* The entry point, which loader.cc calls: reads the options, then hooks the rest in. */
#include "gcc-compat.h"

#include "dependency.h"
#include "loop/loop.h"
#include "mpi/mpi.h"
#include "opencl/opencl.h"
#include "options.h"
#include "passes.h"
#include "roots.h"
#include "stream/stream.h"
#include "syntax/syntax.h"
#include "simd/simd.h"
#include "openmp/openmp.h"
#include "openmp/trials.h"

/* As if by -D, so that the front end picks the moment: never in a preprocessed file, and in time for -g3 and -dD.  It
   keeps room for one such option for each word of the command line, and -fplugin has not used its own. */
static void define_macro() {
    cl_option_handlers handlers;
    set_default_handlers(&handlers, NULL);
    const int no_diagnostic_kind = 0; /* its name differs between GCC 15 and 16 */
    lang_hooks.handle_option(OPT_D, "_SPAR", 1, no_diagnostic_kind, UNKNOWN_LOCATION, &handlers);
}

__attribute__((visibility("default"))) int plugin_init(plugin_name_args *arguments, plugin_gcc_version *) {
    static plugin_info info = {
        SPAR_VERSION,
        "-fspar-backend=threads|gpu|mpi|mpi,gpu|serial, -fspar-openmp, -fspar-suggest, -fspar-report, -fno-spar-tune"};
    const char *name = arguments->base_name;

    /* A non-zero result would only add "failed to initialize" to a message that already says why. */
    if (!read_options(arguments))
        exit(FATAL_EXIT_CODE);
    register_callback(name, PLUGIN_INFO, NULL, &info);
    if (!c_register_pragma_with_expansion)
        return 0; /* lto1, or another language */
    define_macro();
    register_dependency(name);
    register_roots(name);
    register_syntax(name, {.take_openmp_regions = take_openmp_regions,
                           .as_stream_loop = as_stream_loop,
                           .prepare_stream = prepare_stream,
                           .note_late_stage = note_late_stage,
                           .prepare_marked_loop = prepare_marked_loop,
                           .rebind_marked_loop = rebind_marked_loop});
    if (options.gpu)
        register_opencl();
    if (options.mpi)
        register_mpi();
    register_trials(name);
    register_simd();
    register_passes(name);
    return 0;
}
