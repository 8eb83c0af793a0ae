/* A speculative item that closes an input of the loop's only says so: after a jump the program may read on. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio_ext.h>
#include <string.h>
#include <unistd.h>

#include "interpose/items/handles.h"
#include "interpose/items/hooks.h"
#include "interpose/items/input.h"
#include "interpose/items/output.h"
#include "stream/input-log.h"
#include "stream/journal.h"

struct close_record {
    struct record record;
    struct opened handle;
};

static void forget(struct opened handle) {
    note_closed(handle.descriptor, handle.file);
    drop_unread(handle.descriptor);
}

static int close_now(struct opened handle) {
    forget(handle);
    return handle.file ? fclose(handle.file) : handle.folder ? closedir(handle.folder) : close(handle.descriptor);
}

static void commit_close(struct record *record) {
    close_now(((struct close_record *)record)->handle);
}

static const struct record_kind closes = {.commit = commit_close};
static const struct record_kind closes_anyway = {.commit = commit_close, .roll_back = commit_close};

/* No jump gives the handle back to an object of the C++ library, so nothing else would close it. */
static bool is_in_cxx_library(const void *site) {
    Dl_info found;
    return site && dladdr(site, &found) && strstr(found.dli_fname, "libstdc++");
}

/* The next open is meant to take a standard stream's place. */
static bool can_defer(struct opened handle) {
    if (handle.descriptor >= STDIN_FILENO && handle.descriptor <= STDERR_FILENO)
        return false;
    if (handle.file)
        return !__fwritable(handle.file);
    int saved_errno = errno, flags = fcntl(handle.descriptor, F_GETFL);
    errno = saved_errno;
    return flags >= 0 && (flags & O_ACCMODE) == O_RDONLY;
}

static bool is_own_handle(struct call *call, struct opened handle) {
    return handle.file ? is_own_file(call, handle.file) : handle.descriptor < 0 || is_own(call, handle.descriptor);
}

/* No logged read may be undone on a handle that is gone. */
static void forget_reads(struct opened handle) {
    uintptr_t key = handle.file     ? (uintptr_t)handle.file
                    : handle.folder ? (uintptr_t)handle.folder
                                    : (uintptr_t)handle.descriptor;
    for (struct call *call = current_call; call; call = call->run->enclosing)
        if (logs_input(call) && (call == current_call || !current_call->run->has_helpers) &&
            (handle.descriptor < 0 || !is_own(call, handle.descriptor)))
            input_log_forget(call, key);
}

/* Returns whether the close is deferred. */
static bool before_closing(struct opened handle, bool may_defer, const char *reason) {
    if (handle.file)
        await_output_of(handle.file, reason);
    for (struct call *call; (call = speculative_call()) && !is_own_handle(call, handle);) {
        if (may_defer && can_defer(handle)) {
            /* An enclosing item may yet undo reads of it. */
            bool is_lost = !call->run->enclosing && is_in_cxx_library(handle.site);
            struct close_record *record =
                (struct close_record *)record_create(is_lost ? &closes_anyway : &closes, sizeof *record);
            record->handle = handle;
            journal_add(call, &record->record);
            return true;
        }
        if (!await_certainty(call, reason))
            break;
    }
    forget_reads(handle);
    return false;
}

static int close_handle(struct opened handle, const char *reason) {
    MAY_BE_SKIPPED(0);
    return is_in_item() && before_closing(handle, true, reason) ? 0 : close_now(handle);
}

static int hook_close(int descriptor) {
    return close_handle((struct opened){.descriptor = descriptor}, "close");
}

static int hook_fclose(FILE *file) {
    return close_handle(
        (struct opened){.descriptor = descriptor_of(file), .file = file, .site = __builtin_return_address(0)},
        "fclose");
}

static int hook_closedir(DIR *folder) {
    return folder ? close_handle((struct opened){.descriptor = dirfd(folder),
                                                 .folder = folder,
                                                 .site = __builtin_return_address(0)},
                                 "closedir")
                  : (errno = EINVAL, -1);
}

/* These close too, but cannot be put off. */
static void before_replacing(struct opened handle, const char *reason) {
    if (is_in_item())
        before_closing(handle, false, reason);
    forget(handle);
}

static int hook_pclose(FILE *file) {
    before_replacing((struct opened){.descriptor = descriptor_of(file), .file = file}, "pclose");
    return pclose(file);
}

static FILE *hook_freopen(const char *path, const char *mode, FILE *file) {
    if (is_in_item())
        before_irreversible("freopen");
    before_replacing((struct opened){.descriptor = descriptor_of(file), .file = file}, "freopen");
    return freopen(path, mode, file);
}

static int hook_dup2(int original, int descriptor) {
    if (original != descriptor)
        before_replacing((struct opened){.descriptor = descriptor}, "dup2");
    return dup2(original, descriptor);
}

static int hook_dup3(int original, int descriptor, int flags) {
    if (original != descriptor)
        before_replacing((struct opened){.descriptor = descriptor}, "dup3");
    return dup3(original, descriptor, flags);
}

// clang-format off
#define CLOSING(X)                                                                                                     \
    X(close, hook_close) X(fclose, hook_fclose) X(closedir, hook_closedir) X(pclose, hook_pclose)                      \
    X(freopen, hook_freopen) X(freopen64, hook_freopen) X(dup2, hook_dup2) X(dup3, hook_dup3)
// clang-format on
DEFINE_HOOKS(closing_hooks, CLOSING)
