#include "gcc-compat.h"

#include "emit/abi.h"
#include "emit/interposers.h"
#include "spar/abi-variant.h"
#include "variant/plan.h"

extern "C" {
#include "assumptions/assumptions.h"
}

static tree describe_target(tree function) {
    const char *text = "";
    for (tree given = DECL_ATTRIBUTES(function); (given = lookup_attribute("target", given)); given = TREE_CHAIN(given))
        for (tree word = TREE_VALUE(given); word; word = TREE_CHAIN(word))
            if (TREE_CODE(TREE_VALUE(word)) == STRING_CST)
                text = ACONCAT((text, *text ? "," : "", TREE_STRING_POINTER(TREE_VALUE(word)), NULL));
    return pointer_to_string(*text ? text : NULL);
}

/* The runtime asks the OpenCL drivers about accelerators. */
static bool asks_drivers(const declared_variant &given) {
    assumptions parsed;
    complaint none;
    parse_assumptions(TREE_STRING_POINTER(given.assumptions), &parsed, &none);
    for (int i = 0; i < parsed.count; i++)
        if (is_about_accelerators(parsed.items[i].key.name))
            return true;
    return false;
}

tree describe_variants(const variant_plan *plan, tree stored_choice) {
    auto_vec<tree> variants, words;
    for (const declared_variant &given : plan->variants)
        add_members<spar_variant>(
            &variants, {
                           {&spar_variant::name, pointer_to_string(IDENTIFIER_POINTER(given.name))},
                           {&spar_variant::assumptions, pointer_to_string(TREE_STRING_POINTER(given.assumptions))},
                           {&spar_variant::target, describe_target(function_called(given.name))},
                       });
    for (const declared_variant &given : plan->variants)
        if (asks_drivers(given))
            need_interposer(RUNTIME_NEEDS_DRIVER);
    expanded_location place = expand_location(DECL_SOURCE_LOCATION(plan->fallback));
    char *where = xasprintf("%s:%d", place.file, place.line);
    add_members<spar_variants>(
        &words, {
                    {&spar_variants::version, word(SPAR_ABI_VERSION)},
                    {&spar_variants::name, pointer_to_string(IDENTIFIER_POINTER(DECL_NAME(plan->fallback)))},
                    {&spar_variants::where, pointer_to_string(where)},
                    {&spar_variants::variants, pointer_to_words("spar_variant_list", variants)},
                    {&spar_variants::count, word(plan->variants.length())},
                    {&spar_variants::choice, pointer_to_variable(stored_choice)},
                });
    free(where);
    return pointer_to_words("spar_variants", words);
}
