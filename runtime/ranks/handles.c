#include "ranks/handles.h"

#define FOREIGN_DESCRIPTOR "uses a file descriptor that it has not opened; open the file in the stage"
#define ESCAPING_DESCRIPTOR "passes on a file descriptor that it has opened; pass on the file's name"
#define FOREIGN_ADDRESS "uses an address that is kept in an integer; keep it in a pointer"
#define ESCAPING_ADDRESS "passes on an address in an integer; keep it in a pointer"
#define JUMPS "may leave the loop by longjmp or pthread_exit; return a status"
#define THROWS "may throw an exception of the program's or a library's own type; only standard ones travel"
#define ROOTS_OWN "belongs to that rank's process; use it outside the stage"

/* What any code of the program does with the thing that a key names. */
static size_t uses_anywhere(uint64_t key) {
    static struct closure program;
    static unsigned generation;
    if (generation != files_generation()) {
        generation = files_generation();
        closure_release(&program);
        program = (struct closure){0};
        const struct known_symbol *symbols;
        for (size_t i = list_symbols(&symbols); i--;)
            add_facts(&program, symbols[i].symbol->facts, symbols[i].symbol->fact_count, false);
        spread_uses(&program);
    }
    return uses_of(&program, key);
}

/* Nothing shows what a library does with a number, so it counts as a descriptor if the program has put one there. */
static bool hands_descriptor_to_library(const struct closure *closure) {
    LIST_EACH (each, &closure->flows) {
        const struct spar_fact *flow = *each;
        bool is_handed = flow->inherited & SPAR_USE_NEW_DESCRIPTOR && flow->library && !first_symbol(flow->library);
        if (is_handed && !(uses_of(closure, flow->key) & SPAR_USE_NEW_DESCRIPTOR) &&
            uses_anywhere(flow->key) & SPAR_USE_NEW_DESCRIPTOR)
            return true;
    }
    return false;
}

/* Whether some code turns the number back into a pointer.  Outside the stream, its variables are known only as the
   results that they get. */
static bool is_followed_anywhere(const struct closure *closure, uint64_t key) {
    size_t uses = uses_anywhere(key);
    LIST_EACH (flow, &closure->flows)
        if ((*flow)->source == key)
            uses |= uses_anywhere((*flow)->key);
    return uses & SPAR_USE_ADDRESS;
}

const char *why_bound_to_root(const struct closure *closure, const char **name) {
    LIST_EACH (key, &closure->named)
        if (uses_of(closure, *key) & SPAR_USE_NEEDED) {
            *name = first_symbol(*key)->symbol->name;
            return ROOTS_OWN;
        }
    if (uses_of(closure, SPAR_NEEDS_JUMP_TARGET) && !uses_of(closure, SPAR_SETS_JUMP_TARGET))
        return JUMPS;
    bool needs_own_type = uses_of(closure, SPAR_THROWS_OWN_TYPE) ||
                          (uses_of(closure, SPAR_LIBRARY_MAY_THROW) && uses_of(closure, SPAR_HAS_HANDLER));
    if (needs_own_type && uses_of(closure, SPAR_PASSES_EXCEPTIONS))
        return THROWS;
    LIST_EACH (key, &closure->carried) {
        size_t uses = uses_of(closure, *key);
        if (uses & (SPAR_USE_DESCRIPTOR | SPAR_USE_NEW_DESCRIPTOR))
            return uses & SPAR_USE_NEW_DESCRIPTOR ? ESCAPING_DESCRIPTOR : FOREIGN_DESCRIPTOR;
        if (uses & SPAR_USE_ADDRESS)
            return FOREIGN_ADDRESS;
        if (uses & SPAR_USE_NEW_ADDRESS && is_followed_anywhere(closure, *key))
            return ESCAPING_ADDRESS;
    }
    return hands_descriptor_to_library(closure) ? FOREIGN_DESCRIPTOR : NULL;
}
