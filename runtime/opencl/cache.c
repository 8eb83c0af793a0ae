/* Built programs on disk, in $XDG_CACHE_HOME/spar or ~/.cache/spar.

   An entry is a header, the key and the binary.  It is written under a name of its own and then renamed, so a reader
   sees all of one writer's work or none.  One that is damaged, or is for another key, counts as missing.  Nothing that
   goes wrong here is an error.  */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

#include "opencl/opencl.h"

enum { MOST_BYTES = 256 << 20, LARGEST_ENTRY = 32 << 20, MOST_WAITED_MILLISECONDS = 20000 };

#define ENTRY_PREFIX "kernel-"

struct header {
    char format[8];
    uint64_t key_size, binary_size, checksum;
};

/* FNV-1a */
static uint64_t hash(const void *bytes, size_t size) {
    uint64_t value = 0xcbf29ce484222325;
    for (size_t i = 0; i < size; i++)
        value = (value ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3;
    return value;
}

static struct header header_for(const char *key, const unsigned char *binary, size_t size) {
    return (struct header){
        .format = "SPar-2", .key_size = strlen(key), .binary_size = size, .checksum = hash(binary, size)};
}

/* A binary is code, so the folder must be one that nobody else can write to.  */
static int open_folder(void) {
    const char *base = secure_getenv("XDG_CACHE_HOME"), *home = secure_getenv("HOME");
    char path[PATH_MAX];
    if (!base || *base != '/')
        base = NULL;
    if (!base && (!home || *home != '/'))
        return -1;
    int length = snprintf(path, sizeof path, "%s%s", base ? base : home, base ? "" : "/.cache");
    if (length + sizeof "/spar" > sizeof path)
        return -1;
    mkdir(path, 0700);
    mkdir(strcat(path, "/spar"), 0700);
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    struct stat facts;
    if (folder < 0 ||
        (fstat(folder, &facts) == 0 && facts.st_uid == geteuid() && !(facts.st_mode & (S_IWGRP | S_IWOTH))))
        return folder;
    close(folder);
    return -1;
}

static void name_entry(char name[static NAME_MAX], const char *key) {
    snprintf(name, NAME_MAX, ENTRY_PREFIX "%016" PRIx64, hash(key, strlen(key)));
}

/* A byte of one file stands for each key.  The wait has an end, since the holder may have been stopped.  */
int opencl_lock_entry(const char *key) {
    int folder = open_folder();
    if (folder < 0)
        return -1;
    int file = openat(folder, ".locks", O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    close(folder);
    struct flock byte = {.l_type = F_WRLCK, .l_start = (off_t)(hash(key, strlen(key)) % INT32_MAX), .l_len = 1};
    for (int waited = 0; waited < MOST_WAITED_MILLISECONDS; waited++) {
        if (fcntl(file, F_OFD_SETLK, &byte) == 0 || errno != EAGAIN)
            break;
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
    return file;
}

/* A child of fork may have the file open still.  */
void opencl_unlock_entry(int lock) {
    if (lock < 0)
        return;
    fcntl(lock, F_OFD_SETLK, &(struct flock){.l_type = F_UNLCK});
    close(lock);
}

static unsigned char *read_entry(int file, const char *key, size_t *size) {
    struct header header;
    size_t key_size = strlen(key);
    if (read(file, &header, sizeof header) != sizeof header || header.key_size != key_size ||
        header.binary_size > LARGEST_ENTRY)
        return NULL;
    *size = header.binary_size;
    unsigned char *bytes = malloc(key_size + *size);
    if (bytes && read(file, bytes, key_size + *size) == (ssize_t)(key_size + *size) && !memcmp(bytes, key, key_size)) {
        struct header expected = header_for(key, memmove(bytes, bytes + key_size, *size), *size);
        if (!memcmp(&header, &expected, sizeof header))
            return bytes;
    }
    free(bytes);
    return NULL;
}

unsigned char *opencl_load_binary(const char *key, size_t *size) {
    char name[NAME_MAX];
    name_entry(name, key);
    int folder = open_folder();
    if (folder < 0)
        return NULL;
    int file = openat(folder, name, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    close(folder);
    if (file < 0)
        return NULL;
    unsigned char *binary = read_entry(file, key, size);
    if (binary)
        futimens(file, NULL); /* in use, so not the next to go */
    close(file);
    return binary;
}

/* Removes the least recently used entry, if they hold too much.  Returns whether it did.  */
static bool remove_oldest(DIR *listing) {
    char oldest[NAME_MAX + 1] = "";
    time_t oldest_time = 0;
    off_t bytes = 0;
    rewinddir(listing);
    /* cppcheck-suppress readdirCalled ; no other thread has this listing */
    for (const struct dirent *entry; (entry = readdir(listing));) {
        struct stat facts;
        if (strncmp(entry->d_name, ENTRY_PREFIX, strlen(ENTRY_PREFIX)) != 0 ||
            fstatat(dirfd(listing), entry->d_name, &facts, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        bytes += facts.st_size;
        if (*oldest && facts.st_mtime >= oldest_time)
            continue;
        oldest_time = facts.st_mtime;
        strcpy(oldest, entry->d_name);
    }
    return bytes > MOST_BYTES && unlinkat(dirfd(listing), oldest, 0) == 0;
}

void opencl_save_binary(const char *key, const unsigned char *binary, size_t size) {
    int folder = size <= LARGEST_ENTRY ? open_folder() : -1;
    if (folder < 0)
        return;
    char name[NAME_MAX], draft[2 * NAME_MAX];
    name_entry(name, key);
    snprintf(draft, sizeof draft, "%s.%ld", name, (long)gettid());
    int file = openat(folder, draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file >= 0) {
        struct header header = header_for(key, binary, size);
        const struct iovec parts[] = {{&header, sizeof header}, {(void *)key, header.key_size}, {(void *)binary, size}};
        bool whole = writev(file, parts, 3) == (ssize_t)(sizeof header + header.key_size + size);
        if (close(file) != 0 || !whole || renameat(folder, draft, folder, name) != 0)
            unlinkat(folder, draft, 0);
    }
    DIR *listing = fdopendir(folder);
    if (!listing) {
        close(folder);
        return;
    }
    while (remove_oldest(listing)) {}
    closedir(listing);
}
