#include "platform/machine.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>

#include "core/fatal.h"
#include "core/modules.h"
#include "core/names.h"
#include "core/settings.h"
#include "platform/accelerators.h"
#include "platform/detect-ops.h"
#include "platform/toml.h"

#define MODULE_FILE "libspar-platform.so"
#define DEFAULT_FILE "Platform.toml"

static struct platform from_file, detected;

/* Returns false if the default file is not there. */
static bool read_file(const char *path, bool is_named) {
    static char bytes[LARGEST_PLATFORM_FILE + 1];
    FILE *file = fopen(path, "rbe");
    if (!file && !is_named && errno == ENOENT)
        return false;
    size_t size = file ? fread(bytes, 1, sizeof bytes, file) : 0;
    if ((!file || ferror(file)) && is_named)
        fatal("SPAR_PLATFORM is \"%s\", which cannot be read (%m); name a platform file, or unset it", path);
    if (!file || ferror(file))
        fatal("cannot read %s (%m); mend or remove it, or name another in SPAR_PLATFORM", path);
    fclose(file);
    if (size > LARGEST_PLATFORM_FILE)
        fatal("%s is over the limit of %d KiB for a platform file; shorten it%s", path, LARGEST_PLATFORM_FILE >> 10,
              is_named ? ", or check SPAR_PLATFORM" : "");
    struct complaint complaint;
    int line = parse_platform(bytes, size, &from_file, &complaint);
    if (line)
        fatal("%s:%d: %s", path, line, complaint.text);
    return true;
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
    if (ops)
        return ops;
    void *library = open_module(MODULE_FILE, RTLD_NOW | RTLD_LOCAL);
    ops = library ? dlsym(library, SPAR_DETECT_OPS_SYMBOL) : NULL;
    if (!ops || ops->version != SPAR_ABI_VERSION)
        fatal("cannot load " MODULE_FILE " (%s); install hwloc, then SPar again",
              ops ? "it belongs to another version of SPar" : dlerror());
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
