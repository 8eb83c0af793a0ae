#include "ranks/constants.h"

#include <fenv.h>
#include <locale.h>
#include <string.h>

#include "marshal/traversal.h"
#include "spar/abi-cxx-ranks.h"

/* Pointers.  One that arrives leads to a copy, and not into the rank's own constant; one that goes back, likewise. */

static bool constant_may_hold(const struct closure *closure, const struct spar_type *type) {
    return uses_of(closure, SPAR_CONSTANT_HOLDS_ANY) ||
           uses_of(closure, SPAR_CONSTANT_HOLDS + (type->key ? type->key : type->size));
}

/* As a vector does, unlike a view. */
static bool owns_target(const struct spar_slot *slot) {
    return !slot->key && (slot->flags & (SPAR_SLOT_AT_MOST | SPAR_SLOT_CONST)) == SPAR_SLOT_AT_MOST;
}

/* Code that only reads numbers through a pointer cannot tell a copy. */
static bool shows_place(const struct closure *closure, const struct spar_type *holder, const struct spar_slot *slot,
                        bool is_unwritten) {
    if (slot->kind == SPAR_SLOT_INLINE || owns_target(slot) || !constant_may_hold(closure, slot->element))
        return false;
    size_t uses = uses_of(closure, slot->key);
    if (!slot->key || !is_plain(slot->element) || uses & (SPAR_USE_COMPARED | SPAR_USE_MEASURED))
        return true;
    if (slot->flags & SPAR_SLOT_MEMBER)
        return uses & SPAR_USE_SET || constant_may_hold(closure, holder);
    return !is_unwritten;
}

/* How far into a variable a part may store. */
enum writes { WRITES_NOTHING, WRITES_TARGETS, WRITES_ALL };

static bool type_shows_place(const struct closure *closure, const struct spar_type *type, enum writes writes,
                             struct map *seen) {
    if ((*map_at(seen, (uintptr_t)type, writes))++)
        return false;
    for (const struct spar_slot *slot = type->slots; slot < type->slots + type->slot_count; slot++) {
        enum writes inner = writes == WRITES_TARGETS && slot->kind != SPAR_SLOT_INLINE ? WRITES_ALL : writes;
        if (slot->element && (shows_place(closure, type, slot, writes != WRITES_ALL) ||
                              type_shows_place(closure, slot->element, inner, seen)))
            return true;
    }
    return false;
}

static bool may_share_pointers(const struct spar_offload *offload, const struct spar_remote_stage *stage,
                               const struct closure *closure) {
    struct map seen = {0};
    bool shares = false;
    for (size_t i = 0; i < stage->variable_count; i++)
        shares |= type_shows_place(closure, stage->variables[i].type,
                                   stage->variables[i].flags & SPAR_LIVE_WRITTEN ? WRITES_ALL : WRITES_TARGETS, &seen);
    for (size_t i = 0; i < offload->reduction_count; i++)
        shares |= type_shows_place(closure, offload->reductions[i].type, WRITES_ALL, &seen);
    LIST_EACH (key, &closure->named) {
        const struct spar_symbol *global = describe_global(*key);
        if (global && global->type)
            shares |=
                type_shows_place(closure, global->type, stage->writes_outside ? WRITES_ALL : WRITES_NOTHING, &seen);
    }
    map_release(&seen);
    return shares;
}

/* Settings.  A static has its first use at another moment on each rank. */

/* Code that was built without the plugin shows only by what it has left. */
static bool differs_from_start(enum spar_setting setting) {
    if (setting == SPAR_SETTING_FLOAT_MODES)
        return fegetround() != FE_TONEAREST;
    return setting == SPAR_SETTING_LOCALE &&
           (uselocale((locale_t)0) != LC_GLOBAL_LOCALE || strcmp(setlocale(LC_ALL, NULL), "C") != 0);
}

static bool program_changes(enum spar_setting setting) {
    const struct known_symbol *all;
    for (size_t count = list_symbols(&all); count--;)
        for (size_t i = 0; i < all[count].symbol->fact_count; i++)
            if (all[count].symbol->facts[i].key == SPAR_CHANGES_SETTING + setting)
                return true;
    return differs_from_start(setting);
}

bool may_take_other_setting(const struct closure *closure) {
    for (enum spar_setting setting = 0; setting < SPAR_SETTINGS; setting++)
        if (uses_of(closure, SPAR_CONSTANT_TAKES_SETTING + setting) && program_changes(setting))
            return true;
    return false;
}

/* Sending.  One constant may point into another, so a part has the root's for all that it uses, or for none. */

static bool uses_any_sent(const struct closure *closure, const struct map *sent) {
    LIST_EACH (key, &closure->replaceable)
        if (map_get(sent, *key, 0))
            return true;
    return false;
}

static void send_all(struct closure *closure, uint64_t file, struct map *sent) {
    for (size_t i = 0; i < closure->replaceable.count; i++) {
        *map_at(sent, closure->replaceable.items[i], 0) = true;
        add_uses(closure, closure->replaceable.items[i], SPAR_USE_NAMED);
        close_again(closure, file);
    }
}

bool replaces_constants(const struct closure *closure) {
    return closure->replaceable.count && uses_of(closure, closure->replaceable.items[0]) & SPAR_USE_NAMED;
}

void name_roots_constants(const struct spar_offload *offload, struct closure *closures) {
    struct map sent = {0};
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t number = 1; number <= offload->stream->part_count; number++) {
            const struct spar_remote_stage *stage = &offload->stages[number];
            struct closure *closure = &closures[number];
            if (!stage->travels || !closure->replaceable.count || replaces_constants(closure))
                continue;
            if (uses_any_sent(closure, &sent) || may_take_other_setting(closure) ||
                may_share_pointers(offload, stage, closure)) {
                send_all(closure, offload->file, &sent);
                changed = true;
            }
        }
    }
    map_release(&sent);
}

bool merges_have_constants(void) {
    struct closure closure = {0};
    lock_files();
    add_uses(&closure, SPAR_MERGE_FUNCTIONS, SPAR_USE_NAMED);
    close_again(&closure, 0);
    bool has_all = !may_take_other_setting(&closure);
    LIST_EACH (key, &closure.named)
        has_all &= !describe_global(*key);
    unlock_files();
    closure_release(&closure);
    return has_all;
}
