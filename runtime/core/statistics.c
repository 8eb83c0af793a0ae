#include "core/statistics.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "core/lists.h"
#include "core/wait.h"

struct adopted {
    int rank;
    char *text;
};

static light_lock lock;
static void (*writers[SECTIONS])(FILE *out);
static LIST_OF(struct adopted) adopted;

static void unlock_in_child(void) {
    lock = 0;
}

__attribute__((constructor)) static void watch_forks(void) {
    pthread_atfork(NULL, NULL, unlock_in_child);
}

void lock_statistics(enum section section, void (*write)(FILE *out)) {
    lock_acquire(&lock);
    writers[section] = write;
}

void unlock_statistics(void) {
    lock_release(&lock);
}

char *statistics_text(void) {
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        fatal("out of memory");
    lock_acquire(&lock);
    for (int section = 0; section < SECTIONS; section++)
        if (writers[section])
            writers[section](out);
    lock_release(&lock);
    if (fclose(out) != 0)
        fatal("out of memory");
    return text;
}

/* A rank that serves again sends its running totals. */
void statistics_adopt(int rank, const char *text) {
    char *copy = strdup(text);
    if (!copy)
        fatal("out of memory");
    LIST_EACH (known, &adopted) {
        if (known->rank != rank)
            continue;
        free(known->text);
        known->text = copy;
        return;
    }
    LIST_APPEND(&adopted, (struct adopted){.rank = rank, .text = copy});
}

static void print_lines(const char *prefix, const char *text) {
    for (size_t length; *text; text += length + (text[length] != '\0'))
        notice("%s%.*s", prefix, (int)(length = strcspn(text, "\n")), text);
}

void statistics_print(void) {
    char *text = statistics_text();
    print_lines("", *text || adopted.count ? text : "no stream or marked loop has run");
    free(text);
    LIST_EACH (other, &adopted) {
        char prefix[32];
        snprintf(prefix, sizeof prefix, "on rank %d: ", other->rank);
        print_lines(prefix, other->text);
    }
}

static struct figure scaled(double value, const char *const units[static 4]) {
    struct figure figure;
    int unit = 0;
    for (; value >= 999.5 && unit < 3; unit++)
        value /= 1000;
    int decimals = value >= 99.95 || unit == 0 ? 0 : value >= 9.995 ? 1 : 2;
    snprintf(figure.text, sizeof figure.text, "%.*f %s", decimals, value, units[unit]);
    return figure;
}

struct figure figure_of_time(double nanoseconds) {
    return scaled(nanoseconds, (const char *[]){"ns", "us", "ms", "s"});
}

struct figure figure_of_bytes(double bytes) {
    return scaled(bytes, (const char *[]){"B", "kB", "MB", "GB"});
}

struct figure figure_of_count(uint64_t count, const char *noun) {
    struct figure figure;
    snprintf(figure.text, sizeof figure.text, "%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
    return figure;
}
