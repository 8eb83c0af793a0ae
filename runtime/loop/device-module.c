#include "loop/device-module.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "core/settings.h"

#define MODULE_FILE "libspar-opencl.so"

static const struct spar_device_ops *module;
static const struct spar_kernel_ops *kernel_ops;
static bool is_named, is_forked_child;

static void note_fork(void) { is_forked_child = true; }

/* A driver does not survive fork.  */
__attribute__((constructor)) static void watch_forks(void) {
    if (pthread_atfork(NULL, NULL, note_fork) != 0) fatal("out of memory");
}

static void *open_beside_libspar(void) {
    Dl_info symbol;
    void *self;
    char path[PATH_MAX + sizeof "/" MODULE_FILE];
    if (!dladdr1(&module, &symbol, &self, RTLD_DL_LINKMAP) || dlinfo(self, RTLD_DI_ORIGIN, path) != 0) return NULL;
    return dlopen(strcat(path, "/" MODULE_FILE), RTLD_NOW | RTLD_LOCAL);
}

static const struct spar_device_ops *load_module(struct spar_fault *fault) {
    void *library = open_beside_libspar();
    const struct spar_device_ops *found = library ? dlsym(library, SPAR_DEVICE_OPS_SYMBOL) : NULL;
    kernel_ops = library ? dlsym(library, SPAR_KERNEL_OPS_SYMBOL) : NULL;
    if (found && kernel_ops && found->version == SPAR_DEVICE_OPS_VERSION) return found;
    /* Without the module, or the OpenCL library that it needs, the machine simply has no device.  */
    fault->no_device = !library;
    const char *why = found ? "it belongs to another version of SPar" : dlerror();
    snprintf(fault->text, sizeof fault->text, "cannot load " MODULE_FILE " (%s); install OpenCL, then SPar again",
             why ? why : "libspar's folder is unknown");
    return NULL;
}

static void open_device(void) {
    const char *choice = setting_text("SPAR_DEVICE");
    if (!choice) choice = "auto";
    if (strcmp(choice, "host") == 0) return;
    is_named = strcmp(choice, "auto") != 0;
    struct spar_fault fault = {0};
    const struct spar_device_ops *loaded = load_module(&fault);
    if (loaded && loaded->open(choice, &fault))
        module = loaded;
    else if (is_named)
        fatal("SPAR_DEVICE is \"%s\", but %s; it takes auto, host, gpu, cpu or part of a device's name", choice,
              fault.text);
    else if (!fault.no_device)
        notice("marked loops run on the host: %s", fault.text);
}

const struct spar_device_ops *device_module(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (is_forked_child) return NULL;
    pthread_once(&once, open_device);
    return module;
}

const struct spar_kernel_ops *device_kernel_ops(void) { return kernel_ops; }

bool device_is_named(void) { return is_named; }
