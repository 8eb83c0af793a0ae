/* The constant data of spar/abi-dependences.h.  */
#include "gcc-compat.h"

#include "emit/abi.h"
#include "emit/formulas.h"
#include "loop/lower/lower.h"
#include "loop/plan/subscripts.h"
#include "emit/interposers.h"
#include "loop/check/check.h"

namespace {

struct touch_range {
    unsigned scope;
    int group;
    unsigned begin, end;
};

struct pair_writer {
    loop_plan *loop;
    const dependence_plan &plan;
    formula_writer formulas;
    auto_bitmap needed; /* the arguments whose values it takes */
    auto_vec<tree> touches, fetches, pairs;
    auto_vec<touch_range> ranges;
    hash_map<int_hash<formula, -1, -2>, formula> shortened;

    explicit pair_writer(loop_plan *loop) : loop(loop), plan(loop->dependences), formulas(loop->formulas) {}
    formula without_idle_wraps(formula f);
    tree place_of(formula f) {
        return formulas.place_of(without_idle_wraps(f));
    }
    tree place_of_offset(formula offset);
    void need_arguments_of(const touch &made);
    void add_touch(const touch &made, unsigned scope = 0);
    void add_fetches();
    touch_range range_of(unsigned scope, int group);
    void add_pair(const open_pair &pair);
};

/* Each wrap costs the runtime a division.  */
formula pair_writer::without_idle_wraps(formula f) {
    formula_table &table = loop->formulas;
    if (formula *known = shortened.get(f))
        return *known;
    const spar_formula content = table[f];
    HOST_WIDE_INT operands[] = {content.a, content.b, content.c};
    for (int i = 0; i < spar_operand_count(content.operation); i++)
        operands[i] = without_idle_wraps(operands[i]);
    formula result = content.operation == SPAR_WRAP && is_idle_wrap(table, f)
                         ? formula(operands[0])
                         : table.make(spar_operation(content.operation), operands[0], operands[1], operands[2]);
    shortened.put(f, result);
    return result;
}

/* Multiplied out, it needs just one wrap, for a `size_t` that stands for a step backwards.  */
tree pair_writer::place_of_offset(formula offset) {
    formula_table &table = loop->formulas;
    formula sum = without_idle_wraps(subscripts(table, offset, MAY_WRAP).sum(table));
    return formulas.place_of(table.make(SPAR_WRAP, sum, TYPE_PRECISION(sizetype), true));
}

void pair_writer::need_arguments_of(const touch &made) {
    const formula_table &table = loop->formulas;
    bitmap_set_bit(needed, made.argument);
    auto_bitmap seen;
    for (formula f : {made.condition, made.slot, made.offset, made.size})
        walk_formula(table, f, seen, [&](formula each) {
            if (table[each].operation == SPAR_ARGUMENT)
                bitmap_set_bit(needed, table[each].a);
            return true;
        });
}

void pair_writer::add_touch(const touch &made, unsigned scope) {
    touches.safe_push(abi_constant<spar_touch>({
        {&spar_touch::argument, abi_number(made.argument)},
        {&spar_touch::flags, abi_number(made.flags)},
        {&spar_touch::condition, place_of(made.condition)},
        {&spar_touch::slot, place_of_offset(made.slot)},
        {&spar_touch::offset, place_of_offset(made.offset)},
        {&spar_touch::size, place_of(made.size)},
        {&spar_touch::value, abi_number(made.value)},
        {&spar_touch::update, abi_number(made.update_in(scope))},
    }));
}

/* Only of the arguments that the pairs need.  A fetch needs none that comes after it.  */
void pair_writer::add_fetches() {
    for (const open_pair &pair : plan.open_pairs)
        for (const touch &made : plan.touches)
            if (made.group() == pair.first_group || made.group() == pair.second_group)
                need_arguments_of(made);
    for (unsigned before = 0; before != bitmap_count_bits(needed);) {
        before = bitmap_count_bits(needed);
        for (const touch &made : plan.touches)
            if (made.fetched >= 0 && bitmap_bit_p(needed, made.fetched))
                need_arguments_of(made);
    }
    for (const touch &made : plan.touches)
        if (made.fetched >= 0 && bitmap_bit_p(needed, made.fetched)) {
            fetches.safe_push(abi_number(made.fetched));
            add_touch(made);
        }
}

touch_range pair_writer::range_of(unsigned scope, int group) {
    for (const touch_range &known : ranges)
        if (known.scope == scope && known.group == group)
            return known;
    unsigned begin = touches.length();
    for (const touch &made : plan.touches)
        if (made.group() == group && plan.is_in_scope(made, scope))
            add_touch(made, scope);
    return *ranges.safe_push({.scope = scope, .group = group, .begin = begin, .end = touches.length()});
}

void pair_writer::add_pair(const open_pair &pair) {
    const parallel_scope &scope = plan.scopes[pair.scope];
    touch_range first = range_of(pair.scope, pair.first_group), second = range_of(pair.scope, pair.second_group);
    auto_vec<tree> levels;
    for (formula level : scope.levels)
        levels.safe_push(place_of(level));
    pairs.safe_push(abi_constant<spar_pair>({
        {&spar_pair::first, abi_number(first.begin)},
        {&spar_pair::first_end, abi_number(first.end)},
        {&spar_pair::second, abi_number(second.begin)},
        {&spar_pair::second_end, abi_number(second.end)},
        {&spar_pair::levels, pointer_to_structs("spar_levels", levels)},
        {&spar_pair::fixed_count, abi_number(scope.fixed_count)},
        {&spar_pair::level_count, abi_number(levels.length())},
        {&spar_pair::objects, abi_number(pair.objects)},
    }));
}

/* Whether only the heap can tell where some row of the pair ends.  */
bool has_open_rows(const dependence_plan &plan, const open_pair &pair) {
    for (const touch &each : plan.touches)
        if ((each.group() == pair.first_group || each.group() == pair.second_group) && each.has(SPAR_TOUCH_IN_ROW) &&
            !each.has(SPAR_TOUCH_IN_VECTOR) && !each.has(SPAR_TOUCH_SLOT_BY_DATA) &&
            (each.has(SPAR_TOUCH_BY_DATA) || each.has(SPAR_TOUCH_GUARDED)))
            return true;
    return false;
}

} // namespace

tree describe_open_pairs(loop_plan *loop) {
    pair_writer writer(loop);
    writer.add_fetches();
    bool finds_objects = false;
    for (const open_pair &pair : loop->dependences.open_pairs) {
        writer.add_pair(pair);
        finds_objects |= pair.objects == SPAR_OBJECTS_UNKNOWN && data_decide(loop->dependences, pair);
        finds_objects |= has_open_rows(loop->dependences, pair);
    }
    if (finds_objects)
        watch_heap();
    auto_vec<tree> arguments;
    for (const kernel_argument &argument : loop->kernel.arguments) {
        /* To name a variable would make it addressable, and a thread-local one has no constant address.  */
        kernel_argument described = argument;
        if (argument.source == SPAR_FROM_ADDRESS &&
            (!bitmap_bit_p(writer.needed, loop->index_of(argument)) ||
             (VAR_P(argument.variable) && DECL_THREAD_LOCAL_P(argument.variable))))
            described.source = SPAR_FROM_STORAGE;
        arguments.safe_push(describe_argument(described));
    }
    return define_constant(
        "spar_dependences",
        abi_constant<spar_dependences>({
            {&spar_dependences::arguments, pointer_to_structs("spar_arguments", arguments)},
            {&spar_dependences::formulas, pointer_to_structs("spar_formulas", writer.formulas.written)},
            {&spar_dependences::touches, pointer_to_structs("spar_touches", writer.touches)},
            {&spar_dependences::fetches, pointer_to_structs("spar_fetches", writer.fetches)},
            {&spar_dependences::pairs, pointer_to_structs("spar_pairs", writer.pairs)},
            {&spar_dependences::argument_count, abi_number(arguments.length())},
            {&spar_dependences::formula_count, abi_number(writer.formulas.written.length())},
            {&spar_dependences::touch_count, abi_number(writer.touches.length())},
            {&spar_dependences::fetch_count, abi_number(writer.fetches.length())},
            {&spar_dependences::pair_count, abi_number(writer.pairs.length())},
            {&spar_dependences::state, pointer_to_variable(define_null_pointer("spar_state"))},
        }));
}
