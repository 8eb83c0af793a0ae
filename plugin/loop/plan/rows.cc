/* Pointers that each iteration loads: `row[i]`, `list[i].data`, and those behind them.  The runtime gathers what they point
   at, by an `extent`, a spar_len or the objects that hold it.  The kernel finds each on the device through a table of places.  */
#include "gcc-compat.h"

#include "cxx/classes.h"
#include "effects/ranges/notes.h"
#include "emit/interposers.h"
#include "emit/outline.h"
#include "emit/ssa.h"
#include "loop/plan/plan.h"
#include "loop/plan/spacing.h"
#include "loop/plan/vectors.h"
#include "roots.h"

static tree find_outer_value(tree *slot, int *, void *) {
    return TREE_CODE(*slot) == INDIRECT_REF || (VAR_P(*slot) && !TREE_READONLY(*slot)) ? *slot : NULL_TREE;
}

/* spar_rows.size_of.  The runtime has brought the struct itself up to date.  */
static tree outline_size(tree member) {
    outline *copy = begin_outline(current_function_decl, "size", long_integer_type_node, {{"pointer", ptr_type_node}});
    basic_block block = outline_entry(copy);
    tree object = object_at(outline_argument(copy, 0), DECL_CONTEXT(member), -int_byte_position(member));
    tree count = stated_length(member_of(object, member));
    if (walk_tree_without_duplicates(&count, find_outer_value, NULL))
        emit_statement(block, build_call_to(runtime_function(RUNTIME_HOST_ACCESS_ALL), {size_int(SPAR_HOST_READS)}));
    emit_return(block, bytes_in_elements(TREE_TYPE(member), count));
    return keep(finish_outline(copy));
}

static bool is_in_array_of_its_struct(const memory_access &load) {
    tree element = TREE_OPERAND(load.reference, 0);
    return int_size_in_bytes(TREE_TYPE(element)) > 0 &&
           (TREE_CODE(element) == MEM_REF ||
            (TREE_CODE(element) == ARRAY_REF && TREE_CODE(TREE_OPERAND(element, 0)) == MEM_REF));
}

/* WANTED says where the pointers lie, and what is known of their rows.  */
static described_rows &rows_like(loop_plan *loop, described_rows wanted, bool has_length) {
    for (described_rows &rows : loop->rows)
        if (rows.root == wanted.root && rows.member == wanted.member && rows.parent == wanted.parent &&
            rows.offset == wanted.offset && rows.stride == wanted.stride)
            return rows;
    tree member = wanted.member;
    const char *name = ACONCAT((name_of(wanted.root), "[...]", member ? "." : "", member ? name_of(member) : "", NULL));
    wanted.argument = add_argument(loop, ptr_type_node, name, SPAR_FROM_ROWS);
    wanted.places = loop->rows.is_empty() ? add_argument(loop, ptr_type_node, "places", SPAR_FROM_ROW_PLACES)
                                          : loop->rows[0].places;
    wanted.size_function = has_length ? outline_size(member) : NULL_TREE;
    return *loop->rows.safe_push(wanted);
}

static described_rows first_rows(loop_plan *loop, tree root, tree member) {
    described_rows rows = {};
    rows.root = root;
    rows.member = member;
    rows.stride = int_size_in_bytes(member ? DECL_CONTEXT(member) : ptr_type_node);
    rows.size = loop->formulas.constant(0);
    rows.parent = -1;
    return rows;
}

static described_rows &rows_for(loop_plan *loop, tree root, tree member) {
    return rows_like(loop, first_rows(loop, root, member), member);
}

/* By a clause with three lengths or more.  */
static formula stated_size(loop_plan *loop, value_reader &reader, tree root) {
    unsigned depth = 1;
    for (unsigned i = loop->rows.length(); i--;)
        if (loop->kernel.arguments[loop->rows[i].argument].parameter == root && !loop->rows[i].member) {
            root = loop->rows[i].root;
            depth++;
        }
    auto_vec<gcall *> notes;
    find_notes(NOTE_DEEP_ROWS, &notes);
    for (gcall *note : notes)
        if (tree_to_uhwi(note_operand(note, 1)) == depth && is_about(note, root))
            return reader.value(note_operand(note, 2));
    return UNKNOWN_FORMULA;
}

/* The type of what an argument, or the pointers to some rows, are declared to point at.  */
static tree target_of(const loop_plan *loop, tree root) {
    tree target = TREE_TYPE(TREE_TYPE(root));
    for (const described_rows &rows : loop->rows)
        if (loop->kernel.arguments[rows.argument].parameter == root)
            target = rows.target;
    return TYPE_MAIN_VARIANT(strip_array_types(target));
}

/* The pointers lie anywhere in what the root reaches.  If that is no array of the structs that hold them, each word is tried.  */
static described_rows *describe_inner_rows(loop_plan *loop, value_reader &reader, const memory_access &load) {
    if (!loop->is_for_one_device() || pointer_trace(base_pointer(load.reference)).untraced ||
        !is_programs_memory(loop->argument_for(load.root)) || get_object_alignment(load.reference) < POINTER_SIZE)
        return NULL;
    tree member = TREE_CODE(load.reference) == COMPONENT_REF ? TREE_OPERAND(load.reference, 1) : NULL_TREE;
    bool is_typed = member && is_in_array_of_its_struct(load) &&
                    TYPE_MAIN_VARIANT(DECL_CONTEXT(member)) == target_of(loop, load.root);
    described_rows rows = first_rows(loop, load.root, is_typed ? member : NULL_TREE);
    rows.parent = loop->index_of(loop->argument_for(load.root));
    rows.offset = is_typed ? int_byte_position(member) : 0;
    /* A container's pointer lies some members deep.  The words beside it may point just past its elements.  */
    spacing slots;
    if (!is_typed && member && is_from_std(member) &&
        find_spacing(load.reference, target_of(loop, load.root), &slots)) {
        rows.offset = slots.offset;
        rows.stride = slots.stride;
    }
    formula size = member ? UNKNOWN_FORMULA : stated_size(loop, reader, load.root);
    bool has_length = is_typed && stated_length(load.reference);
    rows.is_enclosing = !has_length && loop->formulas.varies(size);
    if (!loop->formulas.varies(size))
        rows.size = size;
    if (rows.is_enclosing)
        watch_heap();
    return &rows_like(loop, rows, has_length);
}

/* Returns the rows that LOAD gives a pointer to, or null if nothing says how long they are.  */
static described_rows *describe_rows(loop_plan *loop, value_reader &reader, const memory_access &load) {
    formula_table &table = loop->formulas;
    if (loop->argument_for(load.root).source == SPAR_FROM_ROWS)
        return NULL;
    if (gcall *extent = find_row_extent(load.root)) {
        formula first =
            table.make(SPAR_ADD, reader.value(note_operand(extent, 0)), reader.value(note_operand(extent, 1)));
        formula bytes = reader.value(note_operand(extent, 2)), size = reader.value(note_operand(extent, 3));
        if (first == UNKNOWN_FORMULA || bytes == UNKNOWN_FORMULA || table.varies(size))
            return NULL;
        described_rows &rows = rows_for(loop, load.root, NULL_TREE);
        rows.size = size;
        if (is_distributed(loop->nest->mark) && load.address != UNKNOWN_FORMULA) /* a rank takes only its own rows */
            loop->accesses.safe_push({.argument = rows.argument,
                                      .flags = SPAR_POINTERS,
                                      .condition = load.condition,
                                      .address = load.address,
                                      .size = load.size});
        else
            loop->accesses.safe_push({.argument = rows.argument,
                                      .flags = SPAR_POINTERS,
                                      .condition = reader.reached(gimple_bb(extent)),
                                      .address = first,
                                      .size = bytes});
        return &rows;
    }
    if (TREE_CODE(load.reference) != COMPONENT_REF || !stated_length(load.reference) ||
        load.address == UNKNOWN_FORMULA || !is_in_array_of_its_struct(load))
        return NULL;
    described_rows &rows = rows_for(loop, load.root, TREE_OPERAND(load.reference, 1));
    loop->accesses.safe_push({.argument = rows.argument,
                              .flags = SPAR_POINTERS,
                              .condition = load.condition,
                              .address = load.address,
                              .size = load.size});
    return &rows;
}

static void note_change(loop_plan *loop, const memory_access &load, const vec<memory_access> &accesses) {
    for (const memory_access &store : accesses) {
        if (!store.writes || store.root != load.root)
            continue;
        bool are_members = TREE_CODE(load.reference) == COMPONENT_REF && store.reference &&
                           TREE_CODE(store.reference) == COMPONENT_REF;
        if (are_members && TREE_OPERAND(load.reference, 1) != TREE_OPERAND(store.reference, 1))
            continue;
        loop->changed_rows.safe_push({.location = loop->location_of(store.statement), .decl = load.root});
        return;
    }
}

static void find_place(const loop_plan *loop, const described_rows &rows, gimple *load) {
    tree pointer = gimple_assign_lhs(load);
    gimple_assign_set_lhs(load, make_ssa_name(TREE_TYPE(pointer)));
    update_stmt(load);
    gcall *note = build_value_note(
        NOTE_ROW,
        {loop->value_of_argument(rows.argument), gimple_assign_lhs(load), loop->value_of_argument(rows.places)},
        TREE_TYPE(pointer));
    release_ssa_name(gimple_call_lhs(note));
    gimple_call_set_lhs(note, pointer);
    insert_after(load, note);
}

/* One access may lead to several loads, and the trace stops at the first.  */
static bool pass_some_rows(loop_plan *loop) {
    auto_vec<std::pair<gimple *, described_rows>> loads;
    auto_vec<gimple *> ends;
    {
        value_reader reader(loop->formulas, loop->parameters);
        auto_vec<memory_access> accesses;
        find_accesses(reader, &accesses);
        hash_set<tree> untraced;
        for (const memory_access &access : accesses)
            if (access.untraced)
                untraced.add(access.untraced);
        for (const memory_access &load : accesses) {
            if (!load.root || !gimple_assign_load_p(load.statement) ||
                !untraced.contains(gimple_assign_lhs(load.statement)) || !POINTER_TYPE_P(TREE_TYPE(load.reference)) ||
                pointer_trace(TREE_OPERAND(get_base_address(load.reference), 0)).roots.length() > 1)
                continue;
            if (is_end_of_vector(load.reference)) {
                ends.safe_push(load.statement);
                continue;
            }
            described_rows *rows = describe_rows(loop, reader, load);
            if (!rows && !(rows = describe_inner_rows(loop, reader, load)))
                continue;
            rows->target = TREE_TYPE(TREE_TYPE(load.reference));
            loads.safe_push({load.statement, *rows});
            if (loop->changed_rows.is_empty())
                note_change(loop, load, accesses);
        }
    }
    for (const auto &load : loads)
        find_place(loop, load.second, load.first);
    for (gimple *load : ends)
        derive_end_from_start(load);
    repair_ssa();
    return !loads.is_empty() || !ends.is_empty();
}

void pass_rows_as_arguments(loop_plan *loop) {
    while (pass_some_rows(loop) && loop->changed_rows.is_empty()) {}
}
