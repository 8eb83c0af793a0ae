/* spar.so: checks the compiler, then loads the plugin proper.  In another GCC, that would fail on a missing symbol
   before it could say why, so this file uses only functions that every GCC has.  It does without gcc-compat.h, some of
   whose headers bring in symbols by themselves. */
#include "gcc-plugin.h"

#include <dlfcn.h>

#include "diagnostic-core.h"
#include "plugin-version.h"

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
        if (!memmem(options, length, "=/", 2))
            strncat(kept, options, length);
    }
    return kept;
}

static bool agree(const char *aspect, const char *ours, const char *theirs) {
    if (!strcmp(ours, theirs))
        return true;
    const char *driver = getenv("COLLECT_GCC");
    error("SPar was built for GCC %s %qs, but this compiler has %s %qs; rebuild SPar with "
          "%<./configure CC=%s && make install%>",
          aspect, ours, aspect, theirs, driver ? driver : "this-compiler");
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

/* GCC uses isl too.  If it has a copy of its own, or another version, the plugin's calls must not end up in that. */
static bool has_other_isl() {
    Dl_info found;
    void *function = dlsym(RTLD_DEFAULT, "isl_ctx_alloc");
    return function && dladdr(function, &found) && strcmp(lbasename(found.dli_fname), ISL_SONAME) != 0;
}

SPAR_EXPORT int plugin_init(plugin_name_args *arguments, plugin_gcc_version *running) {
    /* A non-zero result would only add "failed to initialize" to a message that already says why. */
    if (!built_for(running))
        exit(FATAL_EXIT_CODE);
    void *plugin = dlopen("$ORIGIN/spar-passes.so", RTLD_NOW | (has_other_isl() ? RTLD_DEEPBIND : 0));
    void *init = plugin ? dlsym(plugin, "plugin_init") : NULL;
    if (!init) {
        error("cannot load SPar: %s; rebuild it with %<make clean && make install%>", dlerror());
        exit(FATAL_EXIT_CODE);
    }
    /* cppcheck-suppress resourceLeak ; it stays loaded */
    return reinterpret_cast<plugin_init_func>(init)(arguments, running);
}
