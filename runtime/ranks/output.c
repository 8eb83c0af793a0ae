#include "ranks/output.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/fatal.h"
#include "ranks/progress.h"
#include "ranks/protocol.h"

enum { CHANNELS = 2, PIECE_BYTES = 4096 };

static FILE *file_of(int channel) {
    return channel ? stderr : stdout;
}

static int descriptor_of(int channel) {
    return channel ? STDERR_FILENO : STDOUT_FILENO;
}

/* The root */

static struct stat first_stderr;

/* The progress lock guards the lists. */
static LIST_OF(char) waiting[CHANNELS];
static atomic_bool has_waiting_output;

void note_first_stderr(void) {
    fstat(fileno(stderr), &first_stderr);
}

bool is_stderr_redirected(void) {
    struct stat now;
    return fstat(fileno(stderr), &now) != 0 || now.st_dev != first_stderr.st_dev || now.st_ino != first_stderr.st_ino;
}

/* The FILE is locked. */
static void write_channel(int channel) {
    fwrite_unlocked(waiting[channel].items, 1, waiting[channel].count, file_of(channel));
    waiting[channel].count = 0;
    funlockfile(file_of(channel));
}

void take_output(struct message *message) {
    for (int channel = 0; channel < CHANNELS; channel++) {
        size_t bytes = *MESSAGE_TAKE(message, uint64_t, 1), start = waiting[channel].count;
        const char *text = MESSAGE_TAKE(message, char, bytes);
        if (!bytes)
            continue;
        LIST_SPLICE(&waiting[channel], start, 0, bytes);
        memcpy(waiting[channel].items + start, text, bytes);
        if (ftrylockfile(file_of(channel)) == 0)
            write_channel(channel);
        else
            has_waiting_output = true;
    }
}

void write_waiting_output(void) {
    if (!has_waiting_output || !atomic_exchange(&has_waiting_output, false))
        return;
    for (int channel = 0; channel < CHANNELS; channel++) {
        flockfile(file_of(channel));
        lock_progress();
        write_channel(channel);
        unlock_progress();
    }
}

void take_items_output(struct message *message, struct run *run) {
    for (uint64_t count = *MESSAGE_TAKE(message, uint64_t, 1); count; count--) {
        struct output_record record = *MESSAGE_TAKE(message, struct output_record, 1);
        if (record.descriptor > STDERR_FILENO || record.kind > OUTPUT_FLUSH)
            message_is_damaged(message);
        struct output output = {.file = record.descriptor ? file_of(record.descriptor == STDERR_FILENO) : NULL,
                                .kind = record.kind,
                                .text = MESSAGE_TAKE(message, char, record.bytes),
                                .bytes = record.bytes};
        output_log_receive(run, record.item, &output);
    }
}

/* A serving rank */

static struct capture {
    atomic_bool is_on;
    int original; /* where the descriptor led; it now leads to a file in memory */
    off_t sent;
} captures[CHANNELS];

static bool capture_channel(int channel) {
    struct capture *capture = &captures[channel];
    if (capture->is_on)
        return true;
    fflush(file_of(channel));
    int memory = memfd_create("spar-output", MFD_CLOEXEC);
    if (memory < 0)
        return false;
    capture->original = fcntl(descriptor_of(channel), F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    capture->sent = 0;
    capture->is_on =
        capture->original >= 0 && fcntl(memory, F_SETFL, O_APPEND) == 0 && dup2(memory, descriptor_of(channel)) >= 0;
    close(memory);
    return capture->is_on;
}

static void release_channel(int channel) {
    struct capture *capture = &captures[channel];
    if (!atomic_exchange(&capture->is_on, false))
        return;
    char piece[PIECE_BYTES];
    for (ssize_t bytes; (bytes = pread(descriptor_of(channel), piece, sizeof piece, capture->sent)) > 0;) {
        (void)!write(capture->original, piece, (size_t)bytes);
        capture->sent += bytes;
    }
    dup2(capture->original, descriptor_of(channel));
    close(capture->original);
}

bool capture_output(bool with_stderr) {
    if (!with_stderr)
        release_channel(1);
    return capture_channel(0) && (!with_stderr || capture_channel(1));
}

void release_output(void) {
    for (int channel = 0; channel < CHANNELS; channel++)
        release_channel(channel);
}

/* With the FILE's lock, no call of printf is cut in two. */
static size_t unsent_bytes(int channel) {
    if (!captures[channel].is_on)
        return 0;
    flockfile(file_of(channel));
    fflush_unlocked(file_of(channel));
    off_t end = lseek(descriptor_of(channel), 0, SEEK_END);
    funlockfile(file_of(channel));
    return end > captures[channel].sent ? (size_t)(end - captures[channel].sent) : 0;
}

void add_output(struct message *message) {
    for (int channel = 0; channel < CHANNELS; channel++) {
        size_t bytes = unsent_bytes(channel);
        MESSAGE_PUT(message, uint64_t, bytes);
        if (!bytes)
            continue;
        off_t *sent = &captures[channel].sent;
        char *text = message_add(message, bytes);
        for (ssize_t got = 0; bytes; text += got, bytes -= (size_t)got, *sent += got)
            if ((got = pread(descriptor_of(channel), text, bytes, *sent)) <= 0)
                fatal("a stage has closed or replaced this rank's standard output; make the stage local");
        fallocate(descriptor_of(channel), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, *sent);
    }
}

void collect_output(const struct output *output, void *argument) {
    struct items_output *list = argument;
    MESSAGE_PUT(&list->records, struct output_record, .item = list->item, .bytes = output->bytes,
                .descriptor = output->file ? descriptor_of(output->file == stderr) : 0, .kind = output->kind);
    memcpy(message_add(&list->records, output->bytes), output->text, output->bytes);
    list->count++;
}

void add_items_output(struct message *message, struct items_output *list) {
    MESSAGE_PUT(message, uint64_t, list->count);
    if (list->count)
        memcpy(message_add(message, list->records.size), list->records.bytes, list->records.size);
    list->records.size = 0;
    list->count = 0;
}
