/* The functions that make, remove and look up files' names. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "interpose/items/hooks.h"
#include "interpose/items/paths.h"
#include "stream/deferred-effects.h"
#include "stream/turn.h"
#include "summaries/format.h"

#define RETURN_CREATING(folder, path, call)                                                                            \
    MAY_BE_SKIPPED(0);                                                                                                 \
    struct path_change change = begin_creating(folder, path);                                                          \
    int failure = call;                                                                                                \
    end_change(change, !failure);                                                                                      \
    return failure

/* The paths that the item in hand has lately found missing. */
static uint64_t *missing_path(const char *path, uint64_t *digest) {
    *digest = mix_key(key_of_name(path), item_in_hand(current_call));
    return &current_call->missing_paths[*digest % MISSING_PATHS];
}

static int note_if_missing(const char *path, int result) {
    uint64_t digest;
    if (result != 0 && errno == ENOENT && is_in_item() && current_call->run->has_helpers) {
        uint64_t *known = missing_path(path, &digest);
        *known = digest;
    }
    return result;
}

/* Whether the item has found the path missing since it last tried to make it. */
static bool take_if_missing(const char *path) {
    uint64_t digest;
    if (!is_in_item())
        return false;
    uint64_t *known = missing_path(path, &digest);
    if (*known != digest)
        return false;
    *known = 0;
    return true;
}

static bool is_folder(const char *path) {
    struct stat status;
    int saved_errno = errno;
    bool is_there = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
    errno = saved_errno;
    return is_there;
}

/* In the sequential loop, this item would have been the one to make it. */
static int make_folder(int folder, const char *path, mode_t mode) {
    RETURN_CREATING(folder, path, change.was_made_ahead ? 0 : mkdirat(folder, path, mode));
}

/* If an earlier item has made the folder since this one looked, the sequential loop would not have tried. */
static int hook_mkdirat(int folder, const char *path, mode_t mode) {
    int failure = make_folder(folder, path, mode);
    bool was_missing = folder == AT_FDCWD && take_if_missing(path);
    return failure && errno == EEXIST && was_missing && is_folder(path) ? 0 : failure;
}

static int hook_mkdir(const char *path, mode_t mode) {
    return hook_mkdirat(AT_FDCWD, path, mode);
}

static int hook_mkfifoat(int folder, const char *path, mode_t mode) {
    RETURN_CREATING(folder, path, mkfifoat(folder, path, mode));
}

static int hook_mkfifo(const char *path, mode_t mode) {
    return hook_mkfifoat(AT_FDCWD, path, mode);
}

static int hook_mknodat(int folder, const char *path, mode_t mode, dev_t device) {
    RETURN_CREATING(folder, path, mknodat(folder, path, mode, device));
}

static int hook_mknod(const char *path, mode_t mode, dev_t device) {
    return hook_mknodat(AT_FDCWD, path, mode, device);
}

static int hook_symlinkat(const char *target, int folder, const char *path) {
    RETURN_CREATING(folder, path, symlinkat(target, folder, path));
}

static int hook_symlink(const char *target, const char *path) {
    return hook_symlinkat(target, AT_FDCWD, path);
}

static int hook_linkat(int old_folder, const char *old_path, int folder, const char *path, int flags) {
    RETURN_CREATING(folder, path, linkat(old_folder, old_path, folder, path, flags));
}

static int hook_link(const char *old_path, const char *path) {
    return hook_linkat(AT_FDCWD, old_path, AT_FDCWD, path, 0);
}

static char *hook_mkdtemp(char *name) {
    char *made = mkdtemp(name);
    if (made)
        note_created(made);
    return made;
}

// clang-format off
#define CREATING(X)                                                                                                    \
    X(mkdir, hook_mkdir) X(mkdirat, hook_mkdirat) X(mkfifo, hook_mkfifo) X(mkfifoat, hook_mkfifoat)                    \
    X(mknod, hook_mknod) X(mknodat, hook_mknodat) X(symlink, hook_symlink) X(symlinkat, hook_symlinkat)                \
    X(link, hook_link) X(linkat, hook_linkat) X(mkdtemp, hook_mkdtemp)
// clang-format on
DEFINE_HOOKS(creating_hooks, CREATING)

/* An item's temporary files come and go without a wait. */
#define RETURN_REMOVING(folder, path, reason, call)                                                                    \
    MAY_BE_SKIPPED(0);                                                                                                 \
    bool is_own = await_unless_created(folder, path, reason);                                                          \
    int failure = call;                                                                                                \
    if (is_own && !failure)                                                                                            \
        forget_created(folder, path);                                                                                  \
    return failure

static int hook_unlinkat(int folder, const char *path, int flags) {
    RETURN_REMOVING(folder, path, "unlinkat", unlinkat(folder, path, flags));
}

static int hook_unlink(const char *path) {
    RETURN_REMOVING(AT_FDCWD, path, "unlink", unlink(path));
}

static int hook_rmdir(const char *path) {
    RETURN_REMOVING(AT_FDCWD, path, "rmdir", rmdir(path));
}

static int hook_remove(const char *path) {
    RETURN_REMOVING(AT_FDCWD, path, "remove", remove(path));
}

/* A folder would take along what the item has put in it. */
static bool takes_free_name(int old_folder, const char *old_path, int folder, const char *path) {
    int saved_errno = errno;
    struct stat status;
    bool is_free = fstatat(old_folder, old_path, &status, AT_SYMLINK_NOFOLLOW) == 0 && !S_ISDIR(status.st_mode) &&
                   fstatat(folder, path, &status, AT_SYMLINK_NOFOLLOW) != 0;
    errno = saved_errno;
    return is_free;
}

static int hook_renameat2(int old_folder, const char *old_path, int folder, const char *path, unsigned flags) {
    MAY_BE_SKIPPED(0);
    bool is_own = await_unless_created(old_folder, old_path, "rename");
    if (is_own && takes_free_name(old_folder, old_path, folder, path)) {
        struct path_change change = begin_creating(folder, path);
        int failure = renameat2(old_folder, old_path, folder, path, flags);
        end_change(change, !failure);
        if (!failure)
            forget_created(old_folder, old_path);
        return failure;
    }
    if (is_own)
        before_irreversible("rename");
    return renameat2(old_folder, old_path, folder, path, flags);
}

static int hook_renameat(int old_folder, const char *old_path, int folder, const char *path) {
    return hook_renameat2(old_folder, old_path, folder, path, 0);
}

static int hook_rename(const char *old_path, const char *path) {
    return hook_renameat2(AT_FDCWD, old_path, AT_FDCWD, path, 0);
}

// clang-format off
#define REMOVING(X)                                                                                                    \
    X(unlink, hook_unlink) X(unlinkat, hook_unlinkat) X(rmdir, hook_rmdir) X(remove, hook_remove)                      \
    X(rename, hook_rename) X(renameat, hook_renameat) X(renameat2, hook_renameat2)
// clang-format on
DEFINE_HOOKS(removing_hooks, REMOVING)

static void before_looking(void) {
    if (is_in_item())
        await_deferred_effects();
}

#define PROBE(name, type)                                                                                              \
    static int hook_##name(const char *path, type argument) {                                                          \
        MAY_BE_SKIPPED(-1);                                                                                            \
        before_looking();                                                                                              \
        return note_if_missing(path, name(path, argument));                                                            \
    }
PROBE(access, int)
PROBE(stat, struct stat *)
PROBE(stat64, struct stat64 *)
PROBE(lstat, struct stat *)
PROBE(lstat64, struct stat64 *)

// clang-format off
#define PROBING(X) X(access, hook_access) X(stat, hook_stat) X(stat64, hook_stat64) X(lstat, hook_lstat) X(lstat64, hook_lstat64)
// clang-format on
DEFINE_HOOKS(probing_hooks, PROBING)

#define LOOKS(X, name) X(name, before_looking())
// clang-format off
#define LOOKING(X)                                                                                                     \
    LOOKS(X, fstatat) LOOKS(X, fstatat64)            \
    LOOKS(X, statx) LOOKS(X, __xstat) LOOKS(X, __xstat64) LOOKS(X, __lxstat) LOOKS(X, __lxstat64)     \
    LOOKS(X, eaccess) LOOKS(X, euidaccess) LOOKS(X, faccessat) LOOKS(X, readlink) LOOKS(X, readlinkat)                 \
    LOOKS(X, __readlink_chk) LOOKS(X, __readlinkat_chk) LOOKS(X, realpath) LOOKS(X, __realpath_chk)                    \
    LOOKS(X, canonicalize_file_name) LOOKS(X, scandir) LOOKS(X, scandir64) LOOKS(X, scandirat) LOOKS(X, glob)          \
    LOOKS(X, glob64) LOOKS(X, ftw) LOOKS(X, ftw64) LOOKS(X, nftw) LOOKS(X, nftw64) LOOKS(X, fts_open)                  \
    LOOKS(X, getxattr) LOOKS(X, listxattr) LOOKS(X, statfs) LOOKS(X, statvfs)
// clang-format on
DEFINE_GUARDS(look_up_guards, LOOKING)
