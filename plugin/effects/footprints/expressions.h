/* Reads an operand, before SSA form, as an expression of what its function was given.  In

       for (int x = 0; x < job->width; x++) job->row[x] = 0;

   the store's address is `*(job + 8) + counter<*job> * 4`.  Beside GENERIC's arithmetic, an expression has these nodes:

       RANGE_EXPR      a loop's counter, which runs from 0 up to below operand 1; or an unknown value,
                       which may be a call's result
       MEM_REF         a load, with its location.  TREE_THIS_NOTRAP says that the function is sure to make it,
                       and TREE_READONLY that its value before the call is what counts
       WITH_SIZE_EXPR  the address of an array of so many bytes
       LIST_EXPR       any node of the list that starts at operand 0, and is linked at the offset in operand 1
       SAVE_EXPR       a variable that has another value for each of a stream's items

   Memory that the function allocates lies at a null pointer.  The user must check that nothing changes a load's value. */
#ifndef SPAR_EFFECTS_FOOTPRINTS_EXPRESSIONS_H
#define SPAR_EFFECTS_FOOTPRINTS_EXPRESSIONS_H

#include "effects/points-to/definitions.h"

/* A code with two operands that GCC does not fold. */
const tree_code LIST_EXPR = FDESC_EXPR;

tree unknown_value(tree type);
tree item_counter();

inline bool is_unknown(const_tree node) {
    return TREE_CODE(node) == RANGE_EXPR && TREE_OPERAND(node, 1) == error_mark_node;
}
/* Only libspar can tell more of it. */
tree unknown_result(gcall *call);
inline bool is_unknown_result(const_tree node) {
    return is_unknown(node) && !integer_minus_onep(TREE_OPERAND(node, 0));
}

inline bool is_item_counter(const_tree node) {
    return TREE_CODE(node) == RANGE_EXPR && integer_zerop(TREE_OPERAND(node, 0));
}

/* The item's number, or a variable that has another value for each item. */
inline bool is_items_value(const_tree node) {
    return is_item_counter(node) || TREE_CODE(node) == SAVE_EXPR;
}

/* Of a counter: whether a test on data may end its loop before the count is reached. */
inline bool may_end_early(const_tree counter) {
    return TREE_PRIVATE(counter);
}

/* The number of operands that are expressions. */
inline int operand_count(const_tree node) {
    tree_code code = TREE_CODE(node);
    return !EXPR_P(node) || code == ADDR_EXPR ? 0 : code == SAVE_EXPR ? 1 : TREE_OPERAND_LENGTH(node);
}

template <typename test> bool has_node(tree expression, test is_wanted) {
    bool is_found = is_wanted(expression);
    for (int i = 0; i < operand_count(expression) && !is_found; i++)
        is_found = has_node(TREE_OPERAND(expression, i), is_wanted);
    return is_found;
}

/* `replace` gets each node after its operands, and returns it or what is to take its place. */
template <typename rewriter> tree rewritten(tree expression, rewriter replace) {
    tree result = expression;
    for (int i = 0; i < operand_count(expression); i++) {
        tree operand = rewritten(TREE_OPERAND(expression, i), replace);
        if (operand == TREE_OPERAND(expression, i))
            continue;
        if (result == expression)
            result = copy_node(expression);
        TREE_OPERAND(result, i) = operand;
    }
    return replace(result);
}

/* For `rewritten`: drops a WITH_SIZE_EXPR. */
tree without_size(tree node);

/* For `rewritten`: works out what is constant. */
tree simplified(tree node);

/* The member that holds what a reference or a load reads; or null. */
tree innermost_field(tree reference);
tree loaded_field(tree load);

/* The pointer to which an address adds its offsets. */
tree base_of(tree address);

/* The variable that an address lies in, or behind; or else what it starts from. */
tree variable_behind(tree address);

/* Whether the address lies in memory that only the current call of the function can know. */
bool is_local_address(tree address);

/* If the pointer leads to structs or pointers in the current function's own memory, their type; or else null.  *variable
   gets the variable that they lie in, if there is one. */
tree local_holder_at(tree pointer, tree *variable);

class expression_reader {
  public:
    /* The current function must have its dominators and loops. */
    explicit expression_reader(definitions *flow) : flow(flow) {}
    virtual ~expression_reader() {}

    tree value_of(tree operand, gimple *use);
    tree address_of(tree reference, gimple *use);
    tree assigned_by(gimple *statement);

    /* An expression of the callee's, in the terms of this call. */
    tree as_called(tree expression, tree callee, gcall *call);

    /* Whether each call of the current function that returns has run this block. */
    virtual bool is_certain(basic_block block);

  protected:
    /* An expression at which to stop, or null to go on to the variable's assignments. */
    virtual tree given(tree, gimple *) {
        return NULL_TREE;
    }

    /* For a variable that is no counter, and that several assignments or a call give its value. */
    virtual tree opaque(tree variable, gimple *use);

    /* Whether a load from this address can be told from outside. */
    virtual bool can_load(tree address);

    /* Whether formulas must not go back to this statement's operands, which may have changed since. */
    virtual bool is_beyond_reach(gimple *) {
        return false;
    }

    /* Null unless the variable is the count in span::subspan, where the largest value stands for all the rest. */
    tree count_of_subspan(tree variable, gimple *use);

    definitions *flow;
    class loop *item_loop = NULL; /* counts with item_counter, from the values that its variables have on entry */

  private:
    struct loop_counters {
        tree in_body, in_test;
        vec<edge> tests; /* those that stay in the loop */
    };

    hash_map<gimple *, tree> assigned;
    hash_map<class loop *, loop_counters> counters;
    unsigned depth = 0;

    tree load(tree reference, gimple *use);
    tree variable_at(tree variable, gimple *use);
    tree result_of_call(gcall *call);

    /* iterators.cc: of the pointer in an iterator.  Each gives null if it cannot tell. */
    tree iterator_behind(tree address, gimple *use);
    tree iterator_at(tree variable, gimple *use);
    tree iterator_given_by(tree variable, gimple *statement);

    /* containers.cc */
    tree word_of_owner(gcall *call, unsigned number, tree type);
    tree bytes_in_vector(gcall *call);
    tree place_in_storage(gcall *call);
    tree length_of_storage(gcall *call);

    /* inductions.cc */
    bool is_copy_of(tree operand, tree variable, gimple *use);
    tree step_of(tree variable, gimple *statement);
    tree induction_at(tree variable, gimple *use, const vec<definition> &found);
    tree link_followed_by(tree variable, gimple *statement);
    tree moved_from_start(tree variable);
    tree counter_of(class loop *loop, gimple *use);
    tree count_by_test(edge exit, tree counter);
};

bool is_in_each_iteration(basic_block block, class loop *loop);

/* `base` plus an integer, in the type of `base`. */
tree build_offset(tree base, tree offset);
tree build_conversion(tree type, tree value);

#endif
