/* Traces an access back to a variable: for its name, and to leave out what no two iterations share. */
#include "gcc-compat.h"

#include "effects/origins.h"
#include "emit/code.h"
#include "twins/survey.h"

namespace {

struct tracer {
    survey *all;
    hash_set<tree> seen;
    int steps_left = 1024; /* each load on the way leaves a quarter */

    explicit tracer(survey *all) : all(all) {}
    place reference(tree operand);
    place target(tree pointer);
    place loaded(tree operand);
    place parameter(tree decl);
    bool gather(tree pointer, place *joined, bool has_any);
};

/* GCC's copies of `count` are called `count.3` or `count$low`. */
tree plain_name(tree identifier) {
    const char *text = identifier ? IDENTIFIER_POINTER(identifier) : "";
    size_t length = strcspn(text, ".$");
    return length ? get_identifier_with_length(text, length) : NULL_TREE;
}

tree name_of_value(tree value) {
    tree variable = TREE_CODE(value) == SSA_NAME ? SSA_NAME_VAR(value) : NULL_TREE;
    return variable && !DECL_ARTIFICIAL(variable) ? plain_name(DECL_NAME(variable)) : NULL_TREE;
}

place join(place a, place b) {
    place_kind kind = a.kind == b.kind ? a.kind : !a.is_followed() && !b.is_followed() ? PLACE_OWN : PLACE_ANY;
    return {.kind = kind, .name = a.name == b.name ? a.name : NULL_TREE};
}

bool is_written_by_reached(survey *all, tree variable) {
    ipa_ref *use;
    for (unsigned i = 0; varpool_node::get(variable)->iterate_referring(i, use); i++)
        if (use->use == IPA_REF_STORE && all->find(use->referring->decl))
            return true;
    return false;
}

bool is_constant_in_loops(survey *all, tree variable) {
    return TREE_READONLY(variable) || (is_out_of_reach(variable) && !is_written_by_reached(all, variable));
}

/* The member of a context or a frame that stands for a variable. */
tree generated_member(tree operand) {
    for (; handled_component_p(operand); operand = TREE_OPERAND(operand, 0))
        if (TREE_CODE(operand) == COMPONENT_REF && DECL_SOURCE_LOCATION(TREE_OPERAND(operand, 1)) == BUILTINS_LOCATION)
            return TREE_OPERAND(operand, 1);
    return NULL_TREE;
}

place tracer::reference(tree operand) {
    tree base = get_base_address(operand);
    if (base && TREE_CODE(base) == MEM_REF) {
        place found = target(TREE_OPERAND(base, 0));
        if (tree member = generated_member(operand))
            found.name = plain_name(DECL_NAME(member));
        return found;
    }
    if (!base || !DECL_P(base))
        return {.kind = PLACE_OWN, .name = NULL_TREE};
    bool is_shared = VAR_P(base) && is_global_var(base) && !DECL_THREAD_LOCAL_P(base) && !DECL_HARD_REGISTER(base) &&
                     !is_constant_in_loops(all, base);
    return {.kind = is_shared ? PLACE_STEADY : PLACE_OWN, .name = plain_name(DECL_NAME(base))};
}

/* What the pointer that is stored at `operand` leads to. */
place tracer::loaded(tree operand) {
    place holder = reference(operand);
    tree base = get_base_address(operand), name = holder.name;
    bool is_variable = base && DECL_P(base);
    if (name && TREE_CODE(operand) == COMPONENT_REF && TREE_OPERAND(operand, 1) != generated_member(operand)) {
        const char *separator = is_variable || generated_member(operand) ? "." : "->";
        name = get_identifier(ACONCAT((IDENTIFIER_POINTER(name), separator, name_of(TREE_OPERAND(operand, 1)), NULL)));
    }
    bool is_steady = holder.kind == PLACE_CONTEXT || (is_variable && is_global_var(base));
    return {.kind = holder.kind == PLACE_RECORD ? PLACE_OWN : is_steady ? PLACE_STEADY : PLACE_ANY, .name = name};
}

place tracer::parameter(tree decl) {
    if (place *known = all->parameters.get(decl))
        return *known;
    place result = {.kind = PLACE_ANY, .name = plain_name(DECL_NAME(decl))};
    const reached_function *function = all->find(DECL_CONTEXT(decl));
    unsigned index = 0;
    tree listed = DECL_ARGUMENTS(DECL_CONTEXT(decl));
    for (; listed && listed != decl; listed = DECL_CHAIN(listed))
        index++;
    if (!function || !listed || function->is_called_indirectly)
        return result;
    if (function->is_root)
        return {.kind = index == 0 ? PLACE_CONTEXT : PLACE_RECORD, .name = NULL_TREE};

    all->parameters.put(decl, result); /* for a recursive call */
    place passed = result;
    for (unsigned i = 0; i < function->callers.length(); i++) {
        gcall *call = function->callers[i];
        place one = index < gimple_call_num_args(call) ? place_of_target(all, gimple_call_arg(call, index)) : result;
        passed = i ? join(passed, one) : one;
    }
    result = {.kind = passed.kind, .name = passed.name ? passed.name : result.name};
    all->parameters.put(decl, result);
    return result;
}

/* Joins what `pointer` may come from into `joined`, which has a value if `has_any`.  Returns whether it has one now. */
bool tracer::gather(tree pointer, place *joined, bool has_any) {
    auto add = [&](place found) {
        if (!found.name)
            found.name = name_of_value(pointer);
        *joined = has_any ? join(*joined, found) : found;
        return has_any = true;
    };
    const place unknown = {.kind = PLACE_ANY, .name = NULL_TREE};
    if (TREE_CODE(pointer) == ADDR_EXPR)
        return add(reference(TREE_OPERAND(pointer, 0)));
    if (integer_zerop(pointer))
        return has_any;
    if (TREE_CODE(pointer) != SSA_NAME || !POINTER_TYPE_P(TREE_TYPE(pointer)) || steps_left-- <= 0)
        return add(unknown);
    if (seen.add(pointer))
        return has_any;
    if (SSA_NAME_IS_DEFAULT_DEF(pointer)) {
        tree variable = SSA_NAME_VAR(pointer);
        return variable && TREE_CODE(variable) == PARM_DECL ? add(parameter(variable)) : has_any;
    }
    gimple *definition = SSA_NAME_DEF_STMT(pointer);
    if (is_gimple_call(definition) && gimple_call_fndecl(definition) == runtime_function(RUNTIME_STREAM_ADVANCE))
        return add({.kind = PLACE_OWN, .name = NULL_TREE});
    if (gimple_alloca_call_p(definition))
        return add({.kind = PLACE_OWN, .name = NULL_TREE});
    if (is_a<gasm *>(definition))
        return add(unknown);
    origins_of steps(definition);
    if (steps.is_empty())
        return add(unknown);
    for (const origin_step &step : steps) {
        if (step.kind == ORIGIN_CALL || step.kind == ORIGIN_UNKNOWN)
            add(unknown);
        else if (step.kind == ORIGIN_LOADED)
            add(loaded(step.operand));
        else
            has_any = gather(step.operand, joined, has_any);
    }
    if (has_any && !joined->name)
        joined->name = name_of_value(pointer);
    return has_any;
}

place tracer::target(tree pointer) {
    tracer inner(all);
    inner.steps_left = steps_left / 4;
    place joined = {.kind = PLACE_ANY, .name = NULL_TREE};
    inner.gather(pointer, &joined, false);
    return joined;
}

} // namespace

place place_of_reference(survey *all, tree reference) {
    return tracer(all).reference(reference);
}

place place_of_target(survey *all, tree pointer) {
    return tracer(all).target(pointer);
}

bool is_out_of_reach(tree variable) {
    varpool_node *node = varpool_node::get(variable);
    if (!node || TREE_PUBLIC(variable) || DECL_EXTERNAL(variable) || node->force_output || node->alias)
        return false;
    ipa_ref *use;
    for (unsigned i = 0; node->iterate_referring(i, use); i++)
        if (use->use == IPA_REF_ADDR || use->use == IPA_REF_ALIAS)
            return false;
    return true;
}
