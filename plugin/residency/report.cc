/* -fspar-report's notes on the host statements that bring data back.  */
#include "gcc-compat.h"

#include "options.h"
#include "residency/guards.h"
#include "cxx/classes.h"

static const char *elsewhere() {
    return options.gpu ? "the device" : "the other ranks";
}

/* The variable that an address is reached through, or null.  */
static tree variable_behind(tree address) {
    for (int steps = 0; steps < 16; steps++) {
        if (TREE_CODE(address) == SSA_NAME && SSA_NAME_VAR(address) && !DECL_ARTIFICIAL(SSA_NAME_VAR(address)))
            return SSA_NAME_VAR(address);
        bool is_named_member = TREE_CODE(address) == COMPONENT_REF && DECL_NAME(TREE_OPERAND(address, 1)) &&
                               !is_from_std(TREE_OPERAND(address, 1));
        if (is_named_member && (POINTER_TYPE_P(TREE_TYPE(address)) || is_from_std(TREE_TYPE(address))))
            return TREE_OPERAND(address, 1);
        if (DECL_P(address))
            return DECL_ARTIFICIAL(address) ? NULL_TREE : address;
        if (TREE_CODE(address) == SSA_NAME && is_gimple_assign(SSA_NAME_DEF_STMT(address)))
            address = gimple_assign_rhs1(SSA_NAME_DEF_STMT(address));
        else if (EXPR_P(address))
            address = TREE_OPERAND(address, 0);
    }
    return NULL_TREE;
}

/* A function may have two versions, and a line many accesses.  */
static bool is_new(location_t location, const void *subject) {
    static hash_set<int_hash<hashval_t, 0, 1>> reported;
    expanded_location place = expand_location(location);
    inchash::hash key;
    key.add_ptr(place.file);
    key.add_int(place.line);
    key.add_ptr(subject);
    return !reported.add(key.end() | 2);
}

static void report_everything(const guard &g, location_t location) {
    tree callee = is_gimple_call(g.statement) ? gimple_call_fndecl(g.statement) : NULL_TREE;
    if (!is_new(location, callee))
        return;
    if (g.cause)
        inform(location, "all data comes back from %s here, for %s", elsewhere(), g.cause);
    else if (callee)
        inform(location, "all data comes back from %s here, since %qD may touch any of it", elsewhere(), callee);
    else
        inform(location, "all data comes back from %s here, since a call through a pointer may touch any of it",
               elsewhere());
}

void report_guard(const guard &g) {
    location_t location = gimple_has_location(g.statement) ? gimple_location(g.statement) : cfun->function_end_locus;
    if (lang_GNU_CXX() && in_system_header_at(location))
        return;
    if (g.call == RUNTIME_HOST_CALLS && is_new(location, gimple_call_fndecl(g.statement)))
        inform(location, "what %qD may touch comes back from the device here: all data, unless its file has a summary",
               gimple_call_fndecl(g.statement));
    if (g.call == RUNTIME_HOST_ACCESS_ALL)
        return report_everything(g, location);
    if (!g.address || is_bulk(g) || g.ends_lifetime || g.call == RUNTIME_HOST_USES_STREAM)
        return;
    /* A scalar by its own name is seldom a kernel's.  */
    tree object = TREE_CODE(g.address) == ADDR_EXPR ? TREE_OPERAND(g.address, 0) : NULL_TREE;
    if (object && (POINTER_TYPE_P(TREE_TYPE(object)) || (DECL_P(object) && !AGGREGATE_TYPE_P(TREE_TYPE(object)))))
        return;
    tree variable = variable_behind(g.address);
    if (!variable || !DECL_NAME(variable) ||
        !is_new(location, (const char *)DECL_NAME(variable) + (g.use == SPAR_HOST_READS)))
        return;
    if (g.use == SPAR_HOST_READS)
        inform(location, "the host reads %qD here, so what a loop wrote to those elements comes back from %s", variable,
               elsewhere());
    else
        inform(location, "the host writes %qD here, so those elements leave %s until a loop needs them", variable,
               elsewhere());
}
