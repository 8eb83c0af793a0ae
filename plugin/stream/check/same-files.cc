/* Two handles that the checks tell apart may be one file when the program runs, as in `print_results(stdout)`.  This
   lists the pairs for which that would be a race, so that each run can compare them. */
#include "gcc-compat.h"

#include "effects/points-to/pointers.h"
#include "stream/check/check.h"

namespace {

struct handle_search {
    stream_plan *plan;
    const object *file;
    tree found;
};

} // namespace

static bool is_handle_type(const_tree type) {
    return POINTER_TYPE_P(type) ? is_file_type(TREE_TYPE(type)) : TYPE_MAIN_VARIANT(type) == integer_type_node;
}

/* Any part may write to stderr. */
static bool is_standard_stream(const object *file) {
    return file == library_object("stdin") || file == library_object("stdout");
}

static void search_in(handle_search *search, tree reference) {
    tree type = TREE_TYPE(reference);
    if (TREE_CODE(type) == RECORD_TYPE) {
        for (tree field : fields_of(type))
            if (!search->found && TREE_CODE(DECL_FIELD_OFFSET(field)) == INTEGER_CST && !DECL_BIT_FIELD_TYPE(field))
                search_in(search, build3(COMPONENT_REF, TREE_TYPE(field), reference, field, NULL_TREE));
    } else if (is_handle_type(type)) {
        addresses values;
        value_of(search->plan->analysis, reference, &values);
        for (const address &value : values)
            if (value.base == search->file)
                search->found = reference;
    } else if (POINTER_TYPE_P(type) && DECL_P(reference) && TREE_CODE(TREE_TYPE(type)) == RECORD_TYPE) {
        /* Pointers further down need not be valid before the loop. */
        search_in(search, build2(MEM_REF, TREE_TYPE(type), reference, build_int_cst(type, 0)));
    }
}

/* An operand that gives the file's handle just before the loop; or null. */
static tree handle_of(stream_plan *plan, object *file) {
    if (is_standard_stream(file))
        return build_int_cst(integer_type_node, file == library_object("stdin") ? STDIN_FILENO : STDOUT_FILENO);
    object *root = root_of(file);
    if (file->kind == OBJECT_ALLOCATION || file->kind == OBJECT_LIBRARY || is_per_item(plan, root))
        return NULL_TREE; /* it is known which file this is */
    handle_search search = {.plan = plan, .file = file, .found = NULL_TREE};
    plan->analysis->statement = marker_in(plan->begin);
    for (const stream_variable *variable : plan->variables)
        if (variable->role == ROLE_OUTER && !search.found && !DECL_HAS_VALUE_EXPR_P(variable->decl))
            search_in(&search, variable->decl);
    if (!search.found && root->kind == OBJECT_VARIABLE && VAR_P(root->decl) && is_global_var(root->decl))
        search_in(&search, root->decl);
    return search.found;
}

/* The first use of each file by each part, for each kind of access. */
static void collect_file_uses(stream_plan *plan, vec<const use *> *result) {
    for (const use &made : plan->uses) {
        bool is_new = made.is_on_file || is_standard_stream(made.base);
        for (unsigned i = 0; is_new && i < result->length(); i++) {
            const use *known = (*result)[i];
            is_new = known->base != made.base || known->where->part != made.where->part || known->kind != made.kind ||
                     known->bytes.low != made.bytes.low || known->bytes.high != made.bytes.high;
        }
        if (is_new)
            result->safe_push(&made);
    }
}

static bool would_race(const stream_plan *plan, const use *write, const use *other) {
    conflict supposed = {.write = write, .other = other, .is_always = true, .distance = 0};
    return is_write(*write) && write->base != other->base && ranges_overlap(write->bytes, other->bytes) &&
           !keeps_order(plan, supposed);
}

static void add_pair(stream_plan *plan, tree first, tree second) {
    if (!first || !second || first == second || (CONSTANT_CLASS_P(first) && CONSTANT_CLASS_P(second)))
        return;
    for (const handle_pair &known : plan->compared_handles)
        if ((known.first == first && known.second == second) || (known.first == second && known.second == first))
            return;
    plan->compared_handles.safe_push({.first = first, .second = second});
}

void find_handles_to_compare(stream_plan *plan) {
    auto_vec<const use *> uses;
    collect_file_uses(plan, &uses);
    hash_map<object *, tree> handles;
    for (const use *made : uses)
        if (!handles.get(made->base))
            handles.put(made->base, handle_of(plan, made->base));
    for (const use *write : uses)
        for (const use *other : uses)
            if (would_race(plan, write, other))
                add_pair(plan, *handles.get(write->base), *handles.get(other->base));
}
