#include "gcc-compat.h"

#include "effects/points-to/links.h"
#include "effects/points-to/pointers.h"
#include "roots.h"

static bool leads_to(tree pointer_type, tree wanted, hash_set<tree> *seen) {
    tree type = TYPE_MAIN_VARIANT(TREE_TYPE(pointer_type));
    if (type == wanted)
        return true;
    if (seen->add(type))
        return false;
    auto_vec<pointer_member> members;
    collect_pointer_members(type, &members);
    for (const pointer_member &member : members)
        if (leads_to(member.type, wanted, seen))
            return true;
    return false;
}

unsigned count_links(tree type) {
    static hash_map<tree, unsigned> counts;
    if (unsigned *known = counts.get(type))
        return *known;
    auto_vec<pointer_member> members;
    auto_vec<HOST_WIDE_INT> offsets; /* a union's members share theirs */
    collect_pointer_members(type, &members);
    for (const pointer_member &member : members) {
        hash_set<tree> seen;
        if (!offsets.contains(member.offset) && leads_to(member.type, type, &seen))
            offsets.safe_push(member.offset);
    }
    counts.put(keep(type), offsets.length());
    return offsets.length();
}
