/* Gives libspar the footprints of an iteration that calls into other files.  Their parameters are the counters, and then
   the context's address.  */
#include "gcc-compat.h"

#include "cxx/classes.h"
#include "effects/calls/std.h"
#include "effects/points-to/pointers.h"
#include "effects/portable.h"
#include "effects/summaries/excerpts.h"
#include "effects/summaries/footprints.h"
#include "effects/summaries/types.h"
#include "emit/footprints.h"
#include "loop/lower/lower.h"

static bool is_exempt(const loop_body &body, tree variable) {
    for (const copied_variable &copied : body.copies)
        if (copied.variable == variable)
            return true;
    return body.privates.contains(variable) && !is_gimple_reg(variable);
}

static unsigned flags_of_argument(const loop_body &body, tree address) {
    return is_named_shared(body.nest->mark, variable_behind(address)) ? FOOT_ALL_OWN : 0;
}

static bool is_private(const loop_body &body, tree variable) {
    if (is_exempt(body, variable) || (VAR_P(variable) && DECL_THREAD_LOCAL_P(variable)))
        return true;
    for (const capture &captured : body.captures)
        if (captured.variable == variable)
            return false;
    return auto_var_p(variable) && !is_gimple_reg(variable);
}

/* Whether the address lies in, or is loaded from, memory that the iteration or the worker has to itself.  */
static bool starts_in_private_memory(const loop_body &body, tree address) {
    tree start = variable_behind(address);
    return CONSTANT_CLASS_P(start) || (DECL_P(start) && is_private(body, start));
}

namespace {

class iteration_reader : public expression_reader {
  public:
    iteration_reader(definitions *flow, const loop_body &body) : expression_reader(flow), body(body) {}

    tree given(tree variable, gimple *) override {
        for (unsigned level = 0; level < body.nest->depth; level++)
            if (variable == body.nest->levels[level].index)
                return variable;
        for (gimple *assignment : assignments_of(flow, variable))
            if (region_has(&body.blocks, gimple_bb(assignment)))
                return NULL_TREE;
        return variable;
    }

  protected:
    bool can_load(tree) override {
        return true;
    }

    bool is_beyond_reach(gimple *statement) override {
        return !region_has(&body.blocks, gimple_bb(statement));
    }

  private:
    const loop_body &body;
};

class iteration_writer : public footprint_writer {
  public:
    explicit iteration_writer(const loop_body &body) : body(body) {}

  protected:
    int leaf(tree node) override {
        bool is_address = TREE_CODE(node) == ADDR_EXPR;
        tree variable = is_address ? TREE_OPERAND(node, 0) : node;
        for (unsigned level = 0; level < body.nest->depth && !is_address; level++)
            if (variable == body.nest->levels[level].index)
                return add_index(level);
        if (is_exempt(body, variable))
            return value_of(null_pointer_node);
        for (const capture &captured : body.captures)
            if (captured.variable == variable)
                return add_capture(captured, is_address);
        return is_address ? add_address(variable) : 0;
    }

  private:
    const loop_body &body;

    int add_capture(const capture &captured, bool is_address) {
        int context = add_parameter(SPAR_LOOP_DIMENSIONS, ptr_type_node);
        int field = add_value(FOOT_OFFSET, ptr_type_node, context, value_of(byte_position(captured.field)));
        if (is_address && !captured.by_reference)
            return field;
        return add_value(FOOT_LOAD, TREE_TYPE(captured.field), field);
    }

    int add_index(unsigned level) {
        const loop_level &counted = body.nest->levels[level];
        int steps = add_value(FOOT_MULTIPLY, ssizetype, add_parameter(level, ssizetype),
                              value_of(ssize_int(int_cst_value(counted.step))));
        int first = add_value(FOOT_CONVERT, ssizetype, value_of(counted.first));
        return add_value(FOOT_ADD, ssizetype, first, steps);
    }
};

class iteration_excerpt : public excerpt {
  public:
    iteration_excerpt(iteration_reader *outer, const loop_body &body) : outer(outer), body(body) {
        blocks.safe_splice(body.blocks.blocks);
    }

    bool is_given(tree variable, gimple *use) override {
        return outer->given(variable, use) && !is_exempt(body, variable);
    }

    bool is_filled_before(tree variable) override {
        return (VAR_P(variable) || TREE_CODE(variable) == PARM_DECL) && !is_private(body, variable);
    }

  protected:
    bool can_foresee(gassign *assignment) override {
        tree value = outer->assigned_by(assignment);
        return is_foreseeable(value) && !has_node(value, [&](tree node) {
                   return (node == value || TREE_CODE(node) == MEM_REF) && starts_in_private_memory(body, node);
               });
    }

    /* libspar finds those among the iteration's other footprints.  */
    bool may_be_stale(tree) override {
        return false;
    }

    unsigned flags_of(const excerpt_input &input) override {
        return flags_of_argument(body, argument(outer, input));
    }

  private:
    iteration_reader *outer;
    const loop_body &body;
};

} // namespace

/* Only a whole call has a territory, so a callee is not read as part of the loop if its formulas leave something out.  */
static void collect_footprints_in_loop(expression_reader *reader, gimple *statement, vec<footprint> *found) {
    collect_footprints(reader, statement, found);
    bool has_call = false;
    for (const footprint &made : *found)
        has_call |= made.arguments != NULL_TREE;
    if (has_call && footprints_of_callee(statement) &&
        !(gimple_call_lhs(statement) && footprints_of_callee(statement)->result)) {
        found->truncate(0);
        add_seen_call(reader, statement, found);
    }
}

static bool is_container_of_pointers(tree variable) {
    std_class kind = std_class_of(TREE_TYPE(variable));
    return auto_var_p(variable) && (kind == STD_OWNER || kind == STD_WRAPPER) &&
           !is_self_contained(TREE_TYPE(variable));
}

static bool keeps_pointers_in_container(function *body) {
    for (unsigned i = 0; body && i < vec_safe_length(body->local_decls); i++)
        if (is_container_of_pointers((*body->local_decls)[i]))
            return true;
    return false;
}

static bool has_uninspected_accesses(cgraph_node *node, hash_map<cgraph_node *, bool> *is_open) {
    node = node->ultimate_alias_target();
    if (bool *known = is_open->get(node))
        return *known;
    if (!node->has_gimple_body_p() || is_from_std(node->decl))
        return false;
    is_open->put(node, true);
    bool is_found = stdarg_p(TREE_TYPE(node->decl)) || keeps_pointers_in_container(node->get_fun());
    for (cgraph_edge *call = node->callees; call && !is_found; call = call->next_callee)
        is_found = has_uninspected_accesses(call->callee, is_open);
    is_open->put(node, false);
    return is_found;
}

bool has_hidden_callees(const loop_body &body) {
    hash_map<cgraph_node *, bool> is_open;
    bool is_found = false;
    for (basic_block block : body.blocks.blocks)
        for_each_statement(block, [&](gimple *statement) {
            tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
            auto_vec<mention> names;
            collect_mentions(statement, &names);
            for (const mention &named : names)
                is_found |= is_container_of_pointers(named.variable) && is_private(body, named.variable);
            is_found |=
                callee && cgraph_node::get(callee) && has_uninspected_accesses(cgraph_node::get(callee), &is_open);
        });
    return is_found;
}

/* Whether the pointer comes by a way that a formula may not follow.  */
static bool is_hidden(const loop_body &body, tree pointer) {
    tree start = variable_behind(pointer);
    return is_unknown_result(start) || (start != base_of(pointer) && TREE_CODE(base_of(pointer)) == MEM_REF &&
                                        starts_in_private_memory(body, pointer));
}

static bool hides_addresses(const loop_body &body, const footprint &made) {
    if (!made.arguments)
        return is_hidden(body, made.address);
    const clause *given = made.unseen_callee ? clause_naming(body.nest->mark, made.unseen_callee) : NULL;
    bool hides = !made.unseen_callee;
    for (int i = 0; !given && i < TREE_VEC_LENGTH(made.arguments); i++) {
        tree argument = TREE_VEC_ELT(made.arguments, i), type = TREE_TYPE(argument);
        hides |= POINTER_TYPE_P(type) ? is_hidden(body, argument) || is_unknown(variable_behind(argument)) ||
                                            (is_private_holder(argument) && starts_in_private_memory(body, argument))
                                      : may_contain_pointers(type);
    }
    return hides;
}

static void add_to_site(iteration_writer *writer, const loop_body &body, const footprint &made, unsigned call_flags) {
    auto_vec<unsigned> flags;
    for (int i = 0; made.arguments && i < TREE_VEC_LENGTH(made.arguments); i++)
        flags.safe_push(flags_of_argument(body, TREE_VEC_ELT(made.arguments, i)));
    writer->add(made, flags.address(), call_flags);
}

tree describe_footprints(const loop_body &body) {
    portable_footprints scope;
    bool had_dominators = dom_info_available_p(CDI_DOMINATORS);
    prepare_cfg();
    definitions flow(cfun);
    iteration_reader reader(&flow, body);
    iteration_excerpt stretch(&reader, body);
    iteration_writer writer(body);
    writer.names_arguments = true;
    writer.add_shared_clauses(body.nest->mark);
    for (basic_block block : body.blocks.blocks)
        for_each_statement(block, [&](gimple *statement) {
            auto_vec<footprint> found;
            collect_footprints_in_loop(&reader, statement, &found);
            for (const footprint &made : found)
                if (hides_addresses(body, made))
                    stretch.hiding.add(statement);
            for (const footprint &made : found)
                if (!stretch.hiding.contains(statement))
                    add_to_site(&writer, body, made, 0);
        });
    if (!stretch.hiding.is_empty()) {
        stretch.read(&flow, body.nest->mark);
        stretch.write();
        add_to_site(&writer, body, stretch.call(&reader), stretch.call_flags());
    }
    if (!had_dominators)
        free_dominance_info(CDI_DOMINATORS);
    return pointer_to_footprints(writer.finish_site(BODY_IS_OF_LOOP));
}
