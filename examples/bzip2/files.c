#define _POSIX_C_SOURCE 200809L
#include "files.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *_Atomic unfinished_output;

static void remove_unfinished_output(void) {
    const char *name = unfinished_output;
    if (name) unlink(name);
}

static void end_by_signal(int number) {
    remove_unfinished_output();
    signal(number, SIG_DFL);
    raise(number);
}

static void clean_up_on(int number) {
    if (signal(number, end_by_signal) == SIG_IGN) signal(number, SIG_IGN);
}

struct file open_input(const char *name) {
    if (!name) return (struct file){stdin, "standard input"};
    FILE *stream = fopen(name, "rb");
    if (!stream) err(EXIT_FAILURE, "cannot open %s", name);
    return (struct file){stream, name};
}

struct file create_output(const char *name, const struct file *in) {
    if (!name) return (struct file){stdout, "standard output"};
    struct stat input;
    if (fstat(fileno(in->stream), &input) != 0) err(EXIT_FAILURE, "cannot read %s", in->name);
    int descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL, input.st_mode & 0777);
    if (descriptor < 0 && errno == EEXIST) errx(EXIT_FAILURE, "%s already exists; remove it, or use -c", name);
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (!stream) err(EXIT_FAILURE, "cannot create %s", name);
    unfinished_output = name;
    atexit(remove_unfinished_output);
    clean_up_on(SIGHUP);
    clean_up_on(SIGINT);
    clean_up_on(SIGTERM);
    return (struct file){stream, name};
}

void finish_output(struct file *out) {
    if (fclose(out->stream) != 0) err(EXIT_FAILURE, "cannot write %s", out->name);
    unfinished_output = NULL;
}

size_t read_bytes(struct file *in, char *bytes, size_t size) {
    size_t count = fread(bytes, 1, size, in->stream);
    if (ferror(in->stream)) err(EXIT_FAILURE, "cannot read %s", in->name);
    return count;
}

void write_bytes(struct file *out, const char *bytes, size_t size) {
    if (fwrite(bytes, 1, size, out->stream) != size) err(EXIT_FAILURE, "cannot write %s", out->name);
}

void *allocate(size_t size) {
    void *memory = malloc(size);
    if (!memory) errx(EXIT_FAILURE, "out of memory");
    return memory;
}
