#include "gcc-compat.h"

#include "effects/calls.h"
#include "effects/ranges/notes.h"
#include "loop/plan/plan.h"
#include "loop/plan/touches.h"
#include "loop/plan/vectors.h"
#include "loop/plan/work-groups.h"
#include "emit/checks.h"

dependence_plan::~dependence_plan() {
    for (parallel_scope &scope : scopes)
        scope.levels.release();
}

bool dependence_plan::is_in_scope(const touch &made, unsigned scope) const {
    return scope == 0 || (made.block && dominated_by_p(CDI_DOMINATORS, made.block, scopes[scope].start));
}

touch new_touch(formula_table &table) {
    touch made = {};
    made.slot = table.constant(0);
    made.stored = UNKNOWN_FORMULA;
    made.fetched = -1;
    return made;
}

namespace {

enum { DEEPEST_SUM = 32, DEEPEST_VALUE = 8 };

const HOST_WIDE_INT MOST_BYTES_IN_ROW = HOST_WIDE_INT_1 << 47;

bool may_derive_from(const formula_table &table, formula address, formula pointer) {
    auto_bitmap seen;
    walk_formula(table, address, seen, [](formula) { return true; });
    return bitmap_bit_p(seen, pointer);
}

/* ADDRESS less POINTER, if that is one of its terms; otherwise unknown.  Of a choice between pointers, only this one's
   side is kept: each has a touch of its own.  */
formula offset_from(formula_table &table, formula address, formula pointer, int depth = DEEPEST_SUM) {
    if (address == pointer)
        return table.constant(0);
    if (address == UNKNOWN_FORMULA || depth == 0)
        return UNKNOWN_FORMULA;
    const spar_formula content = table[address];
    if (content.operation == SPAR_ADD)
        return table.make(SPAR_ADD, offset_from(table, content.a, pointer, depth - 1), content.b);
    if (content.operation != SPAR_SELECT)
        return UNKNOWN_FORMULA;
    formula yes = offset_from(table, content.b, pointer, depth / 2),
            no = offset_from(table, content.c, pointer, depth / 2);
    if ((yes == UNKNOWN_FORMULA && may_derive_from(table, content.b, pointer)) ||
        (no == UNKNOWN_FORMULA && may_derive_from(table, content.c, pointer)))
        return UNKNOWN_FORMULA;
    return yes == UNKNOWN_FORMULA ? no : no == UNKNOWN_FORMULA ? yes : table.select(content.a, yes, no);
}

/* Drops from a condition what it asks of data that do not bear on the place.  Both ways are open there anyway.  */
struct relaxer {
    formula_table &table;
    auto_bitmap in_place;
    hash_map<int_hash<formula, -1, -2>, formula> known[2];

    explicit relaxer(formula_table &table) : table(table) {}
    bool asks_of_other_data(formula f);
    formula where(formula condition, bool holds);
};

bool relaxer::asks_of_other_data(formula f) {
    bool found = false;
    auto_bitmap seen;
    walk_formula(table, f, seen, [&](formula each) {
        found |= table[each].operation == SPAR_ANY && !bitmap_bit_p(in_place, each);
        return table.depends_on_data(each);
    });
    return found;
}

/* A formula that is true wherever CONDITION may be HOLDS.  */
formula relaxer::where(formula condition, bool holds) {
    if (formula *earlier = known[holds].get(condition))
        return *earlier;
    const spar_formula content = table[condition];
    formula result = table.constant(1);
    if (table.is_constant(condition)) {
        result = table.constant((content.a != 0) == holds);
    } else if (!asks_of_other_data(condition)) {
        result = holds ? condition : table.negation(condition);
    } else if (content.operation == SPAR_EQUAL && content.b == table.constant(0)) {
        result = where(content.a, !holds);
    } else if (content.operation == SPAR_SELECT) {
        formula yes = table.both(where(content.a, true), where(content.b, holds));
        result = table.either(yes, table.both(where(content.a, false), where(content.c, holds)));
    }
    known[holds].put(condition, result);
    return result;
}

bool is_invariant(loop_plan *loop, tree value, int depth = DEEPEST_VALUE) {
    if (TREE_CODE(value) == CONSTRUCTOR)
        return CONSTRUCTOR_NELTS(value) == 0;
    if (TREE_CODE(value) != SSA_NAME)
        return is_gimple_min_invariant(value);
    if (SSA_NAME_IS_DEFAULT_DEF(value)) {
        formula *parameter = loop->parameters.get(SSA_NAME_VAR(value));
        return parameter && !loop->formulas.varies(*parameter);
    }
    gimple *definition = SSA_NAME_DEF_STMT(value);
    if (depth == 0 || !is_gimple_assign(definition) || gimple_vuse(definition))
        return false;
    for (unsigned i = 1; i < gimple_num_ops(definition); i++)
        if (!is_invariant(loop, gimple_op(definition, i), depth - 1))
            return false;
    return true;
}

/* Finds where a pointer that loops and jumps pass along may lie behind ROOT, if it is only ever set, and never stepped.  */
struct cursor_tracer {
    value_reader &reader;
    tree parameter;
    formula root;
    hash_map<tree, formula> seen; /* by PHI: the offset that was still to be added */
    formula found = UNKNOWN_FORMULA;

    cursor_tracer(value_reader &reader, tree parameter, formula root)
        : reader(reader), parameter(parameter), root(root) {}
    bool follow(tree pointer, formula added);
};

bool cursor_tracer::follow(tree pointer, formula added) {
    formula_table &table = reader.table;
    formula value = reader.value(pointer), offset = table.make(SPAR_ADD, offset_from(table, value, root), added);
    if (offset != UNKNOWN_FORMULA)
        found = found == UNKNOWN_FORMULA ? offset : table.select(table.any(1), found, offset);
    pointer_trace trace(pointer);
    if (offset != UNKNOWN_FORMULA || (!trace.roots.contains(parameter) && !trace.untraced))
        return true;
    if (TREE_CODE(pointer) != SSA_NAME || added == UNKNOWN_FORMULA)
        return false;
    if (formula *earlier = seen.get(pointer))
        return *earlier == added;
    seen.put(pointer, added);
    for (const origin_step &step : origins_of(SSA_NAME_DEF_STMT(pointer))) {
        formula moved = step.kind == ORIGIN_MOVED ? table.make(SPAR_ADD, added, reader.value(step.offset)) : added;
        if ((step.kind != ORIGIN_SAME && step.kind != ORIGIN_MOVED) || !follow(step.operand, moved))
            return false;
    }
    return true;
}

/* A pointer that an iteration loads from a table.  */
struct row_pointer {
    gimple *load;
    formula pointer;
    int argument;
    formula slot;
    bool is_stored; /* by the loop, perhaps */
};

struct touch_finder {
    loop_plan *loop;
    dependence_plan *plan;
    formula_table &table;
    value_reader &reader;
    auto_vec<tree> values; /* by touch::value, from 1 */
    auto_vec<row_pointer> rows;
    auto_vec<gcall *> extents;

    formula pointer_of(int argument) const {
        return *loop->parameters.get(loop->kernel.arguments[argument].parameter);
    }
    bool is_left_out(const memory_access &access) const;
    bool measure_call(const memory_access &access, touch *made);
    void describe_value(const memory_access &access, touch *made);
    void note_row_pointer(const memory_access &load);
    bool place_by_cursor(const memory_access &access, touch *made);
    const row_pointer *vector_behind(const memory_access &access) const;
    bool place(const memory_access &access, touch *made);
    void keep_within_extent(touch *made);
    void finish(touch made);
    void add(const memory_access &exact, const memory_access &bounded);
    void add_fetch(const described_access &fetch);
    void move_into_table(touch *made);
    void add_scope(basic_block start);
    void find_scopes();
};

bool touch_finder::is_left_out(const memory_access &access) const {
    if (access.root && is_set_lazily(loop, loop->argument_for(access.root))) {
        note_worker_statement(access.statement);
        return true;
    }
    return access.atomic || (access.root && !is_programs_memory(loop->argument_for(access.root))) ||
           loop->vouched->covers(gimple_location(access.statement));
}

/* Of a call that does not say how much it touches.  Returns false if it is no concern of this test.  */
bool touch_finder::measure_call(const memory_access &access, touch *made) {
    const kernel_argument &argument = loop->kernel.arguments[made->argument];
    tree callee = is_gimple_call(access.statement) ? gimple_call_fndecl(access.statement) : NULL_TREE;
    tree target = TREE_TYPE(TREE_TYPE(argument.parameter));
    if (is_file_type(target) || libc_flags(callee) & (CALL_LOCKS | CALL_UNLOCKS | CALL_RUNS_ONCE | CALL_SYNCHRONIZES))
        return false;
    /* A scalar that is handed to an unseen function is there to receive a value.  */
    if (access.writes && argument.variable && is_gimple_reg_type(TREE_TYPE(argument.variable)) &&
        !made->has(SPAR_TOUCH_IN_ROW)) {
        made->size = table.constant(object_size(argument));
        made->flags &= ~SPAR_TOUCH_READS;
        return true;
    }
    made->size = table.constant(1);
    if (is_in_libc_table(callee))
        return true;
    made->flags |= SPAR_TOUCH_STANDS_IN;
    /* A table that every iteration hands over is only read, or else the link refuses the loop.  */
    if (!table.varies(made->offset) && !table.varies(made->slot))
        made->flags = (made->flags & ~SPAR_TOUCH_WRITES) | SPAR_TOUCH_READS;
    return true;
}

void touch_finder::describe_value(const memory_access &access, touch *made) {
    if (!access.writes || !gimple_assign_single_p(access.statement))
        return;
    tree value = gimple_assign_rhs1(access.statement);
    if (is_gimple_val(value))
        made->stored = reader.value(value);
    if (table.varies(made->stored) && !is_invariant(loop, value))
        return;
    unsigned number = 0;
    while (number < values.length() && !(types_compatible_p(TREE_TYPE(values[number]), TREE_TYPE(value)) &&
                                         operand_equal_p(values[number], value, 0)))
        number++;
    if (number == values.length())
        values.safe_push(value);
    made->value = number + 1;
}

void touch_finder::note_row_pointer(const memory_access &load) {
    tree pointer = gimple_assign_load_p(load.statement) ? gimple_assign_lhs(load.statement) : NULL_TREE;
    if (!load.root || !pointer || TREE_CODE(pointer) != SSA_NAME || !POINTER_TYPE_P(TREE_TYPE(pointer)) ||
        !is_programs_memory(loop->argument_for(load.root)))
        return;
    int argument = loop->index_of(loop->argument_for(load.root));
    /* A vector is one row, whichever of its pointers is used.  */
    formula address = is_end_of_vector(load.reference) ? reader.address(TREE_OPERAND(load.reference, 0)) : load.address;
    formula slot = offset_from(table, address, pointer_of(argument));
    bool is_stored = false;
    for (const memory_access &store : loop->found->all)
        is_stored |= store.writes && store.root == load.root &&
                     (!store.reference || refs_may_alias_p(load.reference, store.reference, false));
    if (slot != UNKNOWN_FORMULA)
        rows.safe_push({.load = load.statement,
                        .pointer = reader.value(pointer),
                        .argument = argument,
                        .slot = slot,
                        .is_stored = is_stored});
}

/* The pointer may have been set in an earlier trip, of which the condition says nothing.  */
bool touch_finder::place_by_cursor(const memory_access &access, touch *made) {
    poly_int64 offset;
    tree base = access.reference ? get_addr_base_and_unit_offset(access.reference, &offset) : NULL_TREE;
    if (!base || TREE_CODE(base) != MEM_REF)
        return false;
    cursor_tracer tracer(reader, access.root, pointer_of(made->argument));
    formula added = table.constant(offset.to_constant() + int_cst_value(TREE_OPERAND(base, 1)));
    if (!tracer.follow(TREE_OPERAND(base, 0), added) || tracer.found == UNKNOWN_FORMULA)
        return false;
    made->offset = tracer.found;
    made->condition = table.any(1);
    return true;
}

/* The one vector in which the access stays, however its pointer moves; or null.  */
const row_pointer *touch_finder::vector_behind(const memory_access &access) const {
    auto_vec<gimple *> loads;
    if (!find_vectors_behind(access, &loads))
        return NULL;
    const row_pointer *found = NULL;
    for (gimple *load : loads) {
        const row_pointer *own = NULL;
        for (const row_pointer &row : rows) {
            if (row.load != load)
                continue;
            if (found &&
                (row.argument != found->argument || row.slot != found->slot || row.is_stored != found->is_stored))
                return NULL;
            found = own = &row;
        }
        if (!own)
            return NULL;
    }
    return found;
}

bool place_in_row(const row_pointer &row, formula offset, touch *made) {
    made->argument = row.argument;
    made->slot = row.slot;
    made->offset = offset;
    made->flags |= SPAR_TOUCH_IN_ROW | (row.is_stored ? SPAR_TOUCH_NEW_ROW : 0);
    if (is_pointer_of_vector(gimple_assign_rhs1(row.load)))
        made->flags |= SPAR_TOUCH_IN_VECTOR;
    return true;
}

/* Sets the argument, the slot and the offset.  Returns false if the pointer comes from nothing that a run can know.  */
bool touch_finder::place(const memory_access &access, touch *made) {
    if (access.root && loop->argument_for(access.root).source != SPAR_FROM_ROWS) {
        made->argument = loop->index_of(loop->argument_for(access.root));
        made->offset = offset_from(table, access.address, pointer_of(made->argument));
        if (made->offset == UNKNOWN_FORMULA && !place_by_cursor(access, made))
            made->offset = reader.any_value(ptrdiff_type_node);
        return true;
    }
    for (const row_pointer &row : rows) {
        formula offset = offset_from(table, access.address, row.pointer);
        if (offset != UNKNOWN_FORMULA && !is_end_of_vector(gimple_assign_rhs1(row.load)))
            return place_in_row(row, offset, made);
    }
    const row_pointer *vector = vector_behind(access);
    return vector && place_in_row(*vector, table.any(MOST_BYTES_IN_ROW), made);
}

/* Data move an access only within what the source says of its array.  */
void touch_finder::keep_within_extent(touch *made) {
    const kernel_argument &argument = loop->kernel.arguments[made->argument];
    formula pointer = pointer_of(made->argument), inside = table.constant(0);
    auto allow = [&](formula begin, formula size) {
        formula end = table.make(SPAR_ADD, made->offset, made->size);
        formula outside = table.either(table.make(SPAR_LESS, made->offset, begin),
                                       table.make(SPAR_LESS, table.make(SPAR_ADD, begin, size), end));
        if (outside != UNKNOWN_FORMULA)
            inside =
                inside == table.constant(0) ? table.negation(outside) : table.either(inside, table.negation(outside));
    };
    for (gcall *note : extents) {
        formula start = offset_from(table, reader.value(note_operand(note, 0)), pointer);
        if (start == UNKNOWN_FORMULA)
            continue;
        if (is_note(note, NOTE_LENGTH))
            allow(start, reader.value(note_operand(note, 1)));
        else
            allow(table.make(SPAR_ADD, start, reader.value(note_operand(note, 1))),
                  reader.value(note_operand(note, 2)));
    }
    if (inside == table.constant(0) && object_size(argument) > 0)
        allow(table.constant(0), table.constant(object_size(argument)));
    else if (inside == table.constant(0) && argument.bound >= 0)
        allow(table.constant(0), pointer_of(argument.bound));
    if (inside != table.constant(0))
        made->condition = table.both(made->condition, inside);
}

void touch_finder::finish(touch made) {
    if (table.depends_on_data(made.slot) || table.depends_on_data(made.offset) || table.depends_on_data(made.size))
        made.flags |= SPAR_TOUCH_BY_DATA;
    if (table.depends_on_data(made.slot))
        made.flags |= SPAR_TOUCH_SLOT_BY_DATA;
    if (table.depends_on_data(made.condition))
        made.flags |= SPAR_TOUCH_GUARDED;
    relaxer relaxed(table);
    for (formula f : {made.slot, made.offset, made.size})
        walk_formula(table, f, relaxed.in_place, [](formula) { return true; });
    made.condition = relaxed.where(made.condition, true);
    if (made.has(SPAR_TOUCH_BY_DATA) && !made.has(SPAR_TOUCH_IN_ROW))
        keep_within_extent(&made);
    for (const touch &same : plan->touches)
        if (made.fetched < 0 && same.block == made.block && same.argument == made.argument &&
            same.flags == made.flags && same.condition == made.condition && same.slot == made.slot &&
            same.offset == made.offset && same.size == made.size && same.value == made.value &&
            same.stored == made.stored)
            return;
    plan->touches.safe_push(made);
}

/* The access as the reader saw it before it bounded data, and since.  */
void touch_finder::add(const memory_access &exact, const memory_access &bounded) {
    bool has_formulas = !table.depends_on_data(exact.address) &&
                        (!table.depends_on_data(exact.size) || bounded.size == UNKNOWN_FORMULA);
    const memory_access &best = has_formulas ? exact : bounded;
    touch made = new_touch(table);
    made.access = &exact;
    made.block = gimple_bb(exact.statement);
    made.flags = (exact.reads ? SPAR_TOUCH_READS : 0) | (exact.writes ? SPAR_TOUCH_WRITES : 0);
    made.condition = best.condition;
    made.size = best.size;
    made.is_exact = exact.certain;
    if (is_left_out(exact))
        return;
    if (!place(best, &made)) {
        plan->is_complete = false;
        return;
    }
    plan->is_complete &= !exact.writes || made.size != UNKNOWN_FORMULA;
    if (made.size == UNKNOWN_FORMULA && !measure_call(exact, &made))
        return;
    describe_value(exact, &made);
    finish(made);
}

void touch_finder::add_fetch(const described_access &fetch) {
    touch made = new_touch(table);
    made.fetched = fetch.argument;
    made.argument = loop->kernel.arguments[fetch.argument].base;
    made.flags = SPAR_TOUCH_READS;
    made.condition = fetch.condition;
    made.offset = offset_from(table, fetch.address, pointer_of(made.argument));
    if (made.offset == UNKNOWN_FORMULA)
        made.offset = table.make(SPAR_SUBTRACT, fetch.address, pointer_of(made.argument));
    made.size = fetch.size;
    finish(made);
}

/* `m[k]` has become an argument, but only as one of the rows can it be compared with `m[i]`.  */
void touch_finder::move_into_table(touch *made) {
    const touch *fetch = NULL;
    bool is_table = false;
    int base = loop->kernel.arguments[made->argument].base;
    for (const touch &other : plan->touches) {
        is_table |= other.argument == base && other.has(SPAR_TOUCH_IN_ROW);
        if (other.fetched == made->argument)
            fetch = &other;
    }
    if (!fetch || !is_table || made->has(SPAR_TOUCH_IN_ROW))
        return;
    touch moved = *made;
    moved.argument = base;
    moved.slot = fetch->offset;
    moved.flags |= SPAR_TOUCH_IN_ROW;
    moved.fetched = -1;
    if (made->fetched < 0) {
        *made = moved;
        return;
    }
    made->flags &= ~SPAR_TOUCH_READS;
    plan->touches.safe_push(moved);
}

/* The instances agree in the levels of the loop's own scope, and in the trips of the loops around START.  */
void touch_finder::add_scope(basic_block start) {
    parallel_scope scope = {.start = start, .fixed_count = 0, .levels = plan->scopes[0].levels.copy()};
    for (class loop *around = loop_outer(start->loop_father); around && loop_outer(around); around = loop_outer(around))
        if (reader.trip(around) != UNKNOWN_FORMULA)
            scope.levels.safe_push(reader.trip(around));
    scope.fixed_count = scope.levels.length();
    plan->scopes.safe_push(scope);
}

void touch_finder::find_scopes() {
    basic_block entry = single_succ(ENTRY_BLOCK_PTR_FOR_FN(cfun));
    parallel_scope *own = plan->scopes.safe_push({.start = entry, .fixed_count = 0, .levels = vNULL});
    for (unsigned d = 0; d < loop->nest->depth; d++)
        own->levels.safe_push(table.make(SPAR_COUNTER, d));
    auto_vec<inner_loop> inner_loops;
    find_inner_loops(&inner_loops);
    for (const inner_loop &inner : inner_loops) {
        add_scope(gimple_bb(inner.levels[0]));
        for (unsigned level = 0; level < inner.depth; level++) {
            formula trip = reader.trip(gimple_bb(inner.levels[level])->loop_father);
            plan->scopes.last().levels.safe_push(trip == UNKNOWN_FORMULA ? table.any(1) : trip);
        }
    }
}

} // namespace

void find_touches(loop_plan *loop, dependence_plan *plan) {
    const vec<memory_access> &exact = loop->found->all;
    touch_finder finder = {.loop = loop,
                           .plan = plan,
                           .table = loop->formulas,
                           .reader = loop->found->reader,
                           .values = {},
                           .rows = {},
                           .extents = {}};
    finder.find_scopes();
    finder.reader.bound_data();
    auto_vec<memory_access> bounded;
    find_accesses(finder.reader, &bounded);
    gcc_assert(bounded.length() == exact.length());
    find_notes(NOTE_EXTENT, &finder.extents);
    find_notes(NOTE_LENGTH, &finder.extents);
    for (const memory_access &load : bounded)
        finder.note_row_pointer(load);
    for (const described_access &fetch : loop->accesses)
        if (fetch.flags & SPAR_FETCH)
            finder.add_fetch(fetch);
    for (unsigned i = 0; i < exact.length(); i++)
        finder.add(exact[i], bounded[i]);
    for (unsigned i = 0, count = plan->touches.length(); i < count; i++)
        finder.move_into_table(&plan->touches[i]);
}
