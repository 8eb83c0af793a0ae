#include "platform/machine.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "core/modules.h"
#include "core/names.h"
#include "core/settings.h"
#include "platform/accelerators.h"
#include "platform/detect-ops.h"
#include "platform/file.h"

#define DETECT_MODULE_FILE "libspar-platform.so"
#define TOML_MODULE_FILE "libspar-toml.so"
#define DEFAULT_FILE "Platform.toml"

static struct platform from_file, detected;

/* Returns the table of a module, which starts with its version; or null, with the reason in *WHY. */
static const void *load_module(const char *file, const char *symbol, const char **why) {
    void *library = open_module(file, RTLD_NOW | RTLD_LOCAL);
    const int *version = library ? dlsym(library, symbol) : NULL;
    if (version && *version == SPAR_ABI_VERSION)
        return version;
    *why = version ? "it belongs to another version of SPar" : dlerror();
    return NULL;
}

/* Fills from_file.  A complaint is about the line that it leaves in *LINE, if that is not 0. */
static bool parse_file(const char *bytes, size_t size, int *line, struct complaint *complaint) {
    if (size > LARGEST_PLATFORM_FILE)
        return complain(complaint,
                        "is over the limit of %d KiB for a platform file; shorten it, or check SPAR_PLATFORM",
                        LARGEST_PLATFORM_FILE >> 10);
    const char *why;
    const struct spar_toml_ops *toml = load_module(TOML_MODULE_FILE, SPAR_TOML_OPS_SYMBOL, &why);
    if (!toml)
        return complain(complaint, "needs " TOML_MODULE_FILE " (%s); install toml++, then SPar again", why);
    *line = parse_platform(toml, bytes, size, &from_file, complaint);
    return *line == 0;
}

/* Returns whether the file counts.  One that was only found in the working folder may be another tool's. */
static bool read_file(const char *path, bool is_named) {
    static char bytes[LARGEST_PLATFORM_FILE + 2];
    FILE *file = fopen(path, "rbe");
    size_t size = file ? fread(bytes, 1, sizeof bytes - 1, file) : 0;
    bool is_read = file && !ferror(file);
    if (!is_read && is_named)
        fatal("SPAR_PLATFORM is \"%s\", which cannot be read (%m); name a platform file, or unset it", path);
    if (!is_read && errno != ENOENT && errno != EISDIR)
        notice("%s is ignored, since it cannot be read (%m)", path);
    if (file)
        fclose(file);
    enum author author = is_named ? FOR_SPAR : guess_author(bytes, size);
    if (!is_read || author == FOR_ANOTHER_TOOL)
        return false;
    int line = 0;
    struct complaint complaint;
    if (parse_file(bytes, size, &line, &complaint))
        return true;
    char place[sizeof ":-2147483648:"] = "";
    if (line)
        snprintf(place, sizeof place, ":%d:", line);
    if (author == FOR_SPAR)
        fatal("%s%s %s", path, place, complaint.text);
    notice("%s may be another tool's, and is ignored.  If it is SPar's: %s%s %s", path, path, place, complaint.text);
    memset(&from_file, 0, sizeof from_file);
    return false;
}

const struct platform *platform_file(const char **path) {
    static bool has_looked;
    static const char *found;
    if (!has_looked) {
        const char *named = setting_text("SPAR_PLATFORM");
        if (read_file(named ? named : DEFAULT_FILE, named))
            found = intern_name(named ? named : DEFAULT_FILE);
        has_looked = true;
    }
    if (path)
        *path = found;
    return &from_file;
}

static const struct spar_detect_ops *detector(void) {
    static const struct spar_detect_ops *ops;
    const char *why;
    if (!ops && !(ops = load_module(DETECT_MODULE_FILE, SPAR_DETECT_OPS_SYMBOL, &why)))
        fatal("cannot load " DETECT_MODULE_FILE " (%s); install hwloc, then SPar again", why);
    return ops;
}

bool processor_lacks(const char *feature) {
    return detector()->lacks(feature);
}

__attribute__((format(printf, 2, 3))) static void take_fact(enum name name, const char *format, ...) {
    char text[LONGEST_TEXT + 1];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    struct key key = key_of_name(name);
    struct value value;
    struct complaint unheard;
    if (parse_value(&key, text, &value, &unheard))
        add_fact(&detected, &key, &value, 0, &unheard);
}

const struct spar_device_list *opencl_devices(void) {
    static struct spar_device_list devices;
    static bool has_looked;
    if (!has_looked)
        list_devices(&devices);
    has_looked = true;
    return &devices;
}

const struct fact *detected_fact(enum name name) {
    static bool has_looked[2];
    bool asks_opencl = is_about_accelerators(name);
    if (!has_looked[asks_opencl] && asks_opencl) {
        describe_accelerators(opencl_devices(), take_fact);
        add_native_backend(&detected);
        if (detected.facts[NAME_ACC_TYPE].value.form && !detected.facts[NAME_ACC_BACKEND].value.form)
            take_fact(NAME_ACC_BACKEND, "opencl");
    }
    if (!has_looked[asks_opencl] && !asks_opencl)
        detector()->detect(cpu_count(), take_fact);
    has_looked[asks_opencl] = true;
    return &detected.facts[name];
}

const struct fact *machine_fact(const struct key *key) {
    const struct platform *file = platform_file(NULL);
    const struct value *count = &file->facts[NAME_ACC_COUNT].value;
    bool is_ruled_out = is_about_accelerators(key->name) && count->form && count->least == 0;
    if (key->name != USERS_NAME && !file->facts[key->name].value.form && !is_ruled_out)
        detected_fact(key->name);
    return overridden_fact(file, &detected, key);
}
