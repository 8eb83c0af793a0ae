#include "gcc-compat.h"

#include "effects/points-to/objects.h"
#include "effects/region.h"
#include "stream/plan/whole-stores.h"

/* Clearing more could cost time, and bounds the search. */
static const HOST_WIDE_INT MOST_BYTES = 256;
static const unsigned MOST_STATEMENTS = 1024;

/* The variable of which `statement` stores a known part; `bits` gets that part. */
static tree partly_stored(gimple *statement, byte_range *bits) {
    tree target = gimple_get_lhs(statement);
    HOST_WIDE_INT size;
    bool is_reversed;
    if (!target || !handled_component_p(target) || gimple_has_volatile_ops(statement))
        return NULL_TREE;
    tree base = get_ref_base_and_extent_hwi(target, &bits->low, &size, &is_reversed);
    if (!base || !DECL_P(base))
        return NULL_TREE;
    bits->high = bits->low + size;
    return base;
}

/* Padding need not be stored. */
static bool is_covered(const vec<byte_range> &stored, tree type, byte_range bits) {
    for (byte_range each : stored)
        if (each.low <= bits.low && each.high >= bits.high)
            return true;
    if (TREE_CODE(type) == ARRAY_TYPE || TREE_CODE(type) == COMPLEX_TYPE) {
        HOST_WIDE_INT step = int_size_in_bytes(TREE_TYPE(type)) * BITS_PER_UNIT;
        for (HOST_WIDE_INT at = bits.low; step > 0 && at < bits.high; at += step)
            if (!is_covered(stored, TREE_TYPE(type), {at, at + step}))
                return false;
        return true;
    }
    if (TREE_CODE(type) != RECORD_TYPE)
        return false;
    for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field)) {
        if (!DECL_SIZE(field) || integer_zerop(DECL_SIZE(field)) || (DECL_BIT_FIELD_TYPE(field) && !DECL_NAME(field)))
            continue;
        HOST_WIDE_INT start = bits.low + int_bit_position(field);
        if (!is_covered(stored, TREE_TYPE(field), {start, start + tree_to_shwi(DECL_SIZE(field))}))
            return false;
    }
    return true;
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
    auto_vec<byte_range> stored;
    for (unsigned count = 0; count < MOST_STATEMENTS && !gsi_end_p(at); gsi_next_nondebug(&at), count++) {
        byte_range bits;
        if (may_read(gsi_stmt(at), variable))
            return false;
        if (partly_stored(gsi_stmt(at), &bits) != variable)
            continue;
        stored.safe_push(bits);
        if (is_covered(stored, TREE_TYPE(variable), {0, size * BITS_PER_UNIT}))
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
