#include "gcc-compat.h"

#include "cxx/classes.h"
#include "syntax/cxx-loops.h"
#include "syntax/iterators.h"

tree bare_expression(tree statement) {
    while (statement && (TREE_CODE(statement) == CLEANUP_POINT_EXPR || TREE_CODE(statement) == EXPR_STMT ||
                         (CONVERT_EXPR_P(statement) && VOID_TYPE_P(TREE_TYPE(statement)))))
        statement = TREE_OPERAND(statement, 0);
    return statement;
}

namespace {

struct renaming {
    tree from, to;
};

} // namespace

static tree changed_object(tree node) {
    switch (TREE_CODE(node)) {
    case MODIFY_EXPR:
    case PREINCREMENT_EXPR:
    case PREDECREMENT_EXPR:
    case POSTINCREMENT_EXPR:
    case POSTDECREMENT_EXPR:
        return tree_strip_any_location_wrapper(TREE_OPERAND(node, 0));
    case CALL_EXPR:
    case AGGR_INIT_EXPR:
        if (operator_call(node, "operator++ operator-- operator+= operator-= operator="))
            return operand_of(node, 0);
        return NULL_TREE;
    default:
        return NULL_TREE;
    }
}

/* Stops at a statement that changes the iterator. */
static tree rename_iterator(tree *slot, int *, void *data) {
    const renaming *names = static_cast<renaming *>(data);
    if (*slot == names->from)
        *slot = names->to;
    if (TREE_CODE(*slot) == DECL_EXPR && VAR_P(DECL_EXPR_DECL(*slot)))
        return walk_tree(&DECL_INITIAL(DECL_EXPR_DECL(*slot)), rename_iterator, data, NULL);
    return changed_object(*slot) == names->from ? *slot : NULL_TREE;
}

static tree new_local(tree type, const char *name, tree next) {
    tree variable = create_tmp_var_raw(TYPE_MAIN_VARIANT(type), name);
    DECL_CONTEXT(variable) = current_function_decl;
    DECL_CHAIN(variable) = next;
    return variable;
}

static tree assignment(tree target, tree value) {
    return build2(MODIFY_EXPR, TREE_TYPE(target), target, fold_convert(TREE_TYPE(target), value));
}

static tree scope_of(tree variables, std::initializer_list<tree> statements) {
    tree list = alloc_stmt_list();
    for (tree statement : statements)
        append_to_statement_list_force(statement, &list);
    tree scope = build3(BIND_EXPR, void_type_node, variables, list, NULL_TREE);
    TREE_SIDE_EFFECTS(scope) = true;
    return scope;
}

/* In elements, between two pointers or two integers. */
static tree distance_to(tree end, tree first) {
    tree type = TREE_TYPE(first);
    if (!POINTER_TYPE_P(type))
        return fold_convert(ptrdiff_type_node,
                            fold_build2(MINUS_EXPR, size_type_node, fold_convert(size_type_node, end),
                                        fold_convert(size_type_node, first)));
    tree bytes = build2(POINTER_DIFF_EXPR, ptrdiff_type_node, fold_convert(type, end), first);
    return build2(EXACT_DIV_EXPR, ptrdiff_type_node, bytes,
                  fold_convert(ptrdiff_type_node, TYPE_SIZE_UNIT(TREE_TYPE(type))));
}

/* The last step may go past the end.  The result is not positive if the end lies the other way. */
static tree steps_within(tree distance, HOST_WIDE_INT step) {
    if (step < 0)
        distance = fold_build1(NEGATE_EXPR, ptrdiff_type_node, distance);
    tree stride = build_int_cst(ptrdiff_type_node, abs_hwi(step));
    tree rest = build_int_cst(ptrdiff_type_node, abs_hwi(step) - 1);
    return fold_build2(TRUNC_DIV_EXPR, ptrdiff_type_node, fold_build2(PLUS_EXPR, ptrdiff_type_node, distance, rest),
                       stride);
}

static tree after_steps(tree first, tree count, HOST_WIDE_INT step) {
    tree type = TREE_TYPE(first);
    tree unit = POINTER_TYPE_P(type) ? TYPE_SIZE_UNIT(TREE_TYPE(type)) : size_one_node;
    tree moved = size_binop(MULT_EXPR, fold_convert(sizetype, count), size_binop(MULT_EXPR, unit, size_int(step)));
    if (POINTER_TYPE_P(type))
        return fold_build_pointer_plus(first, moved);
    return fold_convert(type, size_binop(PLUS_EXPR, fold_convert(sizetype, first), moved));
}

/* first = it; count = (end - first) / step; for (k = 0; k < count; k++) { own = first + k * step; body } it = first + k * step; */
static tree *count_elements(tree *slot, tree iterator, tree end, HOST_WIDE_INT step) {
    tree loop = *slot;
    iterator_state state = state_of(iterator);
    if (state.is_backwards)
        step = -step;
    tree first = new_local(TREE_TYPE(state.place), name_of_range(iterator), NULL_TREE);
    tree count = new_local(ptrdiff_type_node, "count", first);
    tree index = new_local(ptrdiff_type_node, "element", count), own = new_local(TREE_TYPE(iterator), NULL, NULL_TREE);
    TREE_ADDRESSABLE(own) = TREE_ADDRESSABLE(iterator);
    renaming names = {.from = iterator, .to = own};
    if (tree change = walk_tree(&FOR_BODY(loop), rename_iterator, &names, NULL)) {
        error_at(EXPR_LOC_OR_LOC(change, EXPR_LOCATION(loop)),
                 "the body of a marked loop cannot change its index %qD; change a copy", iterator);
        return NULL;
    }
    tree elements = steps_within(distance_to(end, first), step);
    tree place = after_steps(first, index, step);
    FOR_COND(loop) = build2(LT_EXPR, boolean_type_node, index, count);
    FOR_EXPR(loop) = build2(PREINCREMENT_EXPR, ptrdiff_type_node, index, build_one_cst(ptrdiff_type_node));
    FOR_BODY(loop) = scope_of(own, {assignment(state_of(own).place, place), FOR_BODY(loop)});
    *slot = scope_of(index, {assignment(first, state.place),
                             build1(CLEANUP_POINT_EXPR, void_type_node, assignment(count, elements)),
                             assignment(index, integer_zero_node), loop,
                             assignment(unshare_expr(state.place), unshare_expr(place))});
    tree_stmt_iterator at = tsi_last(BIND_EXPR_BODY(*slot));
    tsi_prev(&at);
    return tsi_stmt_ptr(at);
}

tree *make_counted(tree *slot) {
    tree loop = *slot;
    if (!FOR_EXPR(loop) || !FOR_COND(loop))
        return slot;
    HOST_WIDE_INT step;
    tree iterator = stepped_iterator(folded_expression(bare_expression(FOR_EXPR(loop))), &step);
    if (!iterator)
        return slot;
    tree test = folded_expression(bare_expression(FOR_COND(loop)));
    tree end = step && state_of(iterator).place ? end_state(test, iterator, step) : NULL_TREE;
    if (end)
        return count_elements(slot, iterator, end, step);
    error_at(EXPR_LOCATION(loop),
             "a marked loop must be counted: it can go in constant steps through an array, a "
             "%<vector%>, a %<string%>, a %<span%> or an %<iota%> view; use an index, or make it a stream");
    return NULL;
}

/* `entry = *iterator`, where that is a reference. */
static tree find_binding(tree *slot, int *, void *iterator) {
    bool binds = TREE_CODE(*slot) == INIT_EXPR && TREE_CODE(TREE_TYPE(*slot)) == REFERENCE_TYPE;
    tree call = binds ? operator_call(TREE_OPERAND(*slot, 1), "operator*") : NULL_TREE;
    return call && operand_of(call, 0) == iterator ? *slot : NULL_TREE;
}

/* { directory_entry copy(*__for_begin); entry = copy; body } */
void copy_directory_entry(tree loop) {
    tree step = TREE_CODE(loop) == FOR_STMT ? bare_expression(FOR_EXPR(loop)) : NULL_TREE;
    tree iterator = step ? stepped_iterator(step) : NULL_TREE;
    if (!iterator || !DECL_ARTIFICIAL(iterator) || !is_from_std(TREE_TYPE(iterator)) ||
        !is_one_of(class_name(TREE_TYPE(iterator)), "directory_iterator recursive_directory_iterator"))
        return;
    tree binding = walk_tree(&FOR_BODY(loop), find_binding, iterator, NULL);
    if (!binding)
        return;
    tree copy = new_local(TREE_TYPE(TREE_TYPE(binding)), "entry", NULL_TREE);
    TREE_ADDRESSABLE(copy) = true;
    location_t location = EXPR_LOCATION(loop);
    tree construction = build_call_expr_loc(location, find_special_member(TREE_TYPE(copy), COPY_CONSTRUCTOR), 2,
                                            build_fold_addr_expr(copy), TREE_OPERAND(binding, 1));
    tree destruction =
        build_call_expr_loc(location, find_special_member(TREE_TYPE(copy), DESTRUCTOR), 1, build_fold_addr_expr(copy));
    TREE_OPERAND(binding, 1) = fold_convert(TREE_TYPE(binding), build_fold_addr_expr(copy));
    FOR_BODY(loop) =
        scope_of(copy, {construction, build2(TRY_FINALLY_EXPR, void_type_node, FOR_BODY(loop), destruction)});
}

/* To instantiate the members of every container that a stream names would take long, and few are refilled. */
static bool may_be_refilled(tree type) {
    return !is_from_std(type) ||
           is_one_of(class_name(type), "basic_string vector deque pair tuple optional array shared_ptr");
}

static bool is_getter_call(tree node) {
    return TREE_CODE(node) == CALL_EXPR && call_expr_nargs(node) == 1 && POINTER_TYPE_P(TREE_TYPE(node)) &&
           get_callee_fndecl(node) && class_of(get_callee_fndecl(node));
}

/* Whether it names an object from outside the loop: a variable, a member, or the target of a pointer or a reference. */
static bool may_outlast_item(const annotation *mark, tree node) {
    if (is_getter_call(node))
        return may_outlast_item(mark, CALL_EXPR_ARG(node, 0));
    if (TREE_CODE(node) == COMPONENT_REF || TREE_CODE(node) == ADDR_EXPR || INDIRECT_REF_P(node) ||
        CONVERT_EXPR_P(node) || location_wrapper_p(node))
        return may_outlast_item(mark, TREE_OPERAND(node, 0));
    return TREE_CODE(node) == PARM_DECL || (VAR_P(node) && DECL_NAME(node) && !mark->locals->contains(node));
}

/* As an accessor does, or an iterator that holds its element. */
static bool may_lend_member(tree node) {
    tree callee = is_getter_call(node) ? get_callee_fndecl(node) : NULL_TREE;
    return callee && (!is_from_std(callee) || !strcmp(class_name(class_of(callee)), "istream_iterator"));
}

/* The class of an object that the loop gives to a function, and that may be a member or a parameter; or null.  Any of the
   library's containers counts if the call empties it. */
static tree class_given_to(const annotation *mark, tree callee, tree argument) {
    STRIP_NOPS(argument);
    if (!POINTER_TYPE_P(TREE_TYPE(argument)) || !may_outlast_item(mark, argument) ||
        (TREE_CODE(argument) == PARM_DECL && DECL_ARTIFICIAL(argument)))
        return NULL_TREE;
    tree type = TREE_TYPE(TREE_TYPE(argument));
    if (!RECORD_OR_UNION_TYPE_P(type) || !has_lifetime(type) || (TYPE_READONLY(type) && !may_lend_member(argument)))
        return NULL_TREE;
    return may_be_refilled(type) || (callee && !strcmp(name_of(callee), "clear")) ? type : NULL_TREE;
}

static tree prepare_named_class(tree *slot, int *, void *data) {
    annotation *mark = static_cast<annotation *>(data);
    tree type = VAR_P(*slot) ? TREE_TYPE(*slot) : void_type_node;
    if (RECORD_OR_UNION_TYPE_P(type) && has_lifetime(type) && !DECL_ARTIFICIAL(*slot) && !TYPE_READONLY(type) &&
        !mark->locals->contains(*slot) && may_be_refilled(type))
        prepare_special_members(type, COPY_CONSTRUCTOR, &mark->helpers);
    auto prepare = [&](tree given) {
        if (given && is_copied_by_members(given))
            prepare_special_members(given, COPY_CONSTRUCTOR, &mark->helpers);
    };
    for (int i = 0; TREE_CODE(*slot) == CALL_EXPR && i < call_expr_nargs(*slot); i++)
        prepare(class_given_to(mark, get_callee_fndecl(*slot), CALL_EXPR_ARG(*slot, i)));
    if (may_lend_member(*slot))
        prepare(class_given_to(mark, NULL_TREE, *slot));
    return NULL_TREE;
}

void prepare_classes(tree *slot, annotation *mark) {
    walk_tree_without_duplicates(slot, prepare_named_class, mark);
    for (const clause &given : mark->clauses)
        if (given.variable && given.kind != CLAUSE_SHARED && has_lifetime(TREE_TYPE(given.variable)))
            prepare_special_members(TREE_TYPE(given.variable), DEFAULT_CONSTRUCTOR, &mark->helpers);
}
