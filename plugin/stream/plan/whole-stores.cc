#include "gcc-compat.h"

#include "effects/bits.h"
#include "effects/region.h"
#include "stream/plan/whole-stores.h"

/* Clearing more could cost time, and bounds the search. */
static const HOST_WIDE_INT MOST_BYTES = 256;
static const unsigned MOST_STATEMENTS = 1024;

/* The variable of which `statement` stores a known part; `bits` gets that part. */
static tree partly_stored(gimple *statement, byte_range *bits) {
    tree target = gimple_get_lhs(statement);
    if (!target || !handled_component_p(target) || gimple_has_volatile_ops(statement))
        return NULL_TREE;
    bool is_exact;
    tree variable = variable_and_bits(target, bits, &is_exact);
    return variable && is_exact ? variable : NULL_TREE;
}

/* Whether the statement could see the cleared members. */
static bool may_read(gimple *statement, tree variable) {
    auto_vec<mention> names;
    collect_mentions(statement, &names);
    for (const mention &named : names)
        if (named.variable == variable && named.kind != MENTION_UPDATE)
            return true;
    if (!TREE_ADDRESSABLE(variable) && !is_global_var(variable))
        return false;
    if (gimple_assign_load_p(statement))
        return !DECL_P(get_base_address(gimple_assign_rhs1(statement)));
    return is_gimple_call(statement) || is_a<gasm *>(statement);
}

static bool starts_whole_store(gimple_stmt_iterator at, tree variable) {
    HOST_WIDE_INT size = int_size_in_bytes(TREE_TYPE(variable));
    if (size <= 0 || size > MOST_BYTES || TREE_CODE(TREE_TYPE(variable)) == ARRAY_TYPE)
        return false;
    auto_bitmap missing;
    set_value_bits(missing, TREE_TYPE(variable));
    for (unsigned count = 0; count < MOST_STATEMENTS && !gsi_end_p(at); gsi_next_nondebug(&at), count++) {
        byte_range bits;
        if (may_read(gsi_stmt(at), variable))
            return false;
        if (partly_stored(gsi_stmt(at), &bits) != variable)
            continue;
        bitmap_clear_range(missing, bits.low, bits.high - bits.low);
        if (bitmap_empty_p(missing))
            return true;
    }
    return false;
}

void mark_whole_stores(const annotation *mark, basic_block block) {
    hash_set<tree> seen;
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
        byte_range bits;
        tree variable = partly_stored(gsi_stmt(at), &bits);
        if (!variable || DECL_ARTIFICIAL(variable) || mark->locals->contains(variable) ||
            clause_naming(mark, variable) || seen.add(variable) || !starts_whole_store(at, variable))
            continue;
        tree type = TREE_TYPE(variable);
        gassign *clearing = gimple_build_assign(variable, AGGREGATE_TYPE_P(type) ? build_constructor(type, NULL)
                                                                                 : build_zero_cst(type));
        gimple_set_location(clearing, gimple_location(gsi_stmt(at)));
        gsi_insert_before(&at, clearing, GSI_SAME_STMT);
    }
}
