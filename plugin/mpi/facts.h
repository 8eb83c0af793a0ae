/* What code does with globals, functions and pointers, in a form that outlives the file: libspar joins the facts of
   all files when the program runs.  So unlike effects/points-to/effects.h, they name members by type, and ignore order. */
#ifndef SPAR_MPI_FACTS_H
#define SPAR_MPI_FACTS_H

#include "effects/keys.h"

struct fact : spar_fact {
    location_t location;
    /* cppcheck-suppress uninitDerivedMemberVar ; it misses the copy of the base */
    fact(const spar_fact &made, location_t place) : spar_fact(made), location(place) {}
};

struct fact_list {
    auto_vec<fact> facts;
    key_set seen;
};

void add_fact(fact_list *list, const spar_fact &added, location_t location);

inline void add_uses(fact_list *list, name_key key, unsigned uses, location_t location) {
    add_fact(list, {.key = key, .uses = uses, .library = 0, .source = 0, .inherited = 0}, location);
}

/* A pointer to their array of spar_fact. */
tree describe_facts(const fact_list &list);

/* A part of a stream has no parameters; its variables have keys instead. */
struct part_scope {
    hash_map<tree, name_key> variables;
    auto_vec<std::pair<const gimple *, tree>> snapshots; /* references that an earlier part has read for it */
    bool ignores_arguments = false; /* what stages do with a variable that they are given is not that variable's use */
};

bool is_snapshot(const part_scope *scope, const gimple *reader, const_tree operand);

void scan_function(tree function, fact_list *result);
void scan_statements(const vec<gimple *> &statements, part_scope *scope, fact_list *result);

/* In a usage, for SPAR_USE_OPENED by a function that may be another file's. */
const unsigned USE_PERHAPS_OPENED = 1u << 31;

/* The facts that some others lead to within this file, and the uses that they add up to. */
struct usage {
    struct entry {
        unsigned uses;
        location_t location; /* of the latest */
    };
    key_map<entry> entries;
    auto_vec<name_key> named;
    auto_vec<const fact *> flows;
};

/* The list must outlive the result. */
void add_to_usage(usage *result, const fact_list &list);
void spread_usage(usage *result);

inline unsigned uses_in(usage *known, name_key key) {
    const usage::entry *found = key ? known->entries.get(key) : NULL;
    return found ? found->uses : 0;
}

#endif
