/* Decides how much of each array a kernel reaches: what a clause says, what its subscripts say, what the array's
   declaration says, or else the object that holds it.  */
#include "gcc-compat.h"

#include "effects/ranges/notes.h"
#include "emit/interposers.h"
#include "emit/ssa.h"
#include "loop/plan/plan.h"

static bool has_length_note(tree pointer) {
    imm_use_iterator uses;
    use_operand_p use;
    FOR_EACH_IMM_USE_FAST (use, uses, pointer)
        if (is_note(USE_STMT(use), NOTE_LENGTH))
            return true;
    return false;
}

void note_stated_lengths() {
    for (gimple *statement : statements_of(cfun)) {
        tree pointer = gimple_assign_load_p(statement) ? gimple_assign_lhs(statement) : NULL_TREE;
        if (!pointer || TREE_CODE(pointer) != SSA_NAME || !POINTER_TYPE_P(TREE_TYPE(pointer)))
            continue;
        tree reference = gimple_assign_rhs1(statement), count = stated_length(reference);
        tree element = TREE_TYPE(TREE_TYPE(reference));
        if (!count || has_length_note(pointer) || (!VOID_TYPE_P(element) && int_size_in_bytes(element) < 0))
            continue;
        tree bytes = value_before(statement, fold_convert(ssizetype, bytes_in_elements(TREE_TYPE(reference), count)));
        insert_after(statement, build_note_statement(NOTE_LENGTH, {pointer, bytes}));
    }
    repair_ssa();
}

bool is_about(const gimple *note, tree root) {
    return pointer_trace(note_operand(note, 0)).roots.contains(root);
}

gcall *find_row_extent(tree root) {
    auto_vec<gcall *> notes;
    find_notes(NOTE_EXTENT, &notes);
    for (gcall *note : notes)
        if (!integer_minus_onep(note_operand(note, 3)) && is_about(note, root))
            return note;
    return NULL;
}

namespace {

struct describer {
    loop_plan *loop;
    value_reader &reader;
    const vec<memory_access> &accesses;
    auto_vec<gcall *> extents, lengths;

    void add_once(const described_access &access);
    bool add_stated(const vec<gcall *> &notes, int index, int flags);
    bool add_declared(int index, int flags);
    bool add_enclosing(const memory_access &access, int index, int flags);
    bool follows_its_store(const memory_access &load) const;
    int flags_of(const memory_access &access) const;
    bool describe(const memory_access &access);
};

void describer::add_once(const described_access &access) {
    for (described_access &same : loop->accesses)
        if (same.argument == access.argument && same.condition == access.condition && same.address == access.address &&
            same.size == access.size && same.flags == access.flags)
            return;
    loop->accesses.safe_push(access);
}

/* Returns whether any of NOTES gives a range.  */
bool describer::add_stated(const vec<gcall *> &notes, int index, int flags) {
    bool any = false;
    for (gcall *note : notes) {
        if (!is_about(note, loop->kernel.arguments[index].parameter))
            continue;
        bool is_extent = is_note(note, NOTE_EXTENT);
        formula address = reader.value(note_operand(note, 0)),
                size = reader.value(note_operand(note, is_extent ? 2 : 1));
        if (is_extent)
            address = loop->formulas.make(SPAR_ADD, address, reader.value(note_operand(note, 1)));
        if (address == UNKNOWN_FORMULA || size == UNKNOWN_FORMULA)
            continue;
        add_once({.argument = index,
                  .flags = flags,
                  .condition = reader.reached(gimple_bb(note)),
                  .address = address,
                  .size = size});
        any = true;
    }
    return any;
}

bool describer::add_declared(int index, int flags) {
    const kernel_argument &argument = loop->kernel.arguments[index];
    gcall *rows = argument.base >= 0 ? find_row_extent(loop->kernel.arguments[argument.base].parameter) : NULL;
    formula size = object_size(argument) > 0 ? loop->formulas.constant(object_size(argument))
                   : argument.bound >= 0     ? *loop->parameters.get(loop->kernel.arguments[argument.bound].parameter)
                   : rows                    ? reader.value(note_operand(rows, 3))
                                             : UNKNOWN_FORMULA;
    if (size == UNKNOWN_FORMULA)
        return false;
    formula pointer = *loop->parameters.get(argument.parameter);
    /* The pointer is the condition too: a null one is there to be tested, not followed.  */
    add_once({.argument = index, .flags = flags, .condition = pointer, .address = pointer, .size = size});
    return true;
}

bool describer::add_enclosing(const memory_access &access, int index, int flags) {
    if (!loop->is_for_one_device() || !is_programs_memory(loop->kernel.arguments[index]))
        return false;
    formula pointer = *loop->parameters.get(access.root);
    add_once({.argument = index,
              .flags = flags | SPAR_ENCLOSING,
              .condition = loop->formulas.both(pointer, access.condition),
              .address = pointer,
              .size = loop->formulas.constant(1)});
    watch_heap();
    return true;
}

/* As in `c[i] = 0; c[i] += x`, which needs nothing from the host.  */
bool describer::follows_its_store(const memory_access &load) const {
    if (load.address == UNKNOWN_FORMULA || load.size == UNKNOWN_FORMULA)
        return false;
    for (const memory_access *store = accesses.begin(); store != &load; store++)
        if (store->writes && store->certain && store->address == load.address && store->size == load.size &&
            store->statement != load.statement &&
            dominated_by_p(CDI_DOMINATORS, gimple_bb(load.statement), gimple_bb(store->statement)))
            return true;
    return false;
}

bool only_adds(const gimple *call) {
    const char *name = gimple_call_fndecl(call) ? name_of(gimple_call_fndecl(call)) : "";
    tree result = gimple_call_lhs(call);
    return (strstr(name, "_add") || strstr(name, "_sub")) &&
           (!result || (TREE_CODE(result) == SSA_NAME && has_zero_uses(result)));
}

int describer::flags_of(const memory_access &access) const {
    int flags = (access.reads && !follows_its_store(access) ? SPAR_READ : 0) | (access.writes ? SPAR_WRITE : 0);
    /* A store to a bit-field keeps its neighbours.  */
    if (access.reference && contains_bitfld_component_ref_p(access.reference))
        flags |= SPAR_READ;
    if (access.atomic)
        flags |= SPAR_ATOMIC | (only_adds(access.statement) ? SPAR_ADDS : 0) |
                 atomic_size(as_a<gcall *>(access.statement)) << SPAR_ATOMIC_SIZE_SHIFT;
    return flags;
}

/* What the loop is certain to touch must exist, whatever a clause says; and the subscripts give no more than that.  So
   `extent(a[m])` bounds only the second of these:

       x = a[i];
       if (x > 0) y = a[x];  */
bool describer::describe(const memory_access &access) {
    kernel_argument &argument = loop->argument_for(access.root);
    int index = loop->index_of(argument), flags = flags_of(access);
    if (argument.source == SPAR_FROM_STORAGE || argument.source == SPAR_FROM_ROWS ||
        argument.source == SPAR_FROM_ROW_PLACES || !flags)
        return true;
    if (!access.certain && add_stated(extents, index, flags))
        return true;
    if (access.address == UNKNOWN_FORMULA || access.size == UNKNOWN_FORMULA)
        return add_stated(lengths, index, flags) || add_declared(index, flags) || add_enclosing(access, index, flags);
    add_once({.argument = index,
              .flags = flags | (access.certain && access.writes ? SPAR_CERTAIN : 0),
              .condition = access.condition,
              .address = access.address,
              .size = access.size});
    return true;
}

} // namespace

void describe_accesses(loop_plan *loop) {
    value_reader &reader = loop->found->reader;
    describer state = {.loop = loop, .reader = reader, .accesses = loop->found->all, .extents = {}, .lengths = {}};
    find_notes(NOTE_EXTENT, &state.extents);
    find_notes(NOTE_LENGTH, &state.lengths);
    for (const memory_access &access : loop->found->all)
        if (!access.root || !state.describe(access))
            loop->found->unbounded.safe_push(&access);
    formula always = loop->formulas.constant(1);
    for (const kernel_storage &storage : loop->kernel.storage)
        if (storage.original >= 0 && !storage.is_in_context)
            state.add_once({.argument = storage.original,
                            .flags = SPAR_READ,
                            .condition = always,
                            .address = *loop->parameters.get(loop->kernel.arguments[storage.original].parameter),
                            .size = storage.size_formula});
    auto_vec<gcall *> unseen_calls;
    find_notes(NOTE_UNSEEN, &unseen_calls);
    for (gcall *note : unseen_calls)
        state.add_once({.argument = 0,
                        .flags = SPAR_UNSEEN_CALL,
                        .condition = reader.reached(gimple_bb(note)),
                        .address = always,
                        .size = always});
}
