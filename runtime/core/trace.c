#include "core/trace.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "core/fatal.h"
#include "core/json.h"
#include "core/lists.h"
#include "core/names.h"
#include "core/wait.h"

/* Over all ranks.  An event takes about 140 bytes in the file. */
enum { MOST_EVENTS = 200000 };

/* Each thread has a track for itself and one for its device queue.  Perfetto wants them unique over all ranks. */
enum { TRACKS_PER_RANK = 20000 };

struct stored_event {
    struct trace_event event;
    unsigned track;
};

static struct {
    light_lock lock; /* guards all */
    char *path;
    int64_t origin;
    int rank;
    bool has_ranks;
    size_t most, taken; /* events of this process */
    uint64_t dropped;
    unsigned threads;
    LIST_OF(struct stored_event) events;
    LIST_OF(char *) adopted;
} trace = {.most = MOST_EVENTS};

static void stop_in_child(void) {
    observe(keeps_statistics, false);
}

__attribute__((constructor)) static void start_clock(void) {
    trace.origin = now_nanoseconds();
    pthread_atfork(NULL, NULL, stop_in_child);
}

int64_t trace_age(void) {
    return now_nanoseconds() - trace.origin;
}

void trace_share(int rank, int ranks, int64_t age) {
    lock_acquire(&trace.lock);
    trace.origin = now_nanoseconds() - age;
    trace.rank = rank;
    trace.has_ranks = true;
    trace.most = MOST_EVENTS / (size_t)ranks;
    lock_release(&trace.lock);
}

void trace_add(struct trace_event event) {
    static _Thread_local unsigned thread;
    if (!keeps_trace)
        return;
    int saved_errno = errno;
    lock_acquire(&trace.lock);
    if (trace.taken + trace.events.count < trace.most) {
        if (!thread)
            thread = ++trace.threads;
        event.name = intern_name(event.name);
        LIST_APPEND(&trace.events, (struct stored_event){.event = event,
                                                         .track = (2 * thread + event.is_on_device) % TRACKS_PER_RANK});
    } else {
        trace.dropped++;
    }
    lock_release(&trace.lock);
    errno = saved_errno;
}

/* printf's %f would follow the program's locale. */
static void write_microseconds(FILE *out, const char *key, int64_t nanoseconds) {
    if (nanoseconds < 0)
        nanoseconds = 0;
    fprintf(out, ",\"%s\":%" PRId64 ".%03d", key, nanoseconds / 1000, (int)(nanoseconds % 1000));
}

static void open_record(FILE *out, char phase, unsigned track, const char *name) {
    fprintf(out, ",\n{\"ph\":\"%c\",\"pid\":%d,\"tid\":%lld,\"name\":", phase, trace.rank + 1,
            (trace.rank + 1LL) * TRACKS_PER_RANK + track);
    json_write_string(out, name);
}

static void write_label(FILE *out, const char *key, unsigned track, const char *label) {
    open_record(out, 'M', track, key);
    fputs(",\"args\":{\"name\":", out);
    json_write_string(out, label);
    fputs("}}", out);
}

/* Each record starts with a comma. */
static void write_events(FILE *out) {
    static bool is_labelled[TRACKS_PER_RANK];
    char label[64];
    snprintf(label, sizeof label, "rank %d", trace.rank);
    write_label(out, "process_name", 0, trace.has_ranks ? label : program_invocation_short_name);
    LIST_EACH (stored, &trace.events) {
        const struct trace_event *event = &stored->event;
        if (!is_labelled[stored->track]) {
            snprintf(label, sizeof label, "%sthread %u", event->is_on_device ? "device, for " : "", stored->track / 2);
            write_label(out, "thread_name", stored->track, label);
            is_labelled[stored->track] = true;
        }
        open_record(out, 'X', stored->track, event->name);
        write_microseconds(out, "ts", event->start - trace.origin);
        write_microseconds(out, "dur", event->end - event->start);
        fprintf(out, ",\"cat\":\"%s\",\"args\":{\"%s\":%" PRIu64 "}}", event->category, event->unit, event->amount);
    }
}

char *trace_take_text(uint64_t *dropped) {
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        fatal("out of memory");
    lock_acquire(&trace.lock);
    write_events(out);
    *dropped = trace.dropped;
    trace.taken += trace.events.count;
    trace.events.count = trace.dropped = 0;
    lock_release(&trace.lock);
    if (fclose(out) != 0)
        fatal("out of memory");
    return text;
}

void trace_adopt(const char *text, uint64_t dropped) {
    char *copy = strdup(text);
    if (!copy)
        fatal("out of memory");
    lock_acquire(&trace.lock);
    LIST_APPEND(&trace.adopted, copy);
    trace.dropped += dropped;
    lock_release(&trace.lock);
}

static int open_file(const char *path) {
    return open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
}

/* The program may change its folder, or close descriptors that it does not know. */
void trace_open(const char *path) {
    int file = open_file(path);
    if (file < 0)
        fatal("SPAR_TRACE is \"%s\", which cannot be written (%m); name a file in a folder of yours", path);
    close(file);
    if (!(trace.path = realpath(path, NULL)) && !(trace.path = strdup(path)))
        fatal("out of memory");
}

/* Other processes may have been given the same name. */
static bool write_file(void) {
    int file = open_file(trace.path);
    FILE *out = file < 0 ? NULL : fdopen(file, "w");
    if (!out)
        return false;
    flock(file, LOCK_EX);
    bool is_emptied = ftruncate(file, 0) == 0 || errno == EINVAL; /* a pipe or a device */
    fprintf(out, "{\"displayTimeUnit\":\"ns\",\"otherData\":{\"dropped events\":%" PRIu64 "},\"traceEvents\":[\n",
            trace.dropped);
    fprintf(out, "{\"ph\":\"M\",\"pid\":%d,\"name\":\"process_sort_index\",\"args\":{\"sort_index\":0}}",
            trace.rank + 1);
    write_events(out);
    LIST_EACH (text, &trace.adopted)
        fputs(*text, out);
    fputs("\n]}\n", out);
    bool is_written = fflush(out) == 0 && !ferror(out);
    return fclose(out) == 0 && is_written && is_emptied;
}

void trace_write(void) {
    lock_acquire(&trace.lock);
    if (!write_file())
        notice("SPAR_TRACE: cannot write %s: %m", trace.path);
    else if (trace.dropped)
        notice("SPAR_TRACE holds at most %d events, and lacks the last %" PRIu64 "; trace a shorter run to see those",
               MOST_EVENTS, trace.dropped);
    lock_release(&trace.lock);
}
