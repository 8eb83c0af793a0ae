/* Follows the pointers that lie in what a call is given. */
#include "gcc-compat.h"

#include "effects/points-to/calls.h"

static const unsigned DEEPEST_INNER_POINTER = 3;

/* Some members lack a const that they deserve.  zlib and libbz2 only read through next_in, and a library hands the
   program's own data back to its callbacks untouched. */
static bool is_only_read(tree record, const pointer_member &member) {
    if (TREE_CODE(record) != RECORD_TYPE)
        return false;
    for (tree field = TYPE_FIELDS(record); field; field = DECL_CHAIN(field)) {
        if (TREE_CODE(field) != FIELD_DECL || TREE_CODE(DECL_FIELD_OFFSET(field)) != INTEGER_CST ||
            int_byte_position(field) != member.offset)
            continue;
        for (const char *name : {"next_in", "opaque", "client_data", "user_data", "userdata"})
            if (!strcmp(name_of(field), name))
                return true;
    }
    return false;
}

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
        members.safe_push({.offset = UNKNOWN_OFFSET, .bytes = {0, UNBOUNDED / 2}, .type = ptr_type_node});
    for (const pointer_member &member : members) {
        tree target = strip_array_types(TREE_TYPE(member.type));
        if (FUNC_OR_METHOD_TYPE_P(target))
            continue;
        addresses targets;
        load_member(analysis, places, member, use.takes_older && depth == 1, &targets);
        inner_use next = use;
        next.writes &= !TYPE_READONLY(target) && !VOID_TYPE_P(type) && !is_only_read(type, member);
        record_access(analysis, next.writes ? ACCESS_WRITE : ACCESS_READ, targets, -1, use.callee);
        if (depth < DEEPEST_INNER_POINTER && !targets.is_empty())
            use_members(analysis, targets, TREE_TYPE(member.type), next, depth + 1);
    }
}

void use_inner_pointers(function_analysis *analysis, const vec<address> &places, tree type, const inner_use &use) {
    if (analysis->recorded)
        use_members(analysis, places, type, use, 1);
}
