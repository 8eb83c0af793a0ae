#define _POSIX_C_SOURCE 200809L
#include "text.h"

#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FIRST_ROOM = 1 << 16, INSPECTED_BYTES = 1024 };

/* The text lasts as long as the program; this keeps a leak checker from reporting it. */
static char *volatile last_read;

static char *read_all(int file, const char *name, size_t *size) {
    char *bytes = NULL;
    for (size_t room = *size = 0;;) {
        char *grown = *size < room ? bytes : realloc(bytes, room = 2 * room + FIRST_ROOM);
        if (!grown) errx(EXIT_FAILURE, "%s does not fit in memory; give it as a file", name);
        bytes = grown;
        ssize_t count = read(file, bytes + *size, room - *size);
        if (count < 0) err(EXIT_FAILURE, "cannot read %s", name);
        if (count == 0) return last_read = bytes;
        *size += count;
    }
}

struct text read_text(const char *path) {
    int is_named = path && strcmp(path, "-") != 0, file = is_named ? open(path, O_RDONLY) : STDIN_FILENO;
    const char *name = is_named ? path : "the standard input";
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0) err(EXIT_FAILURE, "cannot open %s", name);
    size_t size = status.st_size;
    const char *bytes = is_named ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0) : MAP_FAILED;
    if (bytes == MAP_FAILED) bytes = read_all(file, name, &size);
    if (is_named) close(file);
    int is_utf16 = size >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0);
    if (is_utf16 || memchr(bytes, '\0', size < INSPECTED_BYTES ? size : INSPECTED_BYTES))
        errx(EXIT_FAILURE, "%s is UTF-16, or no text at all; save it as UTF-8 text", name);
    size_t mark = size >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    return (struct text){bytes + mark, bytes + size, name};
}

const char *next_line(const struct text *text, const char *place) {
    const char *newline = memchr(place, '\n', text->end - place);
    return newline ? newline + 1 : text->end;
}
