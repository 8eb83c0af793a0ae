#include "gcc-compat.h"

#include "effects/summaries/note.h"
#include "emit/abi.h"
#include "emit/code.h"
#include "stream/lower/addresses.h"

static const unsigned PATTERN_WORDS = sizeof(spar_pattern) / sizeof(size_t);

static tree integer_type_for(tree type) {
    return build_nonstandard_integer_type(TYPE_PRECISION(type), TYPE_UNSIGNED(type));
}

/* A pointer that the loop was given is tested for null.  One that was itself loaded may be anything. */
static tree peek(tree load, tree address) {
    bool is_sure = TREE_THIS_NOTRAP(load) ||
                   !has_node(TREE_OPERAND(load, 0), [](tree node) { return TREE_CODE(node) == MEM_REF; });
    return build_call_to(runtime_function(RUNTIME_PEEK), {address, TYPE_SIZE_UNIT(TREE_TYPE(load)), size_int(is_sure)});
}

/* The program may never work this out, so it must neither trap nor upset a sanitizer. */
static tree harmless(tree expression) {
    tree_code code = TREE_CODE(expression);
    tree type = integer_type_for(TREE_TYPE(expression));
    if (code == ADDR_EXPR)
        return fold_convert(type, address_of(TREE_OPERAND(expression, 0)));
    if (!EXPR_P(expression))
        return fold_convert(type, expression);
    gcc_assert(code != RANGE_EXPR && code != SAVE_EXPR);
    tree first = harmless(TREE_OPERAND(expression, 0));
    if (code == MEM_REF)
        return fold_convert(type, peek(expression, first));
    if (CONVERT_EXPR_CODE_P(code) || code == NON_LVALUE_EXPR || code == WITH_SIZE_EXPR)
        return fold_convert(type, first);
    tree wrapping = unsigned_type_for(type);
    if (code == NEGATE_EXPR || code == ABS_EXPR)
        return fold_convert(type, code == ABS_EXPR ? build1(ABSU_EXPR, wrapping, first)
                                                   : build1(code, wrapping, fold_convert(wrapping, first)));
    if (TREE_CODE_LENGTH(code) == 1)
        return build1(code, type, first);
    tree second = harmless(TREE_OPERAND(expression, 1));
    if (TREE_CODE_CLASS(code) == tcc_comparison)
        return fold_convert(type, build2(code, boolean_type_node, first, fold_convert(TREE_TYPE(first), second)));
    if (code == POINTER_PLUS_EXPR || code == POINTER_DIFF_EXPR)
        code = code == POINTER_PLUS_EXPR ? PLUS_EXPR : MINUS_EXPR;
    if (code == PLUS_EXPR || code == MINUS_EXPR || code == MULT_EXPR)
        return fold_convert(type,
                            build2(code, wrapping, fold_convert(wrapping, first), fold_convert(wrapping, second)));
    bool divides = code == TRUNC_DIV_EXPR || code == EXACT_DIV_EXPR || code == TRUNC_MOD_EXPR;
    if (divides && !CONSTANT_CLASS_P(second)) {
        tree is_zero = build2(EQ_EXPR, boolean_type_node, unshare_expr(second), build_zero_cst(TREE_TYPE(second)));
        second = build2(BIT_IOR_EXPR, TREE_TYPE(second), second, fold_convert(TREE_TYPE(second), is_zero));
    }
    bool shifts = code == LSHIFT_EXPR || code == RSHIFT_EXPR || code == LROTATE_EXPR || code == RROTATE_EXPR;
    return build2(code, type, first, shifts ? second : fold_convert(type, second));
}

static tree start_of(const pattern &bytes) {
    return harmless(build2(PLUS_EXPR, sizetype, bytes.start, size_int(bytes.offset)));
}

static tree new_words(unsigned count) {
    tree words = create_tmp_var(build_array_type_nelts(size_type_node, count), "pattern");
    TREE_ADDRESSABLE(words) = true;
    return words;
}

static void append(gimple_seq *code, tree statement) {
    gimple_seq_add_seq(code, lower_statement(statement));
}

static void store_word(gimple_seq *code, tree words, unsigned index, tree value) {
    tree place = build4(ARRAY_REF, size_type_node, words, size_int(index), NULL_TREE, NULL_TREE);
    append(code, build2(MODIFY_EXPR, size_type_node, place, fold_convert(size_type_node, value)));
}

static void store_steps(gimple_seq *code, tree words, unsigned first, const pattern &bytes) {
    for (unsigned i = 0; i < SPAR_PATTERN_STEPS; i++) {
        bool is_used = i < bytes.step_count;
        store_word(code, words, first + 2 * i, is_used ? harmless(bytes.steps[i].stride) : size_zero_node);
        store_word(code, words, first + 2 * i + 1, is_used ? harmless(bytes.steps[i].count) : size_one_node);
    }
}

static tree steps_of(gimple_seq *code, const pattern &bytes) {
    if (!bytes.step_count)
        return null_pointer_node;
    tree words = new_words(2 * SPAR_PATTERN_STEPS);
    store_steps(code, words, 0, bytes);
    return address_of(words);
}

/* It may name variables that have no value on this path. */
static gimple_seq quiet(gimple_seq code) {
    for (gimple_stmt_iterator at = gsi_start(code); !gsi_end_p(at); gsi_next(&at)) {
        gimple_set_location(gsi_stmt(at), input_location);
        gimple_set_no_warning(gsi_stmt(at), true);
    }
    return code;
}

void emit_comparisons(basic_block block, const stream_plan *plan, tree context) {
    const address_plan *checks = plan->addresses;
    if (checks->pairs.is_empty())
        return;
    gimple_seq code = NULL;
    tree words = new_words(checks->compared.length() * PATTERN_WORDS);
    unsigned first = 0;
    for (const pattern &bytes : checks->compared) {
        auto word_at = [&](size_t offset) { return first + offset / sizeof(size_t); };
        store_word(&code, words, word_at(offsetof(spar_pattern, start)), start_of(bytes));
        store_word(&code, words, word_at(offsetof(spar_pattern, bytes)), harmless(bytes.bytes));
        store_steps(&code, words, word_at(offsetof(spar_pattern, steps)), bytes);
        store_word(&code, words, word_at(offsetof(spar_pattern, item_stride)), harmless(bytes.item_stride));
        first += PATTERN_WORDS;
    }
    auto_vec<tree> pairs;
    for (const spar_pattern_pair &pair : checks->pairs)
        pairs.safe_push(abi_constant<spar_pattern_pair>({
            {&spar_pattern_pair::earlier, build_int_cst(unsigned_type_node, pair.earlier)},
            {&spar_pattern_pair::later, build_int_cst(unsigned_type_node, pair.later)},
        }));
    append(&code, build_call_to(runtime_function(RUNTIME_STREAM_COMPARE),
                                {address_of(context), address_of(words), pointer_to_structs("spar_pairs", pairs),
                                 size_int(pairs.length())}));
    gimple_stmt_iterator end = gsi_last_bb(block);
    gsi_insert_seq_after(&end, quiet(code), GSI_NEW_STMT);
}

static void insert_before(gimple *place, gimple_seq code) {
    gimple_stmt_iterator at = gsi_for_stmt(place);
    gsi_insert_seq_before(&at, quiet(code), GSI_SAME_STMT);
}

/* The callee keeps the call wherever else it is used, and there it returns at once. */
template <typename builder> static void insert_in_callee(const footprint &access, builder build_call) {
    push_cfun(DECL_STRUCT_FUNCTION(access.holder));
    gimple_seq code = lower_statement(build_call());
    annotate_all_with_location(code, access.location);
    gimple_stmt_iterator at = gsi_for_stmt(access.origin);
    gsi_insert_seq_before(&at, code, GSI_SAME_STMT);
    cgraph_edge::rebuild_edges();
    pop_cfun();
}

static tree signed_word(HOST_WIDE_INT value) {
    return build_int_cst(ptrdiff_type_node, value);
}

static tree byte_range_of(HOST_WIDE_INT size) {
    return abi_constant<spar_byte_range>(
        {{&spar_byte_range::low, signed_word(0)}, {&spar_byte_range::high, signed_word(size)}});
}

/* With no summary, what is behind the argument itself is used as declared, and the pointers there are not followed. */
static tree define_reach(const footprint &access) {
    HOST_WIDE_INT size = tree_fits_shwi_p(access.size) ? tree_to_shwi(access.size) : 1;
    HOST_WIDE_INT declared = access.member < 0 ? size : 0;
    tree value = abi_constant<spar_callee_reach>({
        {&spar_callee_reach::key, build_int_cstu(uint64_type_node, key_of_symbol(access.unseen_callee))},
        {&spar_callee_reach::argument, signed_word(access.argument)},
        {&spar_callee_reach::member, signed_word(access.member)},
        {&spar_callee_reach::type_size, signed_word(size)},
        {&spar_callee_reach::read, byte_range_of(declared)},
        {&spar_callee_reach::written, byte_range_of(access.writes ? declared : 0)},
        {&spar_callee_reach::state, size_zero_node},
    });
    return address_of(define_variable("spar_reach", value));
}

void insert_claims(const stream_plan *plan) {
    static hash_set<gimple *> waiting;
    for (const footprint *late : plan->addresses->late)
        if (!waiting.add(late->origin))
            insert_in_callee(*late, [] { return build_call_to(runtime_function(RUNTIME_ITEM_AWAIT_CLAIMS), {}); });
    for (const pattern_call &claim : plan->addresses->claims) {
        gimple_seq code = NULL;
        tree steps = steps_of(&code, claim.bytes), start = start_of(claim.bytes), flags = size_int(claim.flags);
        if (claim.unseen)
            append(&code, build_call_to(runtime_function(RUNTIME_ITEM_CLAIM_FOR),
                                        {define_reach(*claim.unseen), start, flags}));
        else
            append(&code, build_call_to(runtime_function(RUNTIME_ITEM_CLAIM),
                                        {start, harmless(claim.bytes.bytes), steps, flags}));
        insert_before(claim.place, code);
    }
}

static void insert_logging(address_plan *checks) {
    for (unsigned i = 0; i < checks->logged.length(); i++) {
        const shared_access *store = checks->logged[i];
        bool is_done = false;
        for (unsigned j = 0; j < i; j++)
            is_done |= checks->logged[j]->made.origin == store->made.origin &&
                       checks->logged[j]->where->part == store->where->part;
        if (is_done)
            continue;
        if (!checks->log_key)
            checks->log_key = define_null_pointer("spar_log_key");
        tree place = store->made.stored;
        insert_in_callee(store->made, [&] {
            return build_call_to(runtime_function(RUNTIME_ITEM_LOG_STORE),
                                 {address_of(checks->log_key), size_int(store->where->part),
                                  address_of(unshare_expr(place)), TYPE_SIZE_UNIT(TREE_TYPE(place))});
        });
    }
}

void insert_undoing(const stream_plan *plan, tree attachments) {
    insert_logging(plan->addresses);
    hash_set<gimple *> in_doubt;
    for (const pattern_call &undo : plan->addresses->undone) {
        gimple_seq code = NULL;
        tree steps = steps_of(&code, undo.bytes);
        append(&code, build_call_to(runtime_function(RUNTIME_ITEM_REMEMBER_PATTERN),
                                    {unshare_expr(attachments), start_of(undo.bytes), harmless(undo.bytes.bytes), steps,
                                     size_int(undo.flags)}));
        insert_before(undo.place, code);
        if (undo.flags || stmt_ends_bb_p(undo.place) || in_doubt.add(undo.place))
            continue;
        tree forget = build_call_to(runtime_function(RUNTIME_ITEM_FORGET_UNCHANGED), {unshare_expr(attachments)});
        gimple_stmt_iterator at = gsi_for_stmt(undo.place);
        gsi_insert_seq_after(&at, quiet(lower_statement(forget)), GSI_SAME_STMT);
    }
}
