/* Whether two of a stream's accesses may be to the same bytes, for some two items.  Unlike the points-to analysis, this
   allows that different pointers from outside lead to one place. */
#include "gcc-compat.h"

#include "effects/calls/std.h"
#include "effects/flows.h"
#include "stream/plan/addresses.h"

static bool is_freed(stream_plan *plan, const object *block) {
    tree result = gimple_get_lhs(block->site);
    if (result && POINTER_TYPE_P(TREE_TYPE(result)) && is_released(result))
        return true;
    for (const use &made : plan->uses)
        if (made.kind == ACCESS_FREE && root_of(made.base) == block)
            return true;
    return false;
}

static bool is_earlier_items(const object *thing) {
    for (; is_derived(thing); thing = thing->parent)
        if (thing->kind == OBJECT_ELEMENT && !thing->key)
            return true;
    return false;
}

/* What unseen code returns, as in `account = find(name)`, may be another item's too. */
bool is_items_own(stream_plan *plan, object *thing) {
    object *root = root_of(thing);
    if (!is_per_item(plan, root) || is_earlier_items(thing))
        return false;
    return root->kind != OBJECT_RESULT || is_freed(plan, root);
}

static bool holds(tree outer, tree type) {
    outer = TYPE_MAIN_VARIANT(strip_array_types(outer));
    if (outer == TYPE_MAIN_VARIANT(type))
        return true;
    for (tree field : fields_of(outer))
        if (holds(TREE_TYPE(field), type))
            return true;
    return false;
}

static bool is_in_whole(const footprint &part, const footprint &whole) {
    return RECORD_OR_UNION_TYPE_P(whole.type) && holds(whole.type, part.field ? DECL_CONTEXT(part.field) : part.type);
}

static bool is_in_union(const footprint &made) {
    return made.field && TREE_CODE(DECL_CONTEXT(made.field)) == UNION_TYPE;
}

bool types_may_meet(const footprint &first, const footprint &second) {
    if (VOID_TYPE_P(first.type) || VOID_TYPE_P(second.type) || is_in_whole(first, second) || is_in_whole(second, first))
        return true;
    if (first.field && second.field)
        return first.field == second.field || is_in_union(first) || is_in_union(second);
    return !first.field && !second.field && TYPE_MODE(first.type) == TYPE_MODE(second.type) &&
           POINTER_TYPE_P(first.type) == POINTER_TYPE_P(second.type) && !AGGREGATE_TYPE_P(first.type);
}

bool is_same_memory(const shared_access &first, const shared_access &second) {
    for (const use *one : first.uses)
        for (const use *other : second.uses)
            if (may_be_one_block(one->base, other->base))
                return true;
    return false;
}

static bool is_restricted(const object *whole) {
    const object *holder = whole->kind == OBJECT_POINTEE ? whole->parent : NULL;
    return holder && holder->kind == OBJECT_VARIABLE && TYPE_RESTRICT(TREE_TYPE(holder->decl));
}

/* Only a pointer that this function has not made can lead to memory that it also knows by another name. */
static bool is_from_outside(const object *whole) {
    return (whole->kind == OBJECT_POINTEE && !is_restricted(whole)) || whole->kind == OBJECT_RESULT;
}

static bool may_be_pointed_at(const object *whole) {
    return is_from_outside(whole) ||
           (whole->kind == OBJECT_VARIABLE && is_global_var(whole->decl) && may_be_aliased(whole->decl));
}

static bool are_other_members(const footprint &first, const footprint &second) {
    return first.field && second.field && !types_may_meet(first, second);
}

static bool holds_iostream(tree type) {
    type = strip_array_types(type);
    if (std_class_of(type) == STD_STREAM)
        return true;
    for (tree field : fields_of(type))
        if (holds_iostream(TREE_TYPE(field)))
            return true;
    return false;
}

/* No formula gives the address of a stream's virtual base, but only its library reaches what is there. */
static bool is_beside_iostream(const footprint &stream, const footprint &other) {
    return std_class_of(stream.type) == STD_STREAM && !VOID_TYPE_P(other.type) && !holds_iostream(other.type) &&
           !(other.field && std_class_of(DECL_CONTEXT(other.field)) == STD_STREAM);
}

bool may_alias(const shared_access &first, const shared_access &second) {
    if (is_beside_iostream(first.made, second.made) || is_beside_iostream(second.made, first.made))
        return false;
    if (is_same_memory(first, second))
        return !are_other_members(first.made, second.made);
    if (!types_may_meet(first.made, second.made))
        return false;
    for (const use *one : first.uses)
        for (const use *other : second.uses) {
            const object *here = whole_of(one->base), *there = whole_of(other->base);
            if (may_be_pointed_at(here) && may_be_pointed_at(there) &&
                (is_from_outside(here) || is_from_outside(there)) && one->is_on_file == other->is_on_file)
                return true;
        }
    return false;
}
