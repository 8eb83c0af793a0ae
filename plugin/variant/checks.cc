#include "gcc-compat.h"

#include "syntax/stages.h"
#include "variant/plan.h"

extern "C" {
#include "assumptions/assumptions.h"
}

/* A stream obeys the options of the function that it calls. */
static const char *stricter_option(tree variant, tree fallback) {
    stage_options own = options_of_stage(variant), called = options_of_stage(fallback);
    if (!is_stage(fallback))
        return NULL;
    if (own.serial && !called.serial)
        return "serial";
    if (own.local && !called.local && !called.serial)
        return "local";
    bool allows_more = !called.serial && (!called.replicas || called.replicas > own.replicas);
    return own.replicas && allows_more ? "replicate" : NULL;
}

static bool leads_to(tree name, tree fallback_name, hash_set<tree> *seen) {
    if (name == fallback_name)
        return true;
    if (seen->add(name))
        return false;
    for (const declared_variant &each : declared_variants())
        if (each.fallback_name == name && leads_to(each.name, fallback_name, seen))
            return true;
    return false;
}

static bool check_one(tree fallback, const declared_variant &given) {
    tree variant = function_called(given.name);
    hash_set<tree> seen;
    if (!lang_hooks.types_compatible_p(TREE_TYPE(variant), TREE_TYPE(fallback)))
        error_at(given.location, "the variant %qD must have the type of its fallback %qD", variant, fallback);
    else if (DECL_ARGUMENTS(fallback) && (!prototype_p(TREE_TYPE(fallback)) || !prototype_p(TREE_TYPE(variant))))
        error_at(given.location, "give both %qD and its variant %qD a prototype", fallback, variant);
    else if (!TREE_PUBLIC(variant) && !is_defined_here(given.name))
        error_at(given.location, "the variant %qD is static, but has no definition", variant);
    else if (const char *option = stricter_option(variant, fallback))
        error_at(given.location,
                 "streams call %qD, so the option %qs of its variant %qD would be ignored; give it to both", fallback,
                 option, variant);
    else if (leads_to(given.name, given.fallback_name, &seen))
        error_at(given.location, "%qD and %qD are variants of each other; keep one as the fallback", variant, fallback);
    else
        return true;
    return false;
}

/* Any other earlier variant wins where nothing stricter fits. */
static void warn_of_hidden_variants(const variant_plan *plan) {
    unsigned count = plan->variants.length();
    assumptions *parsed = XNEWVEC(assumptions, count);
    complaint none;
    for (unsigned i = 0; i < count; i++)
        parse_assumptions(TREE_STRING_POINTER(plan->variants[i].assumptions), &parsed[i], &none);
    for (unsigned i = 0; i < count; i++)
        for (unsigned later = count; --later > i;) {
            const declared_variant &hidden = plan->variants[i], &winner = plan->variants[later];
            if (!implies(&parsed[i], &parsed[later]) || !implies(&parsed[later], &parsed[i]))
                continue;
            auto_diagnostic_group group;
            if (hidden.name != winner.name &&
                warning_at(hidden.location, 0,
                           "the variant %qE can never be chosen, since %qE assumes the same and is declared later; "
                           "change or remove one",
                           hidden.name, winner.name))
                inform(winner.location, "%qE is declared here", winner.name);
            break;
        }
    free(parsed);
}

/* A header's variants are for the one file that includes it and defines the fallback. */
static bool is_in_header(location_t location) {
    const line_map_ordinary *map;
    linemap_resolve_location(line_table, location, LRK_MACRO_EXPANSION_POINT, &map);
    return map && !MAIN_FILE_P(map);
}

bool check_variants(const variant_plan *plan) {
    bool is_right = true;
    for (const declared_variant &given : plan->variants) {
        if (is_defined_here(given.fallback_name)) {
            is_right &= check_one(plan->fallback, given);
            continue;
        }
        is_right = false;
        if (!is_in_header(given.location) || DECL_DECLARED_INLINE_P(plan->fallback))
            error_at(given.location,
                     "%qE is declared as a variant of %qD, which this file does not define; put "
                     "%<spar_variant%> in the file that does, or in a header that it includes",
                     given.name, plan->fallback);
    }
    if (is_right)
        warn_of_hidden_variants(plan);
    return is_right;
}
