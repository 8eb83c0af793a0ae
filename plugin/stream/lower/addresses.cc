#include "gcc-compat.h"

#include "effects/summaries/note.h"
#include "emit/interposers.h"
#include "emit/clean-ups.h"
#include "emit/abi.h"
#include "emit/code.h"
#include "stream/lower/addresses.h"
#include "stream/lower/words.h"

static const unsigned PATTERN_WORDS = sizeof(spar_pattern) / sizeof(size_t);

static tree start_of(const pattern &bytes) {
    return harmless(build2(PLUS_EXPR, sizetype, bytes.start, size_int(bytes.offset)));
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

static gimple_seq compare_patterns(const address_plan *checks, tree context) {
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
    return code;
}

void emit_comparisons(basic_block block, const stream_plan *plan, tree context) {
    gimple_seq code = plan->addresses->pairs.is_empty() ? NULL : compare_patterns(plan->addresses, context);
    emit_call_comparisons(&code, plan, context);
    gimple_stmt_iterator end = gsi_last_bb(block);
    gsi_insert_seq_after(&end, quiet(code), GSI_NEW_STMT);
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

static tree claim_of_list(const pattern_call &claim, tree steps) {
    tree list = NULL_TREE;
    pattern in_node = claim.bytes;
    in_node.start = rewritten(claim.bytes.start, [&](tree node) {
        if (TREE_CODE(node) != LIST_EXPR)
            return node;
        list = node;
        return build_zero_cst(TREE_TYPE(node));
    });
    return build_call_to(runtime_function(RUNTIME_ITEM_CLAIM_LIST),
                         {harmless(TREE_OPERAND(list, 0)), TREE_OPERAND(list, 1), start_of(in_node),
                          harmless(in_node.bytes), steps, size_int(claim.flags)});
}

static void announce_exit(const fatal_path &path) {
    bool is_in_callee = lang_GNU_CXX() && path.function != current_function_decl;
    push_cfun(DECL_STRUCT_FUNCTION(path.function));
    gcall *call = gimple_build_call(runtime_function(RUNTIME_ITEM_WILL_EXIT), 1, integer_zero_node);
    gimple_set_location(call, gimple_location(path.statement));
    gimple_stmt_iterator at = gsi_for_stmt(path.statement);
    gsi_insert_before(&at, call, GSI_SAME_STMT);
    if (is_in_callee && let_wait_throw(call, path.statement))
        gimple_call_set_arg(call, 0, integer_one_node);
    cgraph_edge::rebuild_edges();
    pop_cfun();
}

void insert_claims(const stream_plan *plan) {
    static hash_set<gimple *> waiting;
    for (const footprint *late : plan->addresses->late)
        if (!waiting.add(late->origin))
            insert_in_callee(*late, [] { return build_call_to(runtime_function(RUNTIME_ITEM_AWAIT_CLAIMS), {}); });
    static hash_set<gimple *> ending;
    for (const fatal_path &path : plan->fatal_paths)
        if (!ending.add(path.statement))
            announce_exit(path);
    for (const pattern_call &claim : plan->addresses->claims) {
        gimple_seq code = NULL;
        tree steps = steps_of(&code, claim.bytes), start = start_of(claim.bytes), flags = size_int(claim.flags);
        if (claim.unseen)
            append(&code, build_call_to(runtime_function(RUNTIME_ITEM_CLAIM_FOR),
                                        {define_reach(*claim.unseen), start, flags}));
        else if (claim.bytes.is_in_list)
            append(&code, claim_of_list(claim, steps));
        else
            append(&code, build_call_to(runtime_function(RUNTIME_ITEM_CLAIM),
                                        {start, harmless(claim.bytes.bytes), steps, flags}));
        insert_quietly(claim.place, code);
    }
    insert_call_claims(plan);
}

static tree log_key_of(address_plan *checks) {
    if (!checks->log_key)
        checks->log_key = define_null_pointer("spar_log_key");
    return address_of(checks->log_key);
}

template <typename builder> static void insert_before_atomic(const atomic_operation &made, builder build_statement) {
    footprint place = {};
    place.origin = made.call;
    place.holder = made.holder;
    place.location = gimple_location(made.call);
    if (made.holder == current_function_decl)
        emit_before(made.call, build_statement());
    else
        insert_in_callee(place, build_statement);
}

static void log_addition(address_plan *checks, const atomic_operation &addition) {
    auto build_call = [&] {
        return build_call_to(runtime_function(RUNTIME_ITEM_LOG_ADDITION),
                             {log_key_of(checks), unshare_expr(gimple_call_arg(addition.call, 0)),
                              TYPE_SIZE_UNIT(TREE_TYPE(addition.amount)),
                              fold_convert(sizetype, unshare_expr(addition.amount))});
    };
    if (!VAR_P(addition.counter)) { /* it may be on the heap, and be freed */
        need_interposer(RUNTIME_NEEDS_HEAP);
        need_interposer(RUNTIME_WATCH_OWN_BLOCKS);
    }
    insert_before_atomic(addition, build_call);
}

static void divert(const atomic_operation &change) {
    static hash_set<gimple *> diverted;
    if (diverted.add(change.call))
        return;
    insert_before_atomic(change, [&] {
        tree original = gimple_call_arg(change.call, 0), place = new_variable(TREE_TYPE(original), NULL);
        gimple_call_set_arg(change.call, 0, place);
        tree chosen = build_call_to(runtime_function(RUNTIME_ITEM_ATOMIC_PLACE),
                                    {original, size_int(change.kind == ATOMIC_TAKE ? 0 : counter_bytes(change))});
        return build2(MODIFY_EXPR, TREE_TYPE(place), place, fold_convert(TREE_TYPE(place), chosen));
    });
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
        tree place = store->made.stored;
        insert_in_callee(store->made, [&] {
            return build_call_to(runtime_function(RUNTIME_ITEM_LOG_STORE),
                                 {log_key_of(checks), size_int(store->where->part), address_of(unshare_expr(place)),
                                  TYPE_SIZE_UNIT(TREE_TYPE(place))});
        });
    }
}

/* What a call has left alone must not be put back over an earlier item's later work. */
static void forget_unchanged_after(gimple *call, tree attachments) {
    tree forget = build_call_to(runtime_function(RUNTIME_ITEM_FORGET_UNCHANGED), {unshare_expr(attachments)});
    edge onward = stmt_ends_bb_p(call) ? find_fallthru_edge(gimple_bb(call)->succs) : NULL;
    if (!stmt_ends_bb_p(call)) {
        gimple_stmt_iterator at = gsi_for_stmt(call);
        gsi_insert_seq_after(&at, quiet(lower_statement(forget)), GSI_SAME_STMT);
    } else if (onward && !marker_in(onward->dest)) {
        gimple_stmt_iterator at = gsi_after_labels(onward->dest);
        gsi_insert_seq_before(&at, quiet(lower_statement(forget)), GSI_SAME_STMT);
    }
}

void divert_atomics(const stream_plan *plan) {
    for (const atomic_operation &change : plan->addresses->diverted)
        divert(change);
}

void insert_undoing(const stream_plan *plan, tree attachments) {
    insert_logging(plan->addresses);
    for (const atomic_operation &addition : plan->addresses->additions)
        log_addition(plan->addresses, addition);
    hash_set<gimple *> in_doubt;
    for (const pattern_call &undo : plan->addresses->undone) {
        gimple_seq code = NULL;
        tree steps = steps_of(&code, undo.bytes);
        append(&code, build_call_to(runtime_function(RUNTIME_ITEM_REMEMBER_PATTERN),
                                    {unshare_expr(attachments), start_of(undo.bytes), harmless(undo.bytes.bytes), steps,
                                     size_int(undo.flags)}));
        insert_quietly(undo.place, code);
        if (!undo.flags && !in_doubt.add(undo.place))
            forget_unchanged_after(undo.place, attachments);
    }
    for (const vec<unseen_call *> *calls : {&plan->addresses->calls, &plan->addresses->undone_excerpts})
        for (const unseen_call *call : *calls) {
            if (!call->undo.place)
                continue;
            insert_call_undoing(plan, *call, attachments);
            if (!in_doubt.add(call->statement))
                forget_unchanged_after(call->statement, attachments);
        }
}
