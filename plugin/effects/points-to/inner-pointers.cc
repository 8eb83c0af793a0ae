/* Follows the pointers that lie in what a call is given. */
#include "gcc-compat.h"

#include "effects/points-to/calls.h"

static const unsigned DEEPEST_INNER_POINTER = 3;

/* What the item or call in hand has stored there hides the older values. */
static void load_member(function_analysis *analysis, const vec<address> &places, const pointer_member &member,
                        bool takes_older, vec<address> *result) {
    for (const address &place : places) {
        addresses found;
        load_pointer(analysis, member_address(place, member), member.type, true, &found);
        if (found.is_empty() && takes_older)
            load_pointer(analysis, member_address(place, member), member.type, false, &found);
        add_addresses(result, found);
    }
}

static void use_members(function_analysis *analysis, const vec<address> &places, tree type, const inner_use &use,
                        unsigned depth) {
    auto_vec<pointer_member> members;
    collect_pointer_members(type, &members);
    if (VOID_TYPE_P(type))
        members.safe_push(any_pointer_member(const_ptr_type_node));
    for (const pointer_member &member : members) {
        tree target = strip_array_types(TREE_TYPE(member.type));
        if (FUNC_OR_METHOD_TYPE_P(target))
            continue;
        addresses targets;
        load_member(analysis, places, member, use.takes_older && depth == 1, &targets);
        inner_use next = use;
        next.writes &= !member.is_only_read;
        record_access(analysis, next.writes ? ACCESS_WRITE : ACCESS_READ, targets, -1, use.callee);
        if (depth < DEEPEST_INNER_POINTER && !targets.is_empty())
            use_members(analysis, targets, TREE_TYPE(member.type), next, depth + 1);
    }
}

void use_inner_pointers(function_analysis *analysis, const vec<address> &places, tree type, const inner_use &use) {
    if (analysis->recorded)
        use_members(analysis, places, type, use, 1);
}
