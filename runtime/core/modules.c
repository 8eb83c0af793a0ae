#include "core/modules.h"

#include <dlfcn.h>
#include <limits.h>
#include <string.h>

void *open_module(const char *name, int flags) {
    Dl_info symbol;
    void *self;
    char path[PATH_MAX + NAME_MAX + 1];
    if (!dladdr1(__func__, &symbol, &self, RTLD_DL_LINKMAP) || dlinfo(self, RTLD_DI_ORIGIN, path) != 0)
        return NULL;
    return dlopen(strncat(strcat(path, "/"), name, NAME_MAX), flags);
}
