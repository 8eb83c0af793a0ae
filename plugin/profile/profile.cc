#include "gcc-compat.h"

#include "md5.h"
#include "predict.h"
#include "gimple-predict.h"

#include "effects/calls.h"
#include "emit/abi.h"
#include "emit/code.h"
#include "emit/records.h"
#include "emit/ssa.h"
#include "profile/profile.h"
#include "roots.h"
#include "spar/abi-profile.h"
#include "syntax/markers.h"
#include "effects/region.h"

/* A prediction is a statement that has a location and no effect.  No front end makes this one. */
static const br_predictor LABEL = PRED_COMBINED;

static tree label_loop(tree *slot, int *, void *) {
    location_t location = is_loop(*slot) ? EXPR_LOCATION(*slot) : UNKNOWN_LOCATION;
    if (location == UNKNOWN_LOCATION || from_macro_expansion_at(location) || in_system_header_at(location))
        return NULL_TREE;
    tree *body = TREE_CODE(*slot) == FOR_STMT  ? &FOR_BODY(*slot)
                 : TREE_CODE(*slot) == DO_STMT ? &DO_BODY(*slot)
                                               : &WHILE_BODY(*slot);
    tree label = build_predict_expr(LABEL, TAKEN), statements = alloc_stmt_list();
    SET_EXPR_LOCATION(label, location);
    TREE_SIDE_EFFECTS(label) = true;
    append_to_statement_list_force(label, &statements);
    append_to_statement_list_force(*body, &statements);
    *body = statements;
    return NULL_TREE;
}

void label_loops(void *data, void *) {
    tree function = static_cast<tree>(data);
    if (!DECL_ABSTRACT_ORIGIN(function) && !DECL_IN_SYSTEM_HEADER(function))
        walk_tree_without_duplicates(&DECL_SAVED_TREE(function), label_loop, NULL);
}

/* The tables */

/* Empty if the file cannot be read again, as a pipe cannot. */
static const char *digest_of(const char *path) {
    static hash_map<nofree_string_hash, const char *> known;
    const char *&digest = known.get_or_insert(path);
    if (digest)
        return digest;
    unsigned char sum[16];
    FILE *file = fopen(path, "rb");
    char *text = XCNEWVEC(char, 2 * sizeof sum + 1);
    for (size_t i = 0, bytes = file && !md5_stream(file, sum) ? sizeof sum : 0; i < bytes; i++)
        sprintf(text + 2 * i, "%02x", sum[i]);
    if (file)
        fclose(file);
    return digest = text;
}

static tree setting(const char *name) {
    return pointer_to_string(getenv(name) ? getenv(name) : "");
}

/* The driver tells its programs how it was called. */
static tree describe_unit() {
    auto_vec<tree> words;
    add_members<spar_profiled_file>(
        &words, {
                    {&spar_profiled_file::source, pointer_to_string(lrealpath(main_input_filename))},
                    {&spar_profiled_file::digest, pointer_to_string(digest_of(main_input_filename))},
                    {&spar_profiled_file::folder, pointer_to_string(getpwd())},
                    {&spar_profiled_file::compiler, setting("COLLECT_GCC")},
                    {&spar_profiled_file::options, setting("COLLECT_GCC_OPTIONS")},
                });
    return pointer_to_words("spar_profiled_file", words);
}

static tree describe_loop(location_t location, tree unit) {
    expanded_location place = expand_location(location);
    auto_vec<tree> words;
    add_members<spar_profiled_loop>(
        &words, {
                    {&spar_profiled_loop::outer, word(0)},
                    {&spar_profiled_loop::runs, word(0)},
                    {&spar_profiled_loop::iterations, word(0)},
                    {&spar_profiled_loop::line_in_hand, word(place.line)},
                    {&spar_profiled_loop::file, pointer_to_string(lrealpath(place.file))},
                    {&spar_profiled_loop::digest, pointer_to_string(digest_of(place.file))},
                    {&spar_profiled_loop::function, pointer_to_string(shown_name(current_function_decl))},
                    {&spar_profiled_loop::line, word(place.line)},
                    {&spar_profiled_loop::column, word(place.column)},
                    {&spar_profiled_loop::unit, unshare_expr(unit)},
                });
    return define_variable("spar_profiled_loop", build_struct_constant(words));
}

/* The code */

/* A signal's handler reads these. */
static tree volatile_at(tree variable, size_t offset) {
    tree type = build_qualified_type(uint64_type_node, TYPE_QUAL_VOLATILE);
    tree reference =
        build2(MEM_REF, type, build_fold_addr_expr(variable), build_int_cst(build_pointer_type(type), offset));
    TREE_ADDRESSABLE(variable) = TREE_THIS_VOLATILE(reference) = true;
    return reference;
}

static tree loop_in_hand() {
    static tree variable;
    if (!variable) {
        variable = keep(build_decl(BUILTINS_LOCATION, VAR_DECL, get_identifier("spar_loop_in_hand"), uint64_type_node));
        TREE_PUBLIC(variable) = DECL_EXTERNAL(variable) = DECL_ARTIFICIAL(variable) = true;
        DECL_VISIBILITY_SPECIFIED(variable) = true;
        SET_DECL_ASSEMBLER_NAME(variable, DECL_NAME(variable));
        set_decl_tls_model(variable, TLS_MODEL_INITIAL_EXEC);
    }
    return volatile_at(variable, 0);
}

static void add_on(edge step, tree record, size_t offset, tree amount) {
    tree sum = create_tmp_reg(uint64_type_node);
    gsi_insert_on_edge(step, gimple_build_assign(sum, volatile_at(record, offset)));
    gsi_insert_on_edge(step, gimple_build_assign(sum, PLUS_EXPR, sum, amount));
    gsi_insert_on_edge(step, gimple_build_assign(volatile_at(record, offset), sum));
}

static gimple *note_line(tree record, location_t location) {
    return gimple_build_assign(volatile_at(record, offsetof(spar_profiled_loop, line_in_hand)),
                               build_int_cstu(uint64_type_node, LOCATION_LINE(location)));
}

namespace {

struct profiled_loop {
    class loop *loop;
    gimple *label;
    tree record, outer, iterations;
};

} // namespace

static void profile_entrance(const profiled_loop &own, edge step, const vec<profiled_loop> &all) {
    for (const profiled_loop &other : all)
        if (other.loop == loop_outer(own.loop))
            gsi_insert_on_edge(step, note_line(other.record, gimple_location(own.label)));
    tree address = create_tmp_reg(uint64_type_node);
    gsi_insert_on_edge(step, gimple_build_assign(own.outer, loop_in_hand()));
    gsi_insert_on_edge(step,
                       gimple_build_assign(volatile_at(own.record, offsetof(spar_profiled_loop, outer)), own.outer));
    gsi_insert_on_edge(step, gimple_build_assign(address, NOP_EXPR, build_fold_addr_expr(own.record)));
    gsi_insert_on_edge(step, gimple_build_assign(loop_in_hand(), address));
    gsi_insert_on_edge(step, gimple_build_assign(own.iterations, build_zero_cst(uint64_type_node)));
    add_on(step, own.record, offsetof(spar_profiled_loop, runs), build_one_cst(uint64_type_node));
}

/* After an exception or a longjmp, the loop seems to run until one around it ends. */
static void profile_exits(const profiled_loop &own) {
    for (edge step : get_loop_exit_edges(own.loop)) {
        if (step->flags & EDGE_COMPLEX)
            continue;
        add_on(step, own.record, offsetof(spar_profiled_loop, iterations), own.iterations);
        gsi_insert_on_edge(step, gimple_build_assign(loop_in_hand(), own.outer));
    }
}

static void profile_calls(const profiled_loop &own) {
    for (gimple *statement : statements_of(cfun))
        if (gimple_bb(statement)->loop_father == own.loop && is_gimple_call(statement) &&
            gimple_has_location(statement) && !gimple_call_internal_p(statement) && !gimple_call_builtin_p(statement) &&
            !(gimple_call_fndecl(statement) && DECL_DECLARED_INLINE_P(gimple_call_fndecl(statement)) &&
              !own.loop->inner))
            insert_before(statement, note_line(own.record, gimple_location(statement)));
}

static int deepest_first(const void *a, const void *b) {
    const class loop *first = static_cast<const profiled_loop *>(a)->loop,
                     *second = static_cast<const profiled_loop *>(b)->loop;
    return loop_depth(first) == loop_depth(second) ? first->num - second->num
                                                   : int(loop_depth(second)) - int(loop_depth(first));
}

/* The first label that each iteration passes is the loop's own.  `do ... while (0)` has no loop. */
static void find_loops(const vec<gimple *> &labels, vec<profiled_loop> *found) {
    for (gimple *label : labels) {
        class loop *loop = gimple_bb(label)->loop_father;
        bool is_own = loop_outer(loop);
        for (edge step : predecessors(loop->header))
            is_own &= flow_bb_inside_loop_p(loop, step->src)
                          ? dominated_by_p(CDI_DOMINATORS, step->src, gimple_bb(label))
                          : !(step->flags & EDGE_COMPLEX);
        for (const profiled_loop &known : *found)
            is_own &= known.loop != loop;
        if (is_own)
            found->safe_push(
                {loop, label, NULL_TREE, create_tmp_reg(uint64_type_node), create_tmp_reg(uint64_type_node)});
    }
    found->qsort(deepest_first);
}

static void profile_function(tree unit) {
    auto_vec<gimple *> labels;
    for (gimple *statement : statements_of(cfun))
        if (gimple_code(statement) == GIMPLE_PREDICT && gimple_predict_predictor(statement) == LABEL)
            labels.safe_push(statement);
    if (labels.is_empty())
        return;
    loop_optimizer_init(AVOID_CFG_MODIFICATIONS); /* GCC would make two loops of one that has `continue` */
    calculate_dominance_info(CDI_DOMINATORS);
    auto_vec<profiled_loop> loops;
    if (!cfun->calls_setjmp && !cfun->has_nonlocal_label)
        find_loops(labels, &loops);
    for (profiled_loop &own : loops) {
        own.record = describe_loop(gimple_location(own.label), unit);
        profile_exits(own);
        profile_calls(own);
        insert_before(own.label,
                      gimple_build_assign(own.iterations, PLUS_EXPR, own.iterations, build_one_cst(uint64_type_node)));
    }
    for (const profiled_loop &own : loops)
        for (edge step : predecessors(own.loop->header))
            if (!flow_bb_inside_loop_p(own.loop, step->src))
                profile_entrance(own, step, loops);
    for (gimple *label : labels)
        remove_statement(label);
    gsi_commit_edge_inserts();
    loop_optimizer_finalize();
    repair_ssa();
    cgraph_edge::rebuild_edges();
    free_dominance_info(CDI_DOMINATORS);
}

void profile_loops() {
    tree unit = keep(describe_unit());
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node) {
        if (!node->get_fun() || !gimple_in_ssa_p(node->get_fun()))
            continue;
        push_cfun(node->get_fun());
        profile_function(unit);
        pop_cfun();
    }
    cgraph_build_static_cdtor('I', build_call_to(runtime_function(RUNTIME_PROFILE_BEGIN), {unit}),
                              DEFAULT_INIT_PRIORITY);
    cgraph_build_static_cdtor('D', build_call_to(runtime_function(RUNTIME_PROFILE_END), {}), DEFAULT_INIT_PRIORITY);
}
