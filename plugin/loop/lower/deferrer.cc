/* Makes a spare into the runner whose updates go to the worker's own memory.  See spar/abi-updates.h.  */
#include "gcc-compat.h"

#include "emit/abi.h"
#include "emit/code.h"
#include "emit/ssa.h"
#include "loop/lower/spares.h"

namespace {

/* A copy of so many bytes is made whether or not the run is long enough to need it.  */
const int LARGEST_FIXED_WINDOW = 16 << 10;

const int DEEPEST_VALUE = 12, UNROLLED_TRIPS = 4;

struct bounds {
    widest_int low, high;
};

bounds bounds_of_type(tree type) {
    return {.low = widest_int::from(wi::min_value(type), TYPE_SIGN(type)),
            .high = widest_int::from(wi::max_value(type), TYPE_SIGN(type))};
}

/* What an integer's types, masks and moduli alone say of it.  */
bounds bounds_of(tree value, int depth) {
    if (TREE_CODE(value) == INTEGER_CST)
        return {.low = wi::to_widest(value), .high = wi::to_widest(value)};
    bounds whole = bounds_of_type(TREE_TYPE(value)), found = whole;
    gassign *step = TREE_CODE(value) == SSA_NAME ? dyn_cast<gassign *>(SSA_NAME_DEF_STMT(value)) : NULL;
    if (!step || depth == 0 || gimple_assign_single_p(step) || !INTEGRAL_TYPE_P(TREE_TYPE(gimple_assign_rhs1(step))))
        return whole;
    tree_code code = gimple_assign_rhs_code(step);
    tree second = gimple_assign_rhs2(step);
    bounds a = bounds_of(gimple_assign_rhs1(step), depth - 1);
    bounds b = second && INTEGRAL_TYPE_P(TREE_TYPE(second)) ? bounds_of(second, depth - 1) : whole;
    bool is_by_constant = b.low == b.high && wi::gts_p(b.low, 0);
    if (CONVERT_EXPR_CODE_P(code))
        found = a;
    else if (code == PLUS_EXPR)
        found = {.low = a.low + b.low, .high = a.high + b.high};
    else if (code == MULT_EXPR && is_by_constant)
        found = {.low = a.low * b.low, .high = a.high * b.low};
    else if (code == BIT_AND_EXPR && is_by_constant)
        found = {.low = 0, .high = b.low};
    else if (code == TRUNC_MOD_EXPR && is_by_constant && !wi::neg_p(a.low))
        found = {.low = 0, .high = b.low - 1};
    else if (code == RSHIFT_EXPR && is_by_constant)
        found = {.low = wi::arshift(a.low, b.low), .high = wi::arshift(a.high, b.low)};
    return wi::les_p(whole.low, found.low) && wi::les_p(found.high, whole.high) ? found : whole;
}

/* The bytes from `base + begin` up to `base + end` hold every place of an update.  */
struct fixed_window {
    tree base; /* a pointer that the runner has before its loops, or null */
    widest_int begin, end;
};

bool is_known_at_entry(tree pointer) {
    return is_gimple_min_invariant(pointer) ||
           (TREE_CODE(pointer) == SSA_NAME &&
            gimple_bb(SSA_NAME_DEF_STMT(pointer)) == single_succ(ENTRY_BLOCK_PTR_FOR_FN(cfun)));
}

fixed_window window_around(tree pointer, HOST_WIDE_INT size) {
    fixed_window window = {.base = pointer, .begin = 0, .end = size};
    while (!is_known_at_entry(window.base)) {
        gassign *step = TREE_CODE(window.base) == SSA_NAME ? dyn_cast<gassign *>(SSA_NAME_DEF_STMT(window.base)) : NULL;
        if (!step || gimple_assign_rhs_code(step) != POINTER_PLUS_EXPR)
            return {.base = NULL_TREE, .begin = 0, .end = 0};
        bounds offset = bounds_of(gimple_assign_rhs2(step), DEEPEST_VALUE);
        window = {
            .base = gimple_assign_rhs1(step), .begin = window.begin + offset.low, .end = window.end + offset.high};
    }
    return window;
}

bool is_short(const fixed_window &window) {
    return window.base && wi::les_p(window.end - window.begin, LARGEST_FIXED_WINDOW);
}

/* By the subscript's own bounds, or else by those of the array.  */
fixed_window find_fixed_window(tree reference, tree address) {
    fixed_window window = window_around(address, int_size_in_bytes(TREE_TYPE(reference)));
    tree whole = get_base_address(reference);
    HOST_WIDE_INT size = int_size_in_bytes(TREE_TYPE(whole));
    if (is_short(window) || TREE_CODE(TREE_TYPE(whole)) != ARRAY_TYPE || size <= 0 ||
        (DECL_P(whole) && DECL_EXTERNAL(whole)))
        return window;
    if (DECL_P(whole))
        return window_around(address_of(whole), size);
    return integer_zerop(TREE_OPERAND(whole, 1)) ? window_around(TREE_OPERAND(whole, 0), size) : window;
}

spar_update_operation operation_for(tree_code code) {
    switch (code) {
    case PLUS_EXPR:
        return SPAR_UPDATE_ADD;
    case MULT_EXPR:
        return SPAR_UPDATE_MULTIPLY;
    case BIT_AND_EXPR:
        return SPAR_UPDATE_AND;
    case BIT_IOR_EXPR:
        return SPAR_UPDATE_OR;
    case BIT_XOR_EXPR:
        return SPAR_UPDATE_XOR;
    default:
        return code == MIN_EXPR ? SPAR_UPDATE_MIN : SPAR_UPDATE_MAX;
    }
}

tree as_number(tree pointer) {
    return fold_convert(size_type_node, pointer);
}

/* A window in registers.  */
struct window_variables {
    tree begin = create_tmp_reg(size_type_node, "begin"), length = create_tmp_reg(size_type_node, "length");
    tree copy = create_tmp_reg(ptr_type_node, "copy");
};

struct deferrer_writer {
    vec<tree> *described;
    tree deferral = NULL_TREE;
    gimple *prologue_end = NULL; /* the context has been read, and no loop has begun */

    void receive_record(tree record);
    void load_window(gimple *before, const window_variables &window, unsigned index);
    void defer_update(const commuting_update &update);
    void defer_store(gassign *store);
};

void deferrer_writer::receive_record(tree record) {
    basic_block entry = single_succ(ENTRY_BLOCK_PTR_FOR_FN(cfun));
    gimple_stmt_iterator at = gsi_last_bb(entry);
    prologue_end = gimple_build_nop();
    if (!gsi_end_p(at) && stmt_ends_bb_p(gsi_stmt(at)))
        gsi_insert_before(&at, prologue_end, GSI_SAME_STMT);
    else
        gsi_insert_after(&at, prologue_end, GSI_NEW_STMT);
    deferral = record;
}

void deferrer_writer::load_window(gimple *before, const window_variables &window, unsigned index) {
    tree windows = value_before(before, object_at(deferral, ptr_type_node, offsetof(spar_deferral, windows)));
    auto load = [&](tree variable, size_t offset) {
        insert_before(before, gimple_build_assign(variable, object_at(windows, TREE_TYPE(variable),
                                                                      index * sizeof(spar_window) + offset)));
    };
    load(window.begin, offsetof(spar_window, begin));
    load(window.length, offsetof(spar_window, length));
    load(window.copy, offsetof(spar_window, copy));
}

void update_copy(gimple *before, tree copy, tree offset, tree_code operation, tree operand) {
    tree type = TREE_TYPE(operand);
    tree place = object_at(value_before(before, fold_build_pointer_plus(copy, offset)), type);
    tree value = value_before(before, build2(operation, type, value_before(before, place), operand));
    insert_before(before, gimple_build_assign(place, value));
}

void deferrer_writer::defer_update(const commuting_update &update) {
    gassign *store = update.store;
    tree reference = gimple_assign_lhs(store), index = build_int_cst(integer_type_node, described->length());
    tree type = type_for_update(update);
    described->safe_push(abi_constant<spar_update>({
        {&spar_update::operation, build_int_cst(long_long_integer_type_node, operation_for(update.operation))},
        {&spar_update::size, build_int_cst(long_long_integer_type_node, int_size_in_bytes(type))},
        {&spar_update::is_signed, build_int_cst(long_long_integer_type_node, !TYPE_UNSIGNED(type))},
    }));
    tree operand = value_before(store, fold_convert(type, isolate_operand(update)));
    tree address = address_before(store, reference);
    fixed_window fixed = find_fixed_window(reference, address);
    if (is_short(fixed)) {
        tree begin =
            value_before(prologue_end, as_number(fold_build_pointer_plus_hwi(fixed.base, fixed.begin.to_shwi())));
        gcall *cover = gimple_build_call(runtime_function(RUNTIME_DEFER_ALL), 4, deferral, index, begin,
                                         wide_int_to_tree(size_type_node, fixed.end - fixed.begin));
        gimple_call_set_lhs(cover, make_ssa_name(ptr_type_node, cover));
        insert_before(prologue_end, cover);
        update_copy(store, gimple_call_lhs(cover), build2(MINUS_EXPR, size_type_node, as_number(address), begin),
                    update.operation, operand);
        class loop *around = gimple_bb(store)->loop_father;
        if (loop_outer(around) && !around->inner && !around->unroll && optimize >= 2 && around->num_nodes <= 3) {
            around->unroll = UNROLLED_TRIPS;
            cfun->has_unroll = true;
        }
        return remove_statement(store);
    }
    window_variables window;
    load_window(prologue_end, window, tree_to_uhwi(index));
    tree offset = value_before(store, build2(MINUS_EXPR, size_type_node, as_number(address), window.begin));
    basic_block missed = insert_if(store, GE_EXPR, offset, window.length);
    basic_block hit = split_edge(find_edge(single_pred(missed), gimple_bb(store)));
    single_pred_edge(missed)->probability = profile_probability::very_unlikely();
    single_pred_edge(hit)->probability = profile_probability::very_likely();
    gimple *after_hit = gimple_build_nop(), *after_miss = gimple_build_nop();
    append_statement(hit, after_hit, store);
    append_statement(missed, after_miss, store);
    update_copy(after_hit, window.copy, offset, update.operation, operand);
    insert_before(after_miss, gimple_build_call(runtime_function(RUNTIME_DEFER_UPDATE), 4, deferral, index,
                                                value_before(after_miss, as_number(address)),
                                                value_before(after_miss, as_number(operand))));
    load_window(after_miss, window, tree_to_uhwi(index));
    for (gimple *done : {after_hit, after_miss, static_cast<gimple *>(store)})
        remove_statement(done);
}

void deferrer_writer::defer_store(gassign *store) {
    tree reference = gimple_assign_lhs(store), value = create_tmp_var(TYPE_MAIN_VARIANT(TREE_TYPE(reference)), "value");
    tree address = value_before(store, as_number(address_before(store, reference)));
    insert_after(store,
                 gimple_build_call(runtime_function(RUNTIME_DEFER_STORE), 4, deferral, address, address_of(value),
                                   fold_convert(size_type_node, TYPE_SIZE_UNIT(TREE_TYPE(value)))));
    gimple_assign_set_lhs(store, value);
    update_stmt(store);
}

} // namespace

bool build_deferrer(loop_plan *loop, vec<tree> *updates) {
    open_spare spare(loop->updates.deferrer, true);
    auto_vec<update_store> stores;
    if (!spare.is_flat || !find_update_stores(loop, /*with_ordered=*/false, &stores))
        return false;
    auto_vec<commuting_update> commuting;
    auto_vec<gassign *> last_stores;
    for (const update_store &store : stores) {
        if (store.kind == UPDATE_LAST_STORE)
            last_stores.safe_push(store.statement);
        else if (commuting.safe_push(read_commuting_update(store.statement))->operation == ERROR_MARK)
            return false;
    }
    deferrer_writer writer = {.described = updates};
    spare.wrap_record();
    writer.receive_record(spare.record());
    for (const commuting_update &update : commuting)
        writer.defer_update(update);
    for (gassign *store : last_stores)
        writer.defer_store(store);
    remove_statement(writer.prologue_end);
    repair_ssa();
    cleanup_tree_cfg();
    return true;
}
