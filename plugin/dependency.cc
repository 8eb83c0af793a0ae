/* ccache cannot find the plugin from `-fplugin=spar.so`.  It learns what a compilation reads from the line markers in
   the preprocessor's output, or like make from the output of -MD. */
#include "gcc-compat.h"

#include <dlfcn.h>

#include "dependency.h"

static const char *plugin_path() {
    Dl_info found;
    bool is_found = dladdr(reinterpret_cast<void *>(plugin_path), &found);
    gcc_assert(is_found);
    return found.dli_fname;
}

/* A number that changes with each build of a file, and is a valid line number. */
static linenum_type build_number(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return 0;
    inchash::hash hash;
    hash.add_hwi(status.st_size);
    hash.add_hwi(status.st_mtim.tv_sec);
    hash.add_hwi(status.st_mtim.tv_nsec);
    return hash.end() & INT_MAX;
}

/* Prints `# NUMBER "PATH"` ahead of the built-in macros.  ccache's direct mode hashes the file that a marker names, and
   its preprocessor mode only the text: hence the number. */
static void print_line_marker(void *, void *) {
    const cpp_options *preprocessor = cpp_get_options(parse_in);
    if (!flag_preprocess_only || preprocessor->preprocessed || preprocessor->lang == CLK_ASM)
        return;
    const char *path = plugin_path();
    const line_map *marker = linemap_add(line_table, LC_RENAME, 0, path, build_number(path));
    cpp_get_callbacks(parse_in)->file_change(parse_in, linemap_check_ordinary(marker));
}

static void add_prerequisite(void *, void *) {
    if (cpp_get_options(parse_in)->deps.style != DEPS_NONE)
        deps_add_dep(cpp_get_deps(parse_in), plugin_path());
}

void register_dependency(const char *plugin) {
    register_callback(plugin, PLUGIN_PRAGMAS, print_line_marker, NULL);
    register_callback(plugin, PLUGIN_FINISH_UNIT, add_prerequisite, NULL);
}
