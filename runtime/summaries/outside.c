#include "summaries/outside.h"
#include "summaries/callees.h"
#include "summaries/races.h"
#include "summaries/thread-locals.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { WORST = BODY_MAY_LEAVE | BODY_CHANGES_FILES, INLINE_USES = BODY_READS_INLINE | BODY_PRINTS_INLINE };

/* Parts are counted from 1 here.  The compiler has kept the calls of getc_unlocked in the region's own file. */
static unsigned flags_of_part(const struct body *region, int32_t part) {
    struct callee_search search = {0};
    unsigned flags = 0;
    for (visit_calls(&search, region, part); search.pending.count;) {
        const struct body *body = take_pending(&search);
        flags |= !body                        ? WORST
                 : body->unit == region->unit ? body->flags & ~(INLINE_USES | BODY_WRITES_ATOMICALLY)
                                              : body->flags;
        if (body)
            visit_calls(&search, body, 0);
    }
    release_search(&search);
    return flags;
}

/* Whether a part may call a function without a summary, other than through one that a clause names. */
static bool calls_library(const struct body *region, int32_t part, bool counts_system) {
    struct callee_search search = {0};
    LIST_EACH (operation, &region->operations)
        if (operation->code == OP_SHARE && operation->symbol)
            *map_at(&search.visited, symbol_in(region, operation->symbol)->number, 0) = true;
    visit_calls(&search, region, part);
    bool found = false;
    while (search.pending.count && !found) {
        const struct body *body = take_pending(&search);
        if (body && body->kind == BODY_FUNCTION)
            visit_calls(&search, body, 0);
        else
            found = counts_system || !body || !(body->flags & BODY_IS_FROM_SYSTEM);
    }
    release_search(&search);
    return found;
}

/* Such a library may keep state of its own, so the parts that call it must not overlap. */
static void find_library_callers(struct body *region, struct outside_effects *effects) {
    int32_t part = 0;
    uint64_t callers = 0;
    LIST_EACH (operation, &region->operations) {
        if (operation->code != OP_PART)
            continue;
        uint64_t bit = SPAR_PART_BIT(part);
        callers |= calls_library(region, ++part, false) ? bit : 0;
        effects->serial_parts |= operation->flags & OP_IS_UNVOUCHED && calls_library(region, part, true) ? bit : 0;
    }
    effects->waiting_parts = callers & (callers - 1) ? callers : 0;
}

static bool reaches(struct symbol *function, unsigned body_flags, bool (*is_sought)(const struct symbol *)) {
    struct callee_search search = {0};
    bool found = false;
    for (visit_callee(&search, function); search.pending.count && !found;) {
        const struct body *body = take_pending(&search);
        for (size_t i = 0; body && i < body->operations.count; i++) {
            const struct symbol *named = symbol_in(body, body->operations.items[i].symbol);
            found |= named && is_sought(named);
        }
        found |= body && body->flags & body_flags;
        if (body)
            visit_calls(&search, body, 0);
    }
    release_search(&search);
    return found;
}

static bool holds_pointers(const struct symbol *named) {
    return named->kind == SYMBOL_VARIABLE && named->flags & SYMBOL_HOLDS_POINTERS;
}

bool may_follow_globals(struct symbol *function) {
    return reaches(function, 0, holds_pointers);
}

static bool may_take_record(const struct symbol *named) {
    return named->kind == SYMBOL_VARIABLE ||
           (named->kind == SYMBOL_STATE && (!strcmp(named->name, "stdout") || !strcmp(named->name, "stderr")));
}

bool may_leave_record(struct symbol *function) {
    return reaches(function, BODY_PRINTS, may_take_record);
}

unsigned flags_of_callees(struct symbol *function) {
    struct callee_search search = {0};
    unsigned flags = 0;
    for (visit_callee(&search, function); search.pending.count && !(flags & BODY_HAS_HIDDEN_EFFECTS);) {
        bool is_direct = search.pending.items[search.pending.count - 1]->kind == SYMBOL_FUNCTION;
        const struct body *body = take_pending(&search);
        flags |= is_direct && body && body->kind == BODY_FUNCTION ? body->flags : BODY_HAS_HIDDEN_EFFECTS;
        if (body)
            visit_calls(&search, body, 0);
    }
    release_search(&search);
    return flags;
}

bool is_cut_by_compiler(struct body *region) {
    decode_body(region);
    LIST_EACH (operation, &region->operations)
        if (operation->code == OP_REGION)
            return operation->flags & OP_IS_UNVOUCHED;
    return false;
}

struct outside_effects outside_effects_in(struct program *program, struct body *region) {
    struct outside_effects effects = {0};
    decode_body(region);
    int32_t parts = 0, part = 0;
    bool may_check = false, has_guesses = false;
    LIST_EACH (operation, &region->operations) {
        parts += operation->code == OP_PART;
        has_guesses |= operation->code == OP_NEW && operation->flags & OP_IS_GUESSED;
    }
    LIST_EACH (operation, &region->operations) {
        /* The last part stands for the loop's copies. */
        if (operation->code != OP_PART || ++part == parts)
            continue;
        unsigned flags = flags_of_part(region, part);
        uint64_t bit = SPAR_PART_BIT(part - 1);
        bool is_sink = part == parts - 1 && operation->flags & OP_IS_SERIAL;
        effects.leaving_parts |= flags & BODY_MAY_LEAVE ? bit : 0;
        effects.throws |= (flags & BODY_THROWS) != 0;
        effects.may_fail |= (flags & (BODY_THROWS | BODY_MAY_RUN_OUT)) != 0;
        effects.writes_atomically |= flags & BODY_WRITES_ATOMICALLY && !is_sink;
        effects.printing_parts |= flags & BODY_PRINTS ? bit : 0;
        effects.inline_readers |= flags & BODY_READS_INLINE ? bit : 0;
        effects.inline_printers |= flags & BODY_PRINTS_INLINE && !is_sink ? bit : 0;
        effects.changes_files |= operation->flags & OP_IS_SERIAL && part > 1 && flags & BODY_CHANGES_FILES;
        may_check |= flags & BODY_CHECKS_OUTPUT && !is_sink;
    }
    if (is_cut_by_compiler(region))
        find_library_callers(region, &effects);
    if (may_check || has_guesses || is_cut_by_compiler(region))
        judge_parts(program, region, &effects);
    effects.needs_calling_thread = find_needed_thread_local(program, region) != NULL;
    effects.checking_parts = may_check ? effects.checking_parts : 0;
    return effects;
}

struct promises promises_of(struct body *region) {
    decode_body(region);
    struct promises found = {0};
    int32_t part = 0;
    LIST_EACH (operation, &region->operations) {
        if (operation->code != OP_PART)
            continue;
        part++;
        found.calls_library |= !is_cut_by_compiler(region) && calls_library(region, part, true);
        found.changes_files |= flags_of_part(region, part) & BODY_NAMES_FILES;
    }
    return found;
}
