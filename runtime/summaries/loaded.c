#include "summaries/loaded.h"

#include <assert.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "summaries/outside.h"
#include "summaries/races.h"
#include "summaries/reach.h"
#include "summaries/thread-locals.h"
#include "core/sanitizer.h"
#include "core/loader.h"
#include "spar/abi-stream.h"

/* Finds the notes of every loaded object. */
struct search {
    void (*visit)(void *data, uint32_t version, const unsigned char *note, size_t size);
    struct program program;
    uint64_t key;
    const unsigned char *answer; /* of the region with that key */
    unsigned objects, notes;     /* that have summaries; in the last of those */
};

static int search_object(struct dl_phdr_info *object, size_t size, void *data) {
    (void)size;
    struct search *search = data;
    search->notes = 0;
    for (const ElfW(Phdr) *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum; segment++)
        if (segment->p_type == PT_NOTE)
            for_each_note((const unsigned char *)(object->dlpi_addr + segment->p_vaddr), segment->p_memsz,
                          segment->p_align, search->visit, search);
    return 0;
}

static void look_for_key(void *data, uint32_t version, const unsigned char *note, size_t size) {
    struct search *search = data;
    if (version != SUMMARY_VERSION)
        return;
    search->objects += !search->notes++;
    search->answer = search->answer ? search->answer : answer_in_note(note, size, search->key);
}

/* Returns whether the link's answer holds. */
static bool read_answer(uint64_t key, struct outside_effects *answer) {
    struct search search = {.visit = look_for_key, .key = key};
    each_loaded_object(search_object, &search);
    if (!search.answer || search.objects != 1)
        return false;
    memcpy(answer, search.answer, sizeof *answer);
    return answer->is_settled;
}

/* The functions of a library that another release built are known by their prototypes alone. */
static void add_note(void *data, uint32_t version, const unsigned char *note, size_t size) {
    struct search *search = data;
    if (version == SUMMARY_VERSION && !add_unit(&search->program, note, size))
        fatal("a summary in this program is damaged; rebuild it");
}

static struct body *find_region(const struct program *program, uint64_t key) {
    LIST_EACH (unit, &program->units)
        LIST_EACH (body, &(*unit)->bodies)
            if ((*body)->kind == BODY_REGION && (*body)->key == key)
                return *body;
    return NULL;
}

static void explain(const struct race *race, const char *graph) {
    const struct race_side *write = &race->write, *other = &race->other;
    const char *entry = write->entry ? write->entry : other->entry ? other->entry : "a library";
    const char *doubt = write->is_guess || other->is_guess ? ", for all that its prototype says" : "";
    notice("%s:%d: the %s%s runs in order, because of '%s'%s: %s %s %s at %s:%d, and %s %s it at %s:%d",
           race->region.file, race->region.number,
           graph                       ? "graph "
           : race->kind == REGION_LOOP ? "loop"
                                       : "stream",
           graph ? graph : "", entry, doubt, write->part, write->verb, race->memory, write->line.file,
           write->line.number, other->part, other->verb, other->line.file, other->line.number);
}

/* The caller frees the verdict's races.  `needs_calling_thread` may be null. */
static struct verdict settle(struct spar_assumptions *const *regions, size_t count, bool *needs_calling_thread) {
    struct search search = {.visit = add_note};
    each_loaded_object(search_object, &search);
    LIST_OF(struct body *) bodies = {0};
    for (size_t i = 0; i < count; i++) {
        struct body *body = find_region(&search.program, regions[i]->key);
        if (body && !is_cut_by_compiler(body))
            LIST_APPEND(&bodies, body);
        if (body && needs_calling_thread)
            *needs_calling_thread |= find_needed_thread_local(&search.program, body) != NULL;
    }
    struct verdict verdict = {0};
    if (bodies.count)
        verdict = settle_regions(&search.program, bodies.items, bodies.count, false);
    free(bodies.items);
    release_program(&search.program);
    return verdict;
}

static void explain_thread_local(uint64_t key) {
    struct program program = read_loaded_program();
    struct body *region = find_region(&program, key);
    const struct symbol *variable = find_needed_thread_local(&program, region);
    const struct operation *heading = region->operations.items;
    assert(variable && heading->code == OP_REGION);
    notice("%s:%d: the %s runs in order, because its calls may pass a value through the thread-local '%s', and each "
           "thread has its own; pass it as an argument, or name a function that needs no such value in shared(...)",
           file_in(region, heading->file), heading->line, heading->flags & OP_IS_LOOP ? "loop" : "stream",
           variable->name);
    release_program(&program);
}

/* Threads that come at once each do the work, so that no lock is held across a fork; only one speaks. */
enum spar_verdict settle_loaded(struct spar_assumptions *assumptions) {
    int saved_errno = errno;
    struct outside_effects answer = {0};
    struct verdict verdict = {0};
    if (!read_answer(assumptions->key, &answer))
        verdict = settle(&assumptions, 1, &answer.needs_calling_thread);
    enum spar_verdict result = verdict.races.count || answer.needs_calling_thread ? SPAR_RACES : SPAR_HOLDS;
    bool is_first = __atomic_exchange_n(&assumptions->verdict, result, __ATOMIC_RELAXED) == SPAR_UNSETTLED;
    if (is_first && verdict.races.count)
        explain(verdict.races.items, NULL);
    else if (is_first && answer.needs_calling_thread)
        explain_thread_local(assumptions->key);
    free(verdict.races.items);
    errno = saved_errno;
    return result;
}

struct program read_loaded_program(void) {
    struct search search = {.visit = add_note};
    each_loaded_object(search_object, &search);
    return search.program;
}

void find_loaded_reach(struct spar_callee_reach *asked) {
    int saved_errno = errno;
    struct program program = read_loaded_program();
    read_callee_reach(&program, asked);
    release_program(&program);
    errno = saved_errno;
}

/* Threads that come at once each do the work. */
static struct outside_effects *look_for_outside_effects(uint64_t key) {
    int saved_errno = errno;
    struct outside_effects *effects = malloc(sizeof *effects);
    if (!effects)
        fatal("out of memory");
    if (read_answer(key, effects))
        return effects;
    struct program program = read_loaded_program();
    struct body *region = find_region(&program, key);
    *effects = region ? outside_effects_in(&program, region)
                      : (struct outside_effects){.leaving_parts = UINT64_MAX,
                                                 .printing_parts = UINT64_MAX,
                                                 .waiting_parts = UINT64_MAX,
                                                 .changes_files = true,
                                                 .throws = true,
                                                 .may_fail = true,
                                                 .writes_atomically = true,
                                                 .refilled = 1 << SPAR_MOST_GUESSES};
    release_program(&program);
    errno = saved_errno;
    return effects;
}

const struct outside_effects *outside_effects_of(struct spar_assumptions *assumptions) {
    static const struct outside_effects none;
    if (!assumptions)
        return &none;
    void *known = __atomic_load_n(&assumptions->outside_effects, __ATOMIC_ACQUIRE);
    if (!known) {
        struct outside_effects *found = look_for_outside_effects(assumptions->key);
        announce_release(&assumptions->outside_effects);
        if (__atomic_compare_exchange_n(&assumptions->outside_effects, &known, found, false, __ATOMIC_ACQ_REL,
                                        __ATOMIC_ACQUIRE))
            return found;
        free(found);
    }
    announce_acquire(&assumptions->outside_effects);
    return known;
}

/* The first node remembers the last graph that it began, with the verdict in the lowest bit. */
bool must_fire_in_order(const char *graph, struct spar_assumptions *const *nodes, size_t count) {
    uint64_t digest = 0;
    bool assumes = false;
    for (size_t i = 0; i < count; i++) {
        digest = mix_key(digest, nodes[i]->key);
        assumes |= nodes[i]->verdict == SPAR_UNSETTLED;
    }
    if (!assumes)
        return false;
    digest = (digest | 2) & ~UINT64_C(1);
    uint64_t last = __atomic_load_n(&nodes[0]->last_graph, __ATOMIC_RELAXED);
    if ((last & ~UINT64_C(1)) == digest)
        return last & 1;
    struct verdict verdict = settle(nodes, count, NULL);
    bool races = verdict.races.count;
    if (races)
        explain(verdict.races.items, graph);
    free(verdict.races.items);
    __atomic_store_n(&nodes[0]->last_graph, digest | races, __ATOMIC_RELAXED);
    return races;
}
