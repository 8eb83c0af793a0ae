/* Records what a stream, a marked loop or a node assumes: the function around it, with the part that runs each call. */
#include "gcc-compat.h"

#include "effects/summaries/writer.h"
#include "roots.h"
#include "spar/abi.h"
#include "syntax/stages.h"
#include "effects/calls/std.h"

/* Whether the function may lead to a call whose callee this file does not show.  One whose address it takes may. */
static bool may_call_unseen(tree function, hash_set<tree> *visited);

static bool may_call_unseen(const gimple *statement, hash_set<tree> *visited) {
    const gcall *call = dyn_cast<const gcall *>(statement);
    if (!call)
        return false;
    call_description description(call);
    if (description.kind == CALL_BODY || description.loop_body)
        return may_call_unseen(description.loop_body ? description.loop_body : description.callee, visited);
    if (description.model) {
        for (tree callback : description.model->callbacks)
            if (may_call_unseen(callback, visited))
                return true;
        return !description.model->indirect_calls.is_empty();
    }
    for (const argument_use &use : description.arguments)
        if (use.is_called)
            return true;
    return description.kind != CALL_KNOWN;
}

static bool may_call_unseen(tree function, hash_set<tree> *visited) {
    cgraph_node *node = cgraph_node::get(function);
    if (node)
        function = node->ultimate_alias_target()->decl;
    if (visited->add(function))
        return false;
    /* The linker may prefer another file's definition to a weak one.  Those of an inline function are alike. */
    if (!gimple_has_body_p(function) || (DECL_WEAK(function) && !DECL_COMDAT(function)))
        return true;
    for (gimple *statement : statements_of(DECL_STRUCT_FUNCTION(function)))
        if (may_call_unseen(statement, visited))
            return true;
    return false;
}

static bool assumes_anything(const region_outline &outline) {
    hash_set<tree> visited;
    for (gimple *statement : statements_of(cfun))
        if (outline.parts_by_block.get(gimple_bb(statement)) && may_call_unseen(statement, &visited))
            return true;
    return false;
}

static void write_heading(body_writer *writer, unsigned flags, location_t location) {
    operation heading = {};
    heading.code = OP_REGION;
    heading.flags = flags;
    locate(&heading, location);
    append(writer, heading);
}

static void write_part(body_writer *writer, const region_part &part) {
    operation made = {};
    made.code = OP_PART;
    made.symbol = label_symbol(part.name);
    made.flags = (part.is_serial ? OP_IS_SERIAL : 0) | (part.is_unvouched ? OP_IS_UNVOUCHED : 0);
    append(writer, made);
}

static void write_shared_clause(body_writer *writer, tree named) {
    operation made = {};
    made.code = OP_SHARE;
    if (tree pointer = VAR_P(named) ? variable_length_pointer(named) : NULL_TREE)
        named = pointer;
    /* GCC calls a static member read-only if no code in this file uses it. */
    if (VAR_P(named) && !TYPE_READONLY(strip_array_types(TREE_TYPE(named))))
        TREE_READONLY(named) = false;
    if (TREE_CODE(named) == FUNCTION_DECL)
        made.symbol = need_function(named);
    else
        made.value = is_gimple_reg(named) ? value_of(writer, named) : address_of_place(writer, place_of(writer, named));
    append(writer, made);
}

/* The programmer has vouched for these, wherever they are called. */
static void write_stages(body_writer *writer, const annotation *mark) {
    cgraph_node *node;
    FOR_EACH_FUNCTION (node) {
        if (!is_stage_of(mark, node->decl))
            continue;
        operation made = {};
        made.code = OP_SHARE;
        made.flags = OP_IS_UNVOUCHED;
        made.symbol = need_function(node->decl);
        append(writer, made);
    }
}

/* What `init` allocates is the worker's own, but it may also point the copy at memory that all share. */
static void write_scratch_setup(body_writer *writer, const clause &given) {
    writer->part = writer->region->parts.length() + 1;
    operation argument = {};
    argument.code = OP_ARGUMENT;
    argument.value = address_of_place(writer, place_of(writer, given.variable));
    operation call = {};
    call.code = OP_CALL;
    call.symbol = need_function(given.init);
    call.flags = OP_IS_QUIET;
    append(writer, argument);
    append(writer, call);
    writer->part = 0;
}

/* Code in another file would use the global itself, and miss the copies.  This makes any such use a race. */
static void write_copied_global(body_writer *writer, tree global) {
    writer->part = 0;
    memory_place original = place_of(writer, global);
    writer->part = writer->region->parts.length() + 1;
    access_place(writer, OP_WRITE, original, NULL_TREE);
}

static tree define_assumptions(uint64_t key, spar_verdict verdict) {
    tree type = build_array_type_nelts(uint64_type_node, sizeof(spar_assumptions) / sizeof(uint64_t));
    tree variable = build_decl(input_location, VAR_DECL, create_tmp_var_name("spar_assumptions"), type);
    TREE_STATIC(variable) = true;
    TREE_ADDRESSABLE(variable) = true;
    DECL_ARTIFICIAL(variable) = true;
    DECL_IGNORED_P(variable) = true;
    DECL_INITIAL(variable) = build_constructor_va(type, 2, size_int(0), build_int_cstu(uint64_type_node, key),
                                                  size_int(1), build_int_cstu(uint64_type_node, verdict));
    TREE_CONSTANT(DECL_INITIAL(variable)) = true;
    TREE_STATIC(DECL_INITIAL(variable)) = true;
    varpool_node::finalize_decl(variable);
    if (!varpool_node::get(variable)->analyzed)
        varpool_node::get(variable)->analyze();
    return keep(fold_convert(ptr_type_node, build_fold_addr_expr(variable)));
}

static tree finish_region(body_writer *writer, body_heading *heading, tree function, spar_verdict verdict) {
    heading->kind = BODY_REGION;
    heading->symbol = label_symbol(name_of(function));
    heading->value_count = writer->value_count;
    uint64_t key = add_body(*heading, writer->operations);
    write_wanted_bodies();
    return define_assumptions(key, verdict);
}

void add_own_variable(region_outline *outline, tree variable, bool is_about_elements) {
    bool is_known = (is_about_elements ? outline->own_elements : outline->own).add(variable);
    if (!is_known && VAR_P(variable) && is_global_var(variable))
        outline->copied_globals.safe_push(variable);
}

tree summarize_region(const region_outline &outline) {
    if (!assumes_anything(outline))
        return null_pointer_node;
    const annotation *mark = outline.mark;
    body_writer writer;
    writer.region = &outline;
    unsigned flags = mark->kind == ANNOTATION_LOOP         ? OP_IS_LOOP
                     : find_clause(mark, CLAUSE_UNORDERED) ? OP_IS_UNORDERED
                                                           : 0;
    write_heading(&writer, flags | (outline.is_automatic ? OP_IS_UNVOUCHED : 0), mark->location);
    for (const region_part &part : outline.parts)
        write_part(&writer, part);
    write_part(&writer, {.name = "the loop, which keeps a copy for each item or worker,", .is_serial = false});
    body_heading heading = {};
    write_statements(&writer, &heading);
    writer.part = 0;
    writer.run++;
    writer.lock = UNLOCKED;
    writer.location = mark->location;
    for (const clause &given : mark->clauses)
        if (given.kind == CLAUSE_SHARED)
            write_shared_clause(&writer, given.variable);
        else if (given.kind == CLAUSE_SCRATCH && given.init && !is_gimple_reg(given.variable))
            write_scratch_setup(&writer, given);
    if (outline.is_automatic)
        write_stages(&writer, mark);
    for (tree global : outline.copied_globals)
        write_copied_global(&writer, global);
    return finish_region(&writer, &heading, current_function_decl, SPAR_UNSETTLED);
}

/* Its items are its own, so only what it reaches without them counts. */
tree summarize_node(tree function, bool is_serial, location_t location) {
    body_writer writer;
    write_heading(&writer, OP_IS_NODE, location);
    write_part(&writer, {.name = ACONCAT(("the node '", name_of(function), "'", NULL)), .is_serial = is_serial});
    operation call = {};
    call.code = OP_CALL;
    call.symbol = need_function(function);
    locate(&call, location);
    writer.part = 1;
    append(&writer, call);
    body_heading heading = {};
    hash_set<tree> visited;
    return finish_region(&writer, &heading, function,
                         may_call_unseen(function, &visited) ? SPAR_UNSETTLED : SPAR_HOLDS);
}
