/* Statements and control flow.  Blocks become labels, edges become gotos, and PHIs become copies on the edges.  */
#include "gcc-compat.h"

#include "opencl/writer.h"

namespace opencl {

const char *variable_type(writer &w, tree name, view wanted) {
    if (wanted == PLACE)
        return format("%s uchar *", address_space(w, name));
    return format("%s ", scalar_type(w, TREE_TYPE(name)));
}

static void translate_branch(writer &w, gcond *branch) {
    edge taken, other;
    extract_true_false_edges_from_block(gimple_bb(branch), &taken, &other);
    w.conditions.put(taken, comparison(w, gimple_cond_code(branch), gimple_cond_lhs(branch), gimple_cond_rhs(branch)));
}

/* Each edge but the default's gets a condition.  OpenCL compilers make a switch of them again.  */
static void translate_switch(writer &w, gswitch *branch) {
    tree index = gimple_switch_index(branch);
    const char *value = tight(operand(w, index));
    for (unsigned i = 1; i < gimple_switch_num_labels(branch); i++) {
        edge target = gimple_switch_edge(cfun, branch, i);
        if (target == gimple_switch_default_edge(cfun, branch))
            continue;
        tree label = gimple_switch_label(branch, i);
        const char *low = tight(constant(w, fold_convert(TREE_TYPE(index), CASE_LOW(label))));
        const char *test = format("%s == %s", value, low);
        if (CASE_HIGH(label))
            test = format("(%s >= %s && %s <= %s)", value, low, value,
                          tight(constant(w, fold_convert(TREE_TYPE(index), CASE_HIGH(label)))));
        const char **earlier = w.conditions.get(target);
        w.conditions.put(target, earlier ? format("%s || %s", *earlier, test) : test);
    }
}

static const char *returned(writer &w, tree value) {
    if (!w.result_space)
        return format("return %s;", escaping_value(w, value));
    tree type = TREE_TYPE(value);
    memory_place result = {.space = w.result_space, .pointer = "result", .alignment = TYPE_ALIGN_UNIT(type)};
    return format("if (result) %s", copy_bytes(w, result, place_of(w, value, false), TYPE_SIZE_UNIT(type), false));
}

/* Where nothing else is returned.  */
static const char *plain_return(const writer &w) {
    return w.result_space || VOID_TYPE_P(TREE_TYPE(DECL_RESULT(current_function_decl))) ? "return;" : "return 0;";
}

static void translate_effect(writer &w, gimple *statement) {
    w.statement = statement;
    w.writes_common = false;
    switch (gimple_code(statement)) {
    case GIMPLE_ASSIGN:
        if (TREE_CODE(gimple_assign_lhs(statement)) != SSA_NAME && !gimple_clobber_p(statement))
            w.effects.put(statement, assign_memory(w, gimple_assign_lhs(statement), gimple_assign_rhs1(statement)));
        break;
    case GIMPLE_CALL:
        if (call_has_effect(as_a<gcall *>(statement)))
            w.effects.put(statement, call_effect(w, as_a<gcall *>(statement)));
        break;
    case GIMPLE_COND:
        translate_branch(w, as_a<gcond *>(statement));
        break;
    case GIMPLE_SWITCH:
        translate_switch(w, as_a<gswitch *>(statement));
        break;
    case GIMPLE_ASM:
        impossible(w, "hold an asm statement");
        break;
    case GIMPLE_GOTO:
        impossible(w, "hold a computed goto");
        break;
    case GIMPLE_RETURN:
        if (tree value = gimple_return_retval(as_a<greturn *>(statement)))
            w.effects.put(statement, returned(w, value));
        break;
    case GIMPLE_DEBUG:
    case GIMPLE_LABEL:
    case GIMPLE_NOP:
    case GIMPLE_PREDICT:
        break;
    default:
        impossible(w, format("hold the statement %s", gimple_code_name[gimple_code(statement)]));
    }
    if (w.writes_common && w.plan.members && !w.plan.shared_out.contains(gimple_bb(statement)))
        w.effects.put(statement, by_one_member(w, statement, *w.effects.get(statement)));
}

static void define(writer &w, tree name, view wanted) {
    if (SSA_NAME_IS_DEFAULT_DEF(name))
        return;
    gimple *definition = w.statement = SSA_NAME_DEF_STMT(name);
    const char *variable = ssa_variable(w, name, wanted), *type = variable_type(w, name, wanted), *value = "0";
    if (gphi *phi = dyn_cast<gphi *>(definition)) {
        for (unsigned i = 0; i < gimple_phi_num_args(phi); i++)
            w.copies.safe_push({.along = gimple_phi_arg_edge(phi, i),
                                .type = type,
                                .to = variable,
                                .from = operand(w, PHI_ARG_DEF(phi, i), wanted)});
        return;
    }
    if (gassign *assignment = dyn_cast<gassign *>(definition))
        value = assigned_value(w, assignment, wanted);
    if (gcall *call = dyn_cast<gcall *>(definition))
        value = call_value(w, call, wanted);
    if (value)
        w.names[SSA_NAME_VERSION(name)].definition[wanted] = format("%s = %s;", variable, value);
}

void translate_body(writer &w) {
    find_origins(w);
    basic_block block;
    FOR_EACH_BB_FN (block, cfun)
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
            translate_effect(w, gsi_stmt(at));
    while (!w.queue.is_empty()) {
        demand next = w.queue.pop();
        define(w, next.name, next.wanted);
    }
    w.statement = nullptr;
}

/* Whether the iteration has no loop of its own, is small enough to repeat in the kernel's code, and stores too little
   to keep the device's memory busy.  */
bool is_short_body() {
    const int most_statements = 400;
    int statements = 0, stores = 0;
    for (gimple *statement : statements_of(cfun)) {
        statements++;
        stores += gimple_store_p(statement) && !auto_var_p(get_base_address(gimple_get_lhs(statement)));
    }
    return statements <= most_statements && stores <= MOST_SHORT_STORES && !mark_dfs_back_edges();
}

/* Whether it is written with no branch and no choice.  The loop that copies a variable length is a branch.  */
bool is_straight(gimple *statement) {
    if (is_gimple_assign(statement))
        return gimple_assign_rhs_code(statement) != COND_EXPR;
    if (is_gimple_call(statement))
        return !call_has_effect(as_a<gcall *>(statement));
    return !is_a<gcond *>(statement) && !is_a<gswitch *>(statement);
}

bool is_straight_body() {
    for (gimple *statement : statements_of(cfun))
        if (!is_straight(statement))
            return false;
    return true;
}

static void declare_variables(writer &w, text &out) {
    unsigned version;
    tree name;
    FOR_EACH_SSA_NAME (version, name, cfun)
        for (view wanted : {VALUE, PLACE})
            if (w.names[version].wanted[wanted] && !SSA_NAME_IS_DEFAULT_DEF(name))
                out.add("    %s%s;\n", variable_type(w, name, wanted), ssa_variable(w, name, wanted));
}

/* Keeps the statements of one source line on one line of the kernel, under a #line.  */
struct line_printer {
    text &out;
    expanded_location position;
    bool line_is_open;

    void end_line() {
        if (line_is_open)
            out.add("\n");
        line_is_open = false;
    }

    void move_to(location_t location) {
        expanded_location next = expand_location(location);
        if (!next.file || next.line <= 0)
            return;
        bool same_file = position.file && strcmp(position.file, next.file) == 0;
        if (line_is_open && same_file && position.line == next.line)
            return;
        end_line();
        out.add("#line %d%s%s\n", next.line, same_file ? "" : " ", same_file ? "" : quoted(next.file));
        position = next;
    }

    void print(const char *statement) {
        out.add("%s%s", line_is_open ? " " : "    ", statement);
        line_is_open = true;
    }
};

static void print_statement(writer &w, line_printer &lines, gimple *statement) {
    const char **effect = w.effects.get(statement);
    const char *parts[] = {NULL, NULL, effect ? *effect : NULL};
    tree result = gimple_get_lhs(statement);
    if (result && TREE_CODE(result) == SSA_NAME)
        for (view wanted : {VALUE, PLACE})
            parts[wanted] = w.names[SSA_NAME_VERSION(result)].definition[wanted];
    for (const char *part : parts) {
        if (!part)
            continue;
        lines.move_to(gimple_location(statement));
        lines.print(part);
    }
}

/* A block's PHIs take their values at the same moment, so several go through temporaries.  */
static const char *edge_copies(const writer &w, edge along) {
    auto_vec<edge_copy> copies;
    for (const edge_copy &copy : w.copies)
        if (copy.along == along)
            copies.safe_push(copy);
    if (copies.is_empty())
        return "";
    if (copies.length() == 1)
        return format("%s = %s; ", copies[0].to, copies[0].from);
    text reads, writes;
    for (unsigned i = 0; i < copies.length(); i++) {
        reads.add("%snext%u = %s; ", copies[i].type, i, copies[i].from);
        writes.add("%s = next%u; ", copies[i].to, i);
    }
    return format("{ %s%s} ", reads.string(), writes.string());
}

static const char *jump(const writer &w, edge along) {
    if (along->dest == EXIT_BLOCK_PTR_FOR_FN(cfun))
        return plain_return(w);
    return format("%sgoto block%d;", edge_copies(w, along), along->dest->index);
}

static void print_jumps(writer &w, line_printer &lines, basic_block block) {
    const char *otherwise = plain_return(w);
    edge along;
    edge_iterator at;
    FOR_EACH_EDGE (along, at, block->succs) {
        if (const char **condition = w.conditions.get(along)) {
            lines.move_to(gimple_location(gsi_stmt(gsi_last_nondebug_bb(block))));
            lines.print(format("if (%s) { %s }", *condition, jump(w, along)));
        } else if (!(along->flags & (EDGE_COMPLEX | EDGE_FAKE))) {
            otherwise = jump(w, along);
        }
    }
    lines.print(otherwise);
    lines.end_line();
}

void print_body(writer &w, text &out) {
    declare_variables(w, out);
    line_printer lines = {.out = out, .position = {}, .line_is_open = false};
    print_jumps(w, lines, ENTRY_BLOCK_PTR_FOR_FN(cfun));
    basic_block block;
    FOR_EACH_BB_FN (block, cfun) {
        out.add("block%d:\n", block->index);
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
            print_statement(w, lines, gsi_stmt(at));
        print_jumps(w, lines, block);
    }
}

} // namespace opencl
