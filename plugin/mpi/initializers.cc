#include "gcc-compat.h"

#include "effects/calls.h"
#include "effects/region.h"
#include "effects/statics.h"
#include "mpi/initializers.h"

/* The ABI names the guard of _Zname as _ZGVname. */
tree guard_of(tree variable) {
    if (!is_set_at_first_use(variable))
        return NULL_TREE;
    const char *name = IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(variable));
    return varpool_node::get_for_asmname(get_identifier(ACONCAT(("_ZGV", name + strlen("_Z"), NULL))))->decl;
}

namespace {

typedef hash_map<tree, vec<gimple *>> statement_index;

struct file_index {
    statement_index
        at_startup;         /* the statements that name each variable or function, in the code that runs before main */
    statement_index guards; /* the calls that take each static's guard */
};

} // namespace

static bool runs_at_startup(tree function) {
    const char prefix[] = "__static_initialization_and_destruction";
    return DECL_STATIC_CONSTRUCTOR(function) || !strncmp(name_of(function), prefix, strlen(prefix));
}

/* Unlike collect_mentions, this takes the gimplifier's temporaries too. */
static tree add_name(tree *slot, int *, void *result) {
    if (VAR_OR_FUNCTION_DECL_P(*slot) || TREE_CODE(*slot) == SSA_NAME)
        static_cast<vec<tree> *>(result)->safe_push(*slot);
    return NULL_TREE;
}

static void list_operands(gimple *statement, vec<tree> *result) {
    for (unsigned i = 0; !is_gimple_debug(statement) && i < gimple_num_ops(statement); i++)
        walk_tree(gimple_op_ptr(statement, i), add_name, result, NULL);
}

static void index_function(cgraph_node *node, file_index *index) {
    for (gimple *statement : statements_of(node->get_fun())) {
        if (tree variable = static_guarded_by(statement))
            index->guards.get_or_insert(variable).safe_push(statement);
        auto_vec<tree> names;
        if (runs_at_startup(node->decl))
            list_operands(statement, &names);
        for (tree name : names)
            index->at_startup.get_or_insert(name).safe_push(statement);
    }
}

static file_index *index_of_file() {
    static file_index *index;
    if (index)
        return index;
    index = new file_index;
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
        if (node->get_fun()->cfg)
            index_function(node, index);
    return index;
}

static bool add_guarded_statements(gimple *guard, vec<gimple *> *result) {
    auto_bitmap blocks;
    find_initializer(guard, blocks);
    basic_block block = gimple_bb(guard);
    while (block->prev_bb)
        block = block->prev_bb;
    for (block = block->next_bb; block->next_bb; block = block->next_bb)
        if (bitmap_bit_p(blocks, block->index))
            for_each_statement(block, [&](gimple *statement) { result->safe_push(statement); });
    return !initializer_uses_locals(guard);
}

/* One function initializes all the file's globals.  A global's share is what is tied to it by temporaries and branches. */

static bool is_branch(basic_block block) {
    gimple *last = gsi_stmt(gsi_last_bb(block));
    return last && (is_a<gcond *>(last) || is_a<gswitch *>(last));
}

/* The first of the blocks that run if this one does, and only then. */
static basic_block start_of_run(basic_block block) {
    while (single_pred_p(block) && single_pred(block)->index != ENTRY_BLOCK && !is_branch(single_pred(block)))
        block = single_pred(block);
    return block;
}

/* Those are the branches with one way that may reach the function's end without the block, and one that may not. */
static void find_deciding_branches(basic_block block, vec<gimple *> *result) {
    basic_block end = block;
    while (end->next_bb)
        end = end->next_bb;
    auto_bitmap avoiding;
    auto_vec<basic_block> found;
    bitmap_set_bit(avoiding, end->index);
    found.safe_push(end);
    for (unsigned i = 0; i < found.length(); i++)
        for (edge step : predecessors(found[i]))
            if (step->src != block && !(step->flags & EDGE_EH) && bitmap_set_bit(avoiding, step->src->index))
                found.safe_push(step->src);
    for (basic_block each : found)
        for (edge step : successors(each))
            if (each->index != ENTRY_BLOCK && is_branch(each) && !bitmap_bit_p(avoiding, step->dest->index))
                result->safe_push(gsi_stmt(gsi_last_bb(each)));
}

static bool registers_destructor(const gimple *statement) {
    tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
    return callee && strstr(name_of(callee), "atexit");
}

static void add_tied_statements(const vec<gimple *> &first, vec<gimple *> *result) {
    statement_index &index = index_of_file()->at_startup;
    auto_vec<gimple *> pending;
    pending.safe_splice(first);
    hash_set<void *> seen;
    while (!pending.is_empty()) {
        gimple *statement = pending.pop();
        if (seen.add(statement))
            continue;
        result->safe_push(statement);
        auto_vec<tree> names;
        list_operands(statement, &names);
        for (tree name : names)
            if (!(DECL_P(name) && is_global_var(name)) && !seen.add(name))
                for (gimple *other : *index.get(name))
                    pending.safe_push(other);
        if (seen.add(gimple_bb(statement)))
            continue;
        basic_block start = start_of_run(gimple_bb(statement));
        if (start == gimple_bb(statement) || !seen.add(start))
            find_deciding_branches(start, &pending);
    }
}

static void add_startup_statements(tree variable, vec<gimple *> *result) {
    auto_vec<gimple *> first;
    const vec<gimple *> *own = index_of_file()->at_startup.get(variable);
    for (unsigned i = 0; own && i < own->length() && !registers_destructor((*own)[i]); i++)
        first.safe_push((*own)[i]);
    add_tied_statements(first, result);
}

/* Adds the functions and globals that name it. */
static void add_users(symtab_node *node, vec<symtab_node *> *result) {
    ipa_ref *reference;
    for (unsigned i = 0; node->iterate_referring(i, reference); i++)
        result->safe_push(reference->referring);
    cgraph_node *function = dyn_cast<cgraph_node *>(node);
    for (cgraph_edge *call = function ? function->callers : NULL; call; call = call->next_caller)
        result->safe_push(call->caller);
}

bool find_startup_users(tree variable, vec<gimple *> *result) {
    symtab_node *start = symtab_node::get(variable);
    if (!start || DECL_EXTERNAL(variable))
        return false;
    auto_vec<symtab_node *> pending;
    auto_vec<gimple *> first;
    hash_set<tree> seen;
    for (pending.safe_push(start); !pending.is_empty();) {
        symtab_node *node = pending.pop();
        tree decl = node->decl;
        bool is_function = TREE_CODE(decl) == FUNCTION_DECL;
        if (seen.add(decl) || (is_function && (runs_at_startup(decl) || !strcmp(name_of(decl), "main"))))
            continue;
        if (TREE_PUBLIC(decl) && !is_whole_program())
            return false;
        const vec<gimple *> *naming = index_of_file()->at_startup.get(decl);
        for (unsigned i = 0; naming && i < naming->length(); i++)
            if (!registers_destructor((*naming)[i]))
                first.safe_push((*naming)[i]);
        add_users(node, &pending);
    }
    add_tied_statements(first, result);
    return true;
}

bool find_initializing_statements(tree variable, vec<gimple *> *result) {
    if (DECL_EXTERNAL(variable))
        return false;
    if (!is_set_at_first_use(variable)) {
        add_startup_statements(variable, result);
        return true;
    }
    const vec<gimple *> *guards = index_of_file()->guards.get(variable);
    for (unsigned i = 0; guards && i < guards->length(); i++)
        if (!add_guarded_statements((*guards)[i], result))
            return false;
    return guards;
}
