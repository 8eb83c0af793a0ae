#include "settle/report.h"

#include <stdio.h>
#include <string.h>

static void begin(struct source_line line, const char *kind) {
    fprintf(stderr, "%s:%d: %s: ", line.file, line.number, kind);
}

static bool is_same_line(struct source_line a, struct source_line b) {
    return a.number == b.number && !strcmp(a.file, b.file);
}

static void print_access(const struct race_side *side, const char *memory) {
    fprintf(stderr, "%s %s %s here", side->part, side->verb, memory);
    if (side->is_guess)
        fprintf(stderr, ", for all that the prototype of '%s' says", side->library);
    else if (side->library)
        fprintf(stderr, ", with '%s'", side->library);
}

static void note_call(const struct race_side *side) {
    if (is_same_line(side->call, side->line))
        return;
    begin(side->call, "note");
    if (side->entry)
        fprintf(stderr, "this call leads there, through '%s'\n", side->entry);
    else
        fprintf(stderr, "this call leads there\n");
}

static void note_fix(const struct race *race) {
    begin(race->region, "note");
    if (race->kind == REGION_LOOP && race->variable)
        fprintf(stderr,
                "if each iteration fills '%s' before it reads it, hand it down as an argument, and add 'private(%s)'",
                race->variable, race->variable);
    else if (race->kind == REGION_LOOP)
        fprintf(stderr, "give each iteration memory of its own, or make that call before or after the loop");
    else if (race->is_in_one_part)
        fprintf(stderr, "make %s 'serial', or give each call memory of its own", race->write.part);
    else
        fprintf(stderr, "leave that memory to one serial part, and hand the later ones a copy");
    const char *entry = race->write.entry ? race->write.entry : race->other.entry;
    if (race->kind != REGION_NODE && race->is_in_global && entry)
        fprintf(stderr, "; only if calls of '%s' may overlap, in any order, add 'shared(%s)'", entry, entry);
    fputc('\n', stderr);
    if (!race->write.is_guess && !race->other.is_guess)
        return;
    const struct race_side *guess = race->write.is_guess ? &race->write : &race->other;
    begin(guess->line, "note");
    fprintf(stderr, "if '%s' does less, compile its file with -fplugin=spar.so, or declare it with 'const' pointers\n",
            guess->library);
}

void report_race(const struct race *race) {
    static const char *const places[] = {
        [REGION_STREAM] = "a stream", [REGION_LOOP] = "a marked loop", [REGION_NODE] = "a graph"};
    static const char *const units[] = {
        [REGION_STREAM] = "item", [REGION_LOOP] = "iteration", [REGION_NODE] = "firing"};
    bool is_one_access = is_same_line(race->write.line, race->other.line) && race->write.part == race->other.part;
    begin(race->write.line, "error");
    fprintf(stderr, "race in %s: ", places[race->kind]);
    print_access(&race->write, race->memory);
    if (is_one_access)
        fprintf(stderr, ", in more than one %s at a time", units[race->kind]);
    fputc('\n', stderr);
    note_call(&race->write);
    if (!is_one_access) {
        begin(race->other.line, "note");
        fprintf(stderr, "meanwhile, for another %s, ", units[race->kind]);
        print_access(&race->other, "it");
        fputc('\n', stderr);
        if (!is_same_line(race->other.call, race->write.call))
            note_call(&race->other);
    }
    note_fix(race);
}

void report_stale_object(const char *path) {
    fprintf(stderr,
            "spar: error: '%s' has an object that another release of SPar compiled; rebuild all of its objects\n",
            path);
}

void report_region(struct body *region, const struct outside_effects *answer) {
    const struct operation *heading = region->operations.items;
    struct source_line line = {.file = file_in(region, heading->file), .number = heading->line};
    struct promises promised = promises_of(region);
    for (unsigned part = 0; part < 64; part++) {
        if (!((answer->serial_parts | answer->waiting_parts) >> part & 1))
            continue;
        begin(line, "note");
        fprintf(stderr,
                "part %u runs in order, because what it calls in other files keeps state, or leads to a library\n",
                part + 1);
    }
    if (promised.calls_library) {
        begin(line, "note");
        fputs("it rests on your word that the libraries that it calls are thread-safe\n", stderr);
    }
    if (promised.changes_files) {
        begin(line, "note");
        fputs("it rests on your word that no iteration uses a file that another writes\n", stderr);
    }
}
