/* The entry point: checks the compiler and the options, then hooks the rest in. */
#include "gcc-compat.h"

#include "plugin-version.h"

#include "options.h"
#include "passes.h"
#include "roots.h"
#include "syntax/syntax.h"

#define SPAR_EXPORT __attribute__((visibility("default")))

SPAR_EXPORT int plugin_is_GPL_compatible;

static size_t option_length(const char *options) {
    const char *next = strstr(options + 1, " --");
    return next ? next - options : strlen(options);
}

/* A GCC's configure line without the options that name a folder: conda rewrites those in the headers as it installs
   them, but not in the compiler. */
static char *without_folders(const char *options) {
    char *kept = XCNEWVEC(char, strlen(options) + 1);
    for (size_t length; *options; options += length) {
        length = option_length(options);
        if (!memmem(options, length, "=/", 2)) strncat(kept, options, length);
    }
    return kept;
}

static bool agree(const char *aspect, const char *ours, const char *theirs) {
    if (!strcmp(ours, theirs)) return true;
    error("SPar was built for GCC %s %qs, but this compiler has %s %qs; rebuild SPar with "
          "%<./configure CC=this-compiler && make install%>",
          aspect, ours, aspect, theirs);
    return false;
}

static bool built_for(const plugin_gcc_version *running) {
    char *ours = without_folders(gcc_version.configuration_arguments);
    char *theirs = without_folders(running->configuration_arguments);
    bool fits = agree("version", gcc_version.basever, running->basever) &&
                agree("date", gcc_version.datestamp, running->datestamp) &&
                agree("phase", gcc_version.devphase, running->devphase) &&
                agree("revision", gcc_version.revision, running->revision) && agree("configuration", ours, theirs);
    free(ours);
    free(theirs);
    return fits;
}

/* As if by -D, so that the front end picks the moment: never in a preprocessed file, and in time for -g3 and -dD.  It
   keeps room for one such option for each word of the command line, and -fplugin has not used its own. */
static void define_macro() {
    cl_option_handlers handlers;
    set_default_handlers(&handlers, NULL);
    lang_hooks.handle_option(OPT_D, "_SPAR", 1, DK_UNSPECIFIED, UNKNOWN_LOCATION, &handlers);
}

SPAR_EXPORT int plugin_init(plugin_name_args *arguments, plugin_gcc_version *running) {
    static plugin_info info = {SPAR_VERSION, "-fspar-backend=threads|gpu|serial, -fspar-report"};
    const char *name = arguments->base_name;

    /* A non-zero result would only add "failed to initialize" to a message that already says why. */
    if (!built_for(running) || !read_options(arguments)) exit(FATAL_EXIT_CODE);
    register_callback(name, PLUGIN_INFO, NULL, &info);
    if (!c_register_pragma_with_expansion) return 0; /* lto1, or another language */
    define_macro();
    register_roots(name);
    register_syntax(name);
    if (lang_GNU_C()) register_passes(name);
    return 0;
}
