/* Makes a spare into the function that tells the runtime where each iteration's updates would go, and does nothing else.

   Each place first becomes a NOTE_PLACE.  These touch no memory, so GCC is free to move loads past them.  Each takes the
   result of the one before, and the function's return takes the last, so none is lost.  */
#include "gcc-compat.h"

#include "effects/inlined.h"
#include "effects/ranges/notes.h"
#include "effects/region.h"
#include "emit/code.h"
#include "emit/ssa.h"
#include "loop/lower/spares.h"

namespace {

enum { CHAIN, USE, ADDRESS, SIZE }; /* the operands of NOTE_PLACE */

struct found_place {
    gimple *statement;
    statement_access access;
    int use; /* a spar_place_use */
};

struct inspector_writer {
    loop_plan *loop;
    hash_set<access_key, false, access_key_hash> inspected;
    hash_map<access_key_hash, access_key>
        renewed; /* by read: the store that may come before it, or 0 if there are several */
    hash_map<access_key_hash, int> arguments; /* through which a read goes; -1 if its range is not the argument's */
    built_inspector result = {
        .grain = MAX_FIXED_MODE_SIZE / BITS_PER_UNIT, .inputs = 0, .has_sweeps = false, .obstacle = UNKNOWN_LOCATION};
    auto_vec<std::pair<access_key, int>> handed; /* by callee: its call, and the argument */
    auto_vec<gcall *> notes;
    hash_set<tree> spoiled;
    tree inspector = NULL_TREE;

    void read_plan();
    bool add_handed(gimple *call, const statement_access &access, vec<found_place> *places);
    bool find_places(vec<found_place> *places);
    void forward_stores();
    void measure_grain(const statement_access &access);
    void add_notes(const vec<found_place> &places);
    void turn_notes_into_calls();
    bool check_inputs();
    void add_ways_out();
    bool write(const open_spare &spare);
};

void inspector_writer::read_plan() {
    const update_plan &plan = loop->updates;
    for (const update_group *group : plan.groups)
        for (const memory_access &access : group->accesses)
            if (plan.is_inspected(group))
                inspected.add(key_of(access));
    for (const update_group *group : plan.groups)
        if (group->argument >= 0)
            handed.safe_push({key_of(group->accesses[0]), group->argument});
    for (const renewed_read &read : plan.renewed) {
        access_key *known = renewed.get(key_of(read.load));
        renewed.put(key_of(read.load), known && *known != key_of(read.store) ? 0 : key_of(read.store));
    }
    for (const memory_access &access : plan.all) {
        const kernel_argument *root = access.root ? &loop->argument_for(access.root) : NULL;
        int index = root ? loop->index_of(*root) : -1;
        int *known = arguments.get(key_of(access));
        arguments.put(key_of(access), known && *known != index ? -1 : index);
    }
}

bool comes_first(const gimple *a, const gimple *b) {
    return gimple_bb(a) == gimple_bb(b) ? gimple_uid(a) <= gimple_uid(b)
                                        : dominated_by_p(CDI_DOMINATORS, gimple_bb(b), gimple_bb(a));
}

/* Returns whether the access is one of such a call's, handed over or not.  */
bool inspector_writer::add_handed(gimple *call, const statement_access &access, vec<found_place> *places) {
    bool is_such = false;
    for (unsigned i = 0; i < handed.length(); i++) {
        if (handed[i].first != key_of(call, access))
            continue;
        is_such = true;
        if (gimple_call_arg(call, handed[i].second) == access.pointer)
            places->safe_push({.statement = call, .access = access, .use = SPAR_PLACE_IS_HANDED_OVER + int(i)});
    }
    return is_such;
}

/* In `if (a[k] > 0) a[k] -= x` the test stands for the store, so that no value of `a` is needed.  Returns false if the spare
   lacks an access, as it does one that is reached through a pointer to a function.  */
bool inspector_writer::find_places(vec<found_place> *places) {
    hash_set<access_key, false, access_key_hash> found;
    calculate_dominance_info(CDI_DOMINATORS);
    renumber_gimple_stmt_uids(cfun);
    for (basic_block block : get_all_dominated_blocks(CDI_DOMINATORS, single_succ(ENTRY_BLOCK_PTR_FOR_FN(cfun))))
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
            described_accesses made(gsi_stmt(at));
            for (const statement_access &access : made.all) {
                if (!inspected.contains(key_of(gsi_stmt(at), access)) || access.is_inner)
                    continue;
                found.add(key_of(gsi_stmt(at), access));
                if (add_handed(gsi_stmt(at), access, places))
                    continue;
                found_place place = {.statement = gsi_stmt(at),
                                     .access = access,
                                     .use = access.kind == ACCESS_READ ? SPAR_PLACE_IS_READ : SPAR_PLACE_IS_WRITTEN};
                bool is_covered = false;
                for (found_place &earlier : *places)
                    if (!is_covered && access.reference && comes_first(earlier.statement, place.statement) &&
                        are_computed_alike(earlier.access.reference, access.reference) &&
                        are_computed_alike(earlier.access.size, access.size)) {
                        earlier.use = MAX(earlier.use, place.use);
                        is_covered = true;
                    }
                if (!is_covered)
                    places->safe_push(place);
            }
        }
    return found.elements() == inspected.elements();
}

/* `label[i] = k; counts[k]++; sums[label[i]] += x` needs no store.  GCC cannot tell that `counts` is other memory.  */
void inspector_writer::forward_stores() {
    hash_map<access_key_hash, gimple *> stores; /* null if there are several */
    statements_of statements(cfun);
    for (gimple *statement : statements)
        if (gimple_assign_single_p(statement) && gimple_store_p(statement)) {
            access_key key = key_of(statement, access_to(ACCESS_WRITE, gimple_assign_lhs(statement)));
            stores.put(key, stores.get(key) ? NULL : statement);
        }
    for (gimple *load : statements) {
        if (!gimple_assign_load_p(load) || TREE_CODE(gimple_assign_lhs(load)) != SSA_NAME ||
            gimple_has_volatile_ops(load))
            continue;
        access_key key = key_of(load, access_to(ACCESS_READ, gimple_assign_rhs1(load)));
        access_key *source = inspected.contains(key) ? NULL : renewed.get(key);
        gimple **store = source && *source ? stores.get(*source) : NULL;
        if (!store || !*store || !comes_first(*store, load) ||
            !are_computed_alike(gimple_assign_lhs(*store), gimple_assign_rhs1(load)) ||
            !useless_type_conversion_p(TREE_TYPE(gimple_assign_lhs(load)), TREE_TYPE(gimple_assign_rhs1(*store))))
            continue;
        gimple_stmt_iterator at = gsi_for_stmt(load);
        gsi_replace(&at, gimple_build_assign(gimple_assign_lhs(load), unshare_expr(gimple_assign_rhs1(*store))), false);
    }
}

void inspector_writer::measure_grain(const statement_access &access) {
    bool is_plain = access.reference && access.is_whole && access.size && tree_fits_shwi_p(access.size);
    HOST_WIDE_INT bits =
        is_plain ? tree_to_shwi(access.size) | get_object_alignment(access.reference) / BITS_PER_UNIT : 1;
    result.grain = MIN(result.grain, HOST_WIDE_INT(least_bit_hwi(bits)));
}

/* A string counts by its first byte.  */
void inspector_writer::add_notes(const vec<found_place> &places) {
    tree chain = create_tmp_reg(size_type_node, "chain");
    for (const found_place &place : places) {
        const statement_access &access = place.access;
        measure_grain(access);
        tree address = access.reference ? address_before(place.statement, access.reference) : access.pointer;
        tree size = access.size ? fold_convert(size_type_node, access.size) : build_one_cst(size_type_node);
        gcall *note = build_value_note(NOTE_PLACE,
                                       {chain, build_int_cst(integer_type_node, place.use),
                                        value_before(place.statement, fold_convert(size_type_node, address)),
                                        value_before(place.statement, size)},
                                       size_type_node);
        release_ssa_name(gimple_call_lhs(note));
        gimple_call_set_lhs(note, chain);
        (stmt_ends_bb_p(place.statement) ? insert_before : insert_after)(place.statement, note);
        notes.safe_push(note);
    }
    for (gimple *statement : statements_of(cfun))
        if (is_a<greturn *>(statement))
            insert_before(statement, build_note_statement(NOTE_LOADED, {chain}));
    gsi_insert_on_edge_immediate(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun)),
                                 gimple_build_assign(chain, build_zero_cst(size_type_node)));
    repair_ssa();
}

void inspector_writer::turn_notes_into_calls() {
    remove_notes(NOTE_LOADED);
    auto_vec<gcall *> left;
    find_notes(NOTE_PLACE, &left);
    for (gcall *note : left)
        insert_before(note,
                      gimple_build_call(runtime_function(RUNTIME_INSPECT_PLACES), 6, inspector, note_operand(note, USE),
                                        note_operand(note, ADDRESS), note_operand(note, SIZE),
                                        build_zero_cst(long_integer_type_node), build_one_cst(size_type_node)));
    remove_dead_code();
}

/* Looks at the loads that the places need.  Returns false if one would not find what it does in the real loop.  */
bool inspector_writer::check_inputs() {
    for (gimple *statement : statements_of(cfun)) {
        if (is_gimple_call(statement) && gimple_call_fndecl(statement) == runtime_function(RUNTIME_INSPECT_PLACES))
            continue;
        described_accesses made(statement);
        for (const statement_access &access : made.all) {
            if (access.kind != ACCESS_READ)
                continue;
            access_key key = key_of(statement, access);
            auto_vec<tree> objects;
            bool is_own =
                is_own_place(access.reference ? access.reference : access.pointer, access.reference, &objects);
            bool is_wrong = !is_own && (renewed.get(key) || (inspected.contains(key) && !access.size));
            for (tree object : objects)
                is_wrong |= spoiled.contains(object);
            if (is_wrong) {
                result.obstacle = user_location(statement);
                return false;
            }
            if (int *index = is_own ? NULL : arguments.get(key))
                result.inputs |= IN_RANGE(*index, 0, 62) ? uint64_t(1) << *index : UINT64_MAX;
            if (!inspected.contains(key))
                continue;
            tree address = access.reference ? address_before(statement, access.reference) : access.pointer;
            insert_before(statement,
                          gimple_build_call(runtime_function(RUNTIME_INSPECT_INPUT), 3, inspector,
                                            value_before(statement, fold_convert(size_type_node, address)),
                                            value_before(statement, fold_convert(size_type_node, access.size))));
        }
    }
    return true;
}

void end_with_return(basic_block block, const gimple *like) {
    append_statement(block, gimple_build_return(NULL_TREE), like);
    make_single_succ_edge(block, EXIT_BLOCK_PTR_FOR_FN(cfun), 0);
}

/* Before an iteration that would end the process, the runtime is told that the rest is not known.  */
void inspector_writer::add_ways_out() {
    tree count = object_at(inspector, uint64_type_node, offsetof(spar_inspector, iteration));
    for (gimple *statement : statements_of(cfun)) {
        tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
        if (is_note(statement, NOTE_ITERATION)) {
            tree next =
                value_before(statement, build2(PLUS_EXPR, uint64_type_node, count, build_one_cst(uint64_type_node)));
            insert_before(statement, gimple_build_assign(unshare_expr(count), next));
            remove_statement(statement);
        } else if (is_note(statement, NOTE_UNSEEN)) {
            basic_block block = gimple_bb(statement);
            insert_before(statement, gimple_build_call(runtime_function(RUNTIME_INSPECT_FAILURE), 1, inspector));
            remove_statement(statement);
            gimple *last = gsi_stmt(gsi_last_bb(block));
            end_with_return(block, last);
            remove_statement(last);
        } else if (callee == runtime_function(RUNTIME_INSPECT_PLACES) ||
                   callee == runtime_function(RUNTIME_INSPECT_INPUT)) {
            tree is_settled = make_ssa_name(integer_type_node, statement);
            gimple_call_set_lhs(statement, is_settled);
            update_stmt(statement);
            gimple *rest = gimple_build_nop();
            insert_after(statement, rest);
            basic_block leaves = insert_if(rest, NE_EXPR, is_settled, integer_zero_node);
            remove_edge(single_succ_edge(leaves));
            end_with_return(leaves, statement);
            remove_statement(rest);
        }
    }
}

bool inspector_writer::write(const open_spare &spare) {
    auto_vec<found_place> places;
    if (!spare.is_flat || !find_places(&places))
        return false;
    forward_stores();
    add_notes(places);
    run_pass(make_pass_fre(g));
    notes.truncate(0);
    find_notes(NOTE_PLACE, &notes);
    if (gimple *unknown = slice_to_notes(notes, &spoiled)) {
        result.obstacle = user_location(unknown);
        return false;
    }
    /* These take the loads of a row and of its length out of the loop over it.  */
    for (auto make : {make_pass_ch, make_pass_lim, make_pass_copy_prop})
        run_pass(make(g));
    inspector = spare.record();
    turn_notes_into_calls();
    result.has_sweeps = hoist_sweeps();
    remove_dead_code();
    if (!check_inputs())
        return false;
    add_ways_out();
    return true;
}

} // namespace

built_inspector build_inspector(loop_plan *loop) {
    for (const update_group *group : loop->updates.groups)
        if (group->hidden_call)
            return {.grain = 0, .inputs = 0, .has_sweeps = false, .obstacle = user_location(group->hidden_call)};
    inspector_writer writer;
    writer.loop = loop;
    writer.read_plan();
    open_spare spare(loop->updates.inspector);
    if (!writer.write(spare))
        writer.result.grain = 0;
    return writer.result;
}
