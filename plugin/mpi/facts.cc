#include "gcc-compat.h"

#include "emit/abi.h"
#include "mpi/symbols.h"

void add_fact(fact_list *list, const spar_fact &added, location_t location) {
    if (!added.uses && (!added.inherited || added.source == added.key))
        return;
    name_key whole = added.key;
    for (uint64_t member : {added.uses, added.library, added.source, added.inherited})
        whole = key_with(whole, member);
    if (!list->seen.add(whole))
        list->facts.safe_push(fact(added, location));
}

tree describe_facts(const fact_list &list) {
    auto_vec<tree> table;
    for (const fact &each : list.facts)
        add_members<spar_fact>(&table, {
                                           {&spar_fact::key, word(each.key)},
                                           {&spar_fact::uses, word(each.uses)},
                                           {&spar_fact::library, word(each.library)},
                                           {&spar_fact::source, word(each.source)},
                                           {&spar_fact::inherited, word(each.inherited)},
                                       });
    return pointer_to_words("spar_facts", table);
}

static bool add_entry(usage *result, name_key key, unsigned uses, location_t location) {
    if (!uses)
        return false;
    usage::entry &known = result->entries.get_or_insert(key);
    unsigned added = uses & ~known.uses;
    if (added)
        known = {.uses = known.uses | uses, .location = location};
    if (added & SPAR_USE_NAMED)
        result->named.safe_push(key);
    return added;
}

/* A function that the file does not show may be another file's, of which only libspar can tell.  It also
   follows the numbers. */
static void add_list(usage *result, const fact_list &list) {
    for (const fact &each : list.facts) {
        unsigned uses = each.uses;
        if (each.library)
            uses = (uses & SPAR_USE_HANDED) | (uses & SPAR_USE_OPENED ? USE_PERHAPS_OPENED : 0);
        add_entry(result, each.key, uses, each.location);
        if (each.source && !(each.inherited & SPAR_USE_NEW_ANY))
            result->flows.safe_push(&each);
    }
}

void add_to_usage(usage *result, const fact_list &list) {
    unsigned next = result->named.length();
    add_list(result, list);
    for (; next < result->named.length(); next++)
        if (const symbol *found = find_symbol(result->named[next]))
            add_list(result, found->facts);
}

void spread_usage(usage *result) {
    for (bool changed = true; changed;) {
        changed = false;
        for (unsigned i = result->flows.length(); i--;) {
            const fact *flow = result->flows[i];
            if (const usage::entry *source = result->entries.get(flow->source))
                changed |= add_entry(result, flow->key, source->uses & flow->inherited, source->location);
        }
    }
}
