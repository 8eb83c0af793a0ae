#include "stream/call-stack.h"

#include <stdint.h>
#include <string.h>

#include "core/loader.h"
#include "summaries/format.h"
#include "summaries/loaded.h"

/* DWARF's encodings of a pointer. */
enum { OMITTED = 0xff, ULEB128 = 0x01 };

struct owner_search {
    uintptr_t address;
    enum frame_owner owner;
};

#pragma weak _Unwind_Backtrace
#pragma weak _Unwind_ForcedUnwind
#pragma weak _Unwind_GetIPInfo
#pragma weak _Unwind_GetLanguageSpecificData
#pragma weak _Unwind_GetRegionStart

struct spar_unwinder unwinder = SPAR_LINKED_UNWINDER;

void spar_offer_unwinder(const struct spar_unwinder *offered) {
    if (!unwinder.backtrace)
        unwinder = *offered;
}

static enum frame_owner owner_by_name(const char *path) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    if (strncmp(name, "libspar.", strlen("libspar.")) == 0 || strncmp(name, "libspar-", strlen("libspar-")) == 0)
        return FRAME_OF_RUNTIME;
    return strstr(name, "san.so") ? FRAME_OF_SANITIZER : FRAME_OF_LIBRARY;
}

bool is_runtime_library(const char *path) {
    return owner_by_name(path) != FRAME_OF_LIBRARY;
}

static uintptr_t address_of_call(struct _Unwind_Context *frame) {
    int is_interrupted;
    uintptr_t next = unwinder.get_ip(frame, &is_interrupted);
    return is_interrupted ? next : next - 1;
}

static void note_summary(void *data, uint32_t version, const unsigned char *note, size_t size) {
    (void)note;
    (void)size;
    struct owner_search *search = data;
    if (version == SUMMARY_VERSION)
        search->owner = FRAME_OF_PROGRAM;
}

static int look_at_object(struct dl_phdr_info *object, size_t size, void *data) {
    (void)size;
    struct owner_search *search = data;
    if (!segment_at(object, search->address))
        return 0;
    search->owner = owner_by_name(object->dlpi_name);
    for_each_loaded_note(object, note_summary, search);
    return 1;
}

enum frame_owner owner_of_frame(struct _Unwind_Context *frame) {
    struct owner_search search = {.address = address_of_call(frame), .owner = FRAME_OF_LIBRARY};
    each_loaded_object(look_at_object, &search);
    return search.owner;
}

static uintptr_t read_uleb128(const unsigned char **next) {
    uintptr_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
        unsigned char byte = *(*next)++;
        value |= (uintptr_t)(byte & 0x7f) << shift;
        if (!(byte & 0x80))
            return value;
    }
}

/* The table has the base of the landing pads, the place of the caught types, and then the call sites in ascending order.
   One in another form than GCC's is not trusted. */
enum frame_action action_of_frame(struct _Unwind_Context *frame) {
    const unsigned char *next = unwinder.get_table(frame);
    if (!next)
        return FRAME_HAS_NO_TABLE;
    if (*next++ != OMITTED)
        return FRAME_TERMINATES;
    if (*next++ != OMITTED)
        read_uleb128(&next);
    if (*next++ != ULEB128)
        return FRAME_TERMINATES;
    uintptr_t bytes = read_uleb128(&next), offset = address_of_call(frame) - unwinder.get_start(frame);
    for (const unsigned char *end = next + bytes; next < end;) {
        uintptr_t start = read_uleb128(&next);
        uintptr_t length = read_uleb128(&next);
        uintptr_t landing_pad = read_uleb128(&next);
        read_uleb128(&next); /* the action */
        if (offset - start < length)
            return landing_pad ? FRAME_CLEANS_UP : FRAME_PASSES;
    }
    return FRAME_TERMINATES;
}
