/* The code for folded reductions; see stream/plan/terms.h.  An item's share is

       struct { T rest; unsigned count; W terms[N]; }

   in its frame, or just `rest`.  The loop's code knows only that member, which takes what does not fit. */
#include "gcc-compat.h"

#include "emit/records.h"
#include "emit/reductions.h"
#include "stream/lower/writer.h"
#include "stream/plan/terms.h"

enum share_member { REST, COUNT, TERMS };

tree share_type(const stream_variable *variable) {
    tree share = new_record();
    add_field_for(share, variable->decl);
    if (variable->most_terms) {
        add_field(share, "count", unsigned_type_node);
        add_field(share, "terms", build_array_type_nelts(variable->term_type, variable->most_terms));
    }
    finish_record(share, "spar_share");
    return share;
}

static tree member(tree share, share_member which) {
    return member_of(share, chain_index(which, TYPE_FIELDS(TREE_TYPE(share))));
}

static tree term_at(tree share, tree index) {
    tree terms = member(share, TERMS);
    return build4(ARRAY_REF, TREE_TYPE(TREE_TYPE(terms)), terms, index, NULL_TREE, NULL_TREE);
}

/* In the term's type, and rounded to the total's. */
static tree with_term(const stream_variable *variable, tree total, tree term) {
    tree type = TREE_TYPE(term);
    return build1(NOP_EXPR, TREE_TYPE(total),
                  build2(variable->given->operation, type, fold_convert(type, total), term));
}

static tree successor(tree index) {
    return build2(PLUS_EXPR, unsigned_type_node, index, build_one_cst(unsigned_type_node));
}

/* void keep_term(void *share, W term) */
static tree outline_term_keeper(const stream_variable *variable) {
    outline *copy = begin_outline(current_function_decl, "keep_term", void_type_node,
                                  {{"spar_share", ptr_type_node}, {"spar_term", variable->term_type}});
    tree share = object_at(outline_argument(copy, 0), TREE_TYPE(variable->share_field));
    tree term = outline_argument(copy, 1);
    basic_block entry = outline_entry(copy), has_room = new_block(), is_full = new_block();
    tree count = emit_value(entry, member(share, COUNT));
    emit_branch(entry, compare(LT_EXPR, count, size_int(variable->most_terms)), has_room, is_full);
    emit_assign(has_room, term_at(share, count), term);
    emit_assign(has_room, member(share, COUNT), successor(count));
    emit_return(has_room);
    emit_assign(is_full, member(share, REST), with_term(variable, member(share, REST), term));
    emit_return(is_full);
    tree function = finish_outline(copy);
    DECL_UNINLINABLE(function) = false;
    DECL_DECLARED_INLINE_P(function) = DECL_IGNORED_P(function) = true;
    for (const char *name : {"noipa", "noinline"})
        DECL_ATTRIBUTES(function) = remove_attribute(name, DECL_ATTRIBUTES(function));
    return function;
}

/* The arithmetic stays, with no user. */
static void replace_store(gassign *store, const term *terms, unsigned count, tree address, tree keeper) {
    for (const term *each = terms; each < terms + count; each++) {
        tree type = TREE_TYPE(each->operand), value = create_tmp_reg(type, "term");
        tree signed_operand = each->is_subtracted ? build1(NEGATE_EXPR, type, each->operand) : each->operand;
        emit_before(each->operation, build2(MODIFY_EXPR, type, value, signed_operand));
        emit_before(store, build_call_to(keeper, {address, value}));
    }
    gimple_stmt_iterator at = gsi_for_stmt(store);
    gsi_remove(&at, true);
}

/* Callees are copied, since they may have other callers. */
static void keep_terms_in(const vec<basic_block> &blocks, tree handle, tree_code operation, tree keeper) {
    updates found;
    bool are_updates = find_updates(blocks, handle, operation, &found);
    gcc_assert(are_updates);
    tree address = POINTER_TYPE_P(TREE_TYPE(handle)) ? handle : address_of(handle);
    const term *terms = found.terms.address();
    for (unsigned i = 0; i < found.stores.length(); terms += found.term_counts[i++])
        replace_store(found.stores[i], terms, found.term_counts[i], address, keeper);
    for (const updates::passing &passed : found.passings) {
        cgraph_node *callee = cgraph_node::get(gimple_call_fndecl(passed.call));
        tree copy = callee->create_version_clone_with_body(vNULL, NULL, NULL, NULL, NULL, "terms")->decl;
        gimple_call_set_fndecl(passed.call, copy);
        push_cfun(DECL_STRUCT_FUNCTION(copy));
        auto_vec<basic_block> body;
        list_function_blocks(copy, &body);
        keep_terms_in(body, chain_index(passed.argument, DECL_ARGUMENTS(copy)), operation, keeper);
        repair_function();
        pop_cfun();
    }
}

void keep_terms(stream_plan *plan) {
    auto_vec<basic_block> blocks;
    list_item_blocks(plan, &blocks);
    for (const stream_variable *variable : plan->variables)
        if (variable->most_terms)
            keep_terms_in(blocks, variable->decl, variable->given->operation, outline_term_keeper(variable));
}

static void clear_share(part_writer *writer, const stream_variable *variable) {
    tree share = writer->in_frame(variable->share_field), rest = member(share, REST);
    emit_assign(writer->block, rest, identity_of(variable->given->operation, TREE_TYPE(rest)));
    if (variable->most_terms)
        emit_assign(writer->block, member(share, COUNT), integer_zero_node);
}

void clear_shares(part_writer *writer) {
    for (const stream_variable *variable : writer->plan->variables)
        if (variable->is_folded)
            clear_share(writer, variable);
}

/* Returns the variable that has the new total. */
static tree apply_terms(part_writer *writer, const stream_variable *variable, tree original) {
    tree share = writer->in_frame(variable->share_field), total = emit_value(writer->block, original);
    if (!variable->most_terms)
        return total;
    tree index = new_variable(unsigned_type_node, "term");
    emit_assign(writer->block, index, integer_zero_node);
    basic_block test = new_block(), body = new_block();
    emit_goto(writer->block, test);
    writer->block = new_block();
    emit_branch(test, compare(LT_EXPR, index, member(share, COUNT)), body, writer->block);
    emit_assign(body, total, with_term(variable, total, term_at(share, index)));
    emit_assign(body, index, successor(index));
    emit_goto(body, test);
    return total;
}

void fold_shares(part_writer *writer) {
    for (const stream_variable *variable : writer->plan->variables) {
        if (!variable->is_folded)
            continue;
        tree rest = member(writer->in_frame(variable->share_field), REST);
        tree original =
            object_at(emit_value(writer->block, writer->in_context(variable->context_field)), TREE_TYPE(rest));
        tree total = apply_terms(writer, variable, original);
        emit_assign(writer->block, original, with_term(variable, total, rest));
        if (writer->is_epilogue()) /* it may be called again */
            clear_share(writer, variable);
    }
}
