/* The functions that make descriptors. */
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "interpose/items/handles.h"
#include "interpose/items/hooks.h"
#include "interpose/items/input.h"
#include "interpose/items/paths.h"
#include "stream/deferred-effects.h"
#include "stream/resources.h"

#define SITE __builtin_return_address(0)

static void opened(struct opened handle) {
    after_opening(handle.descriptor);
    note_opened(handle);
}

static int open_in_item(int folder, const char *path, int flags, mode_t mode, const void *site) {
    MAY_BE_SKIPPED(-1);
    int saved_errno = errno, descriptor;
    unsigned tries = 0;
    struct path_change change;
    before_opening();
    do {
        errno = saved_errno;
        change = begin_opening(folder, path, flags);
        descriptor = openat(folder, path, flags, mode);
        end_change(change, descriptor >= 0);
    } while (descriptor < 0 && should_try_again(&tries));
    if (descriptor >= 0)
        opened((struct opened){.descriptor = descriptor,
                               .is_private = change.is_private,
                               .written_path = change.written_path,
                               .site = site});
    return descriptor;
}

static mode_t mode_among(int flags, va_list arguments) {
    return flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(arguments, mode_t) : 0;
}

static int hook_open(const char *path, int flags, ...) {
    va_list arguments;
    va_start(arguments, flags);
    mode_t mode = mode_among(flags, arguments);
    va_end(arguments);
    return is_in_item() ? open_in_item(AT_FDCWD, path, flags, mode, SITE) : open(path, flags, mode);
}

static int hook_openat(int folder, const char *path, int flags, ...) {
    va_list arguments;
    va_start(arguments, flags);
    mode_t mode = mode_among(flags, arguments);
    va_end(arguments);
    return is_in_item() ? open_in_item(folder, path, flags, mode, SITE) : openat(folder, path, flags, mode);
}

static int hook_creat(const char *path, mode_t mode) {
    return is_in_item() ? open_in_item(AT_FDCWD, path, O_WRONLY | O_CREAT | O_TRUNC, mode, SITE) : creat(path, mode);
}

static int flags_of_mode(const char *mode) {
    size_t length = strcspn(mode, ",");
    int access = memchr(mode, '+', length) ? O_RDWR : *mode == 'r' ? O_RDONLY : O_WRONLY;
    int creation = *mode == 'w' ? O_CREAT | O_TRUNC : *mode == 'a' ? O_CREAT | O_APPEND : 0;
    return access | creation | (creation && memchr(mode, 'x', length) ? O_EXCL : 0);
}

static FILE *hook_fopen(const char *path, const char *mode) {
    if (!is_in_item())
        return fopen(path, mode);
    MAY_BE_SKIPPED(NULL);
    int saved_errno = errno;
    unsigned tries = 0;
    struct path_change change;
    FILE *file;
    before_opening();
    do {
        errno = saved_errno;
        change = begin_opening(AT_FDCWD, path, flags_of_mode(mode));
        file = fopen(path, mode);
        end_change(change, file);
    } while (!file && should_try_again(&tries));
    if (file)
        opened((struct opened){.descriptor = fileno(file),
                               .file = file,
                               .is_private = change.is_private,
                               .written_path = change.written_path,
                               .site = SITE});
    return file;
}

static DIR *hook_opendir(const char *path) {
    if (!is_in_item())
        return opendir(path);
    int descriptor = open_in_item(AT_FDCWD, path, O_RDONLY | O_NONBLOCK | O_DIRECTORY | O_CLOEXEC, 0, NULL);
    DIR *folder = descriptor < 0 ? NULL : fdopendir(descriptor);
    if (folder)
        note_opened((struct opened){.descriptor = descriptor, .folder = folder, .site = SITE});
    else if (descriptor >= 0)
        close(descriptor);
    return folder;
}

/* Sets `result` to `call`, which is made again while it `fails` for want of descriptors. */
#define TRY_TO_OPEN(result, call, fails)                                                                               \
    before_opening();                                                                                                  \
    for (unsigned tries = 0, saved_errno = (unsigned)errno; result = call, (fails) && should_try_again(&tries);)       \
    errno = (int)saved_errno

static int opened_privately(int descriptor, const void *site) {
    if (descriptor >= 0)
        opened((struct opened){.descriptor = descriptor, .is_private = true, .site = site});
    return descriptor;
}

static FILE *hook_tmpfile(void) {
    if (!is_in_item())
        return tmpfile();
    FILE *file;
    TRY_TO_OPEN(file, tmpfile(), !file);
    if (file)
        opened((struct opened){.descriptor = fileno(file), .file = file, .is_private = true, .site = SITE});
    return file;
}

/* A failed try has filled in the name. */
static int make_temporary(char *name, int suffix, int flags, const void *site) {
    static const char blank[] = "XXXXXX";
    size_t length = strlen(name), blanks = strlen(blank);
    char *place = suffix >= 0 && length >= blanks + (size_t)suffix ? name + length - suffix - blanks : NULL;
    if (!is_in_item() || !place || memcmp(place, blank, blanks) != 0)
        return mkostemps(name, suffix, flags);
    int descriptor;
    await_deferred_effects();
    TRY_TO_OPEN(descriptor, (memcpy(place, blank, blanks), mkostemps(name, suffix, flags)), descriptor < 0);
    if (descriptor >= 0)
        note_created(name);
    return opened_privately(descriptor, site);
}

static int hook_mkstemp(char *name) {
    return make_temporary(name, 0, 0, SITE);
}

static int hook_mkstemps(char *name, int suffix) {
    return make_temporary(name, suffix, 0, SITE);
}

static int hook_mkostemp(char *name, int flags) {
    return make_temporary(name, 0, flags, SITE);
}

static int hook_mkostemps(char *name, int suffix, int flags) {
    return make_temporary(name, suffix, flags, SITE);
}

static int hook_socket(int domain, int type, int protocol) {
    if (!is_in_item())
        return socket(domain, type, protocol);
    int descriptor;
    TRY_TO_OPEN(descriptor, socket(domain, type, protocol), descriptor < 0);
    return opened_privately(descriptor, SITE);
}

static int hook_memfd_create(const char *name, unsigned flags) {
    if (!is_in_item())
        return memfd_create(name, flags);
    int descriptor;
    TRY_TO_OPEN(descriptor, memfd_create(name, flags), descriptor < 0);
    return opened_privately(descriptor, SITE);
}

static int accept_at(int listener, struct sockaddr *address, socklen_t *size, int flags, const void *site) {
    if (!is_in_item())
        return accept4(listener, address, size, flags);
    int descriptor;
    before_taking(listener, "accept");
    TRY_TO_OPEN(descriptor, accept4(listener, address, size, flags), descriptor < 0);
    return opened_privately(descriptor, site);
}

static int hook_accept(int listener, struct sockaddr *address, socklen_t *size) {
    return accept_at(listener, address, size, 0, SITE);
}

static int hook_accept4(int listener, struct sockaddr *address, socklen_t *size, int flags) {
    return accept_at(listener, address, size, flags, SITE);
}

static int opened_pair(int failure, const int ends[2], const void *site) {
    for (int i = 0; i < 2 && !failure; i++)
        opened_privately(ends[i], site);
    return failure;
}

static int make_pipe(int ends[2], int flags, const void *site) {
    if (!is_in_item())
        return pipe2(ends, flags);
    int failure;
    TRY_TO_OPEN(failure, pipe2(ends, flags), failure);
    return opened_pair(failure, ends, site);
}

static int hook_pipe(int ends[2]) {
    return make_pipe(ends, 0, SITE);
}

static int hook_pipe2(int ends[2], int flags) {
    return make_pipe(ends, flags, SITE);
}

static int hook_socketpair(int domain, int type, int protocol, int ends[2]) {
    if (!is_in_item())
        return socketpair(domain, type, protocol, ends);
    int failure;
    TRY_TO_OPEN(failure, socketpair(domain, type, protocol, ends), failure);
    return opened_pair(failure, ends, SITE);
}

/* The copy of a descriptor that other items use shares its position, so it is not the item's own either. */
static int hook_dup(int original) {
    if (!is_in_item())
        return dup(original);
    int descriptor;
    TRY_TO_OPEN(descriptor, dup(original), descriptor < 0);
    if (descriptor >= 0 && is_own(current_call, original))
        opened(
            (struct opened){.descriptor = descriptor, .is_private = is_private(current_call, original), .site = SITE});
    else if (descriptor >= 0)
        after_opening(descriptor);
    return descriptor;
}

static FILE *hook_popen(const char *command, const char *mode) {
    if (!is_in_item())
        return popen(command, mode);
    MAY_BE_SKIPPED(NULL);
    FILE *file;
    before_irreversible("popen");
    TRY_TO_OPEN(file, popen(command, mode), !file);
    if (file)
        opened((struct opened){.descriptor = fileno(file), .is_private = true});
    return file;
}

static FILE *hook_fdopen(int descriptor, const char *mode) {
    FILE *file = fdopen(descriptor, mode);
    if (file && is_in_item())
        note_file(file);
    return file;
}

static FILE *opened_in_memory(FILE *file) {
    if (file && is_in_item())
        note_opened((struct opened){.descriptor = -1, .file = file});
    return file;
}

static FILE *hook_fmemopen(void *buffer, size_t size, const char *mode) {
    return opened_in_memory(fmemopen(buffer, size, mode));
}

static FILE *hook_open_memstream(char **buffer, size_t *size) {
    return opened_in_memory(open_memstream(buffer, size));
}

static FILE *hook_fopencookie(void *cookie, const char *mode, cookie_io_functions_t functions) {
    return opened_in_memory(fopencookie(cookie, mode, functions));
}

// clang-format off
#define OPENING(X)                                                                                                     \
    X(open, hook_open) X(open64, hook_open) X(__open_2, hook_open) X(__open64_2, hook_open)                            \
    X(openat, hook_openat) X(openat64, hook_openat) X(__openat_2, hook_openat) X(__openat64_2, hook_openat)            \
    X(creat, hook_creat) X(creat64, hook_creat) X(fopen, hook_fopen) X(fopen64, hook_fopen) X(opendir, hook_opendir)   \
    X(tmpfile, hook_tmpfile) X(tmpfile64, hook_tmpfile) X(mkstemp, hook_mkstemp) X(mkstemp64, hook_mkstemp)            \
    X(mkstemps, hook_mkstemps) X(mkstemps64, hook_mkstemps) X(mkostemp, hook_mkostemp) X(mkostemp64, hook_mkostemp)    \
    X(mkostemps, hook_mkostemps) X(mkostemps64, hook_mkostemps)
// clang-format on
DEFINE_HOOKS(opening_hooks, OPENING)

// clang-format off
#define OTHERS(X)                                                                                                      \
    X(socket, hook_socket) X(memfd_create, hook_memfd_create) X(accept, hook_accept) X(accept4, hook_accept4)          \
    X(pipe, hook_pipe) X(pipe2, hook_pipe2) X(socketpair, hook_socketpair) X(dup, hook_dup) X(popen, hook_popen)       \
    X(fdopen, hook_fdopen) X(fmemopen, hook_fmemopen) X(open_memstream, hook_open_memstream)                           \
    X(fopencookie, hook_fopencookie)
// clang-format on
DEFINE_HOOKS(descriptor_hooks, OTHERS)
