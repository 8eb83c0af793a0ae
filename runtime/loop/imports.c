#include "loop/imports.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "core/lists.h"

/* A function, for one choice of address spaces.  */
struct instance {
    char *name;
    bool is_written;
};

struct linker {
    FILE *out;
    LIST_OF(struct instance) instances;
    struct spar_fault *fault;
};

static bool refuse(const struct linker *linker, const char *name, const char *why) {
    *linker->fault = (struct spar_fault){.is_lack_of_code = true};
    snprintf(linker->fault->text, sizeof linker->fault->text, "a kernel cannot call %.100s, because %.300s", name, why);
    return false;
}

static char *instantiate(const char *text, const char *spaces) {
    char *copy = strdup(text), *next = copy;
    if (!copy)
        fatal("out of memory");
    for (; *text; text++)
        *next++ = *text == SPAR_SPACE_OF ? spaces[*++text - 'a'] : *text;
    *next = '\0';
    return copy;
}

static bool add_callees(struct linker *linker, const char *text, const struct spar_import *imports);

static bool add_function(struct linker *linker, const char *spaces, const struct spar_import *import) {
    const struct spar_export *found = import->found;
    if (!found || found->function != import->function)
        return refuse(linker, import->name, "its file was not compiled with -flto -fspar-backend=gpu");
    if (!found->text)
        return refuse(linker, import->name, found->hindrance);
    if ((int64_t)strcspn(spaces, "_") != found->pointer_count)
        return refuse(linker, import->name, "its declaration does not match its definition");
    char *text = instantiate(found->text, spaces);
    bool is_linked = add_callees(linker, text, found->imports);
    fputs(text, linker->out);
    free(text);
    return is_linked;
}

/* CALL is what follows SPAR_IMPORT_PREFIX, up to the bracket.  It takes that over.  */
static bool add_callee(struct linker *linker, char *call, const struct spar_import *imports) {
    const char *name = strchr(call, '_') + 1;
    LIST_EACH (known, &linker->instances)
        if (strcmp(known->name, call) == 0) {
            free(call);
            return known->is_written || refuse(linker, strchr(known->name, '_') + 1, "it is recursive");
        }
    size_t index = linker->instances.count;
    LIST_APPEND(&linker->instances, (struct instance){.name = call});
    while (strcmp(imports->name, name) != 0)
        imports++;
    bool is_added = add_function(linker, call, imports);
    linker->instances.items[index].is_written = true;
    return is_added;
}

static bool add_callees(struct linker *linker, const char *text, const struct spar_import *imports) {
    while ((text = strstr(text, SPAR_IMPORT_PREFIX))) {
        text += strlen(SPAR_IMPORT_PREFIX);
        char *call = strndup(text, strcspn(text, "("));
        if (!call)
            fatal("out of memory");
        if (!add_callee(linker, call, imports))
            return false;
    }
    return true;
}

char *link_kernel(const struct spar_kernel *kernel, struct spar_fault *fault) {
    char *text;
    size_t size;
    struct linker linker = {.out = open_memstream(&text, &size), .fault = fault};
    if (!linker.out)
        fatal("out of memory");
    const char *own = strstr(kernel->source, SPAR_END_OF_PRELUDE);
    fwrite(kernel->source, 1, own - kernel->source, linker.out);
    bool is_linked = add_callees(&linker, own, kernel->imports);
    if (fputs(own, linker.out) == EOF || fclose(linker.out) != 0)
        fatal("out of memory");
    LIST_EACH (each, &linker.instances)
        free(each->name);
    free(linker.instances.items);
    if (is_linked)
        return text;
    free(text);
    return NULL;
}
