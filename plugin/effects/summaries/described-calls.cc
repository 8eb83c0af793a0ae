/* The operations of a call that the libc table or a prototype describes. */
#include "gcc-compat.h"

#include "effects/points-to/pointers.h"
#include "effects/summaries/writer.h"

/* Inner pointers are followed so deep, and one by one if a struct has no more than so many. */
static const unsigned DEEPEST_INNER = 2, MOST_INNER_MEMBERS = 6;

namespace {

struct described_call {
    body_writer *writer;
    const gcall *call;
    const call_description &description;
    const vec<int> &values;
    bool is_guess; /* the description is only what a prototype allows */

    tree type_of(unsigned index) const {
        return TREE_TYPE(gimple_call_arg(call, index));
    }

    void touch(operation_code code, const memory_place &place, tree size = NULL_TREE, unsigned flags = 0) const {
        flags |= writer->lock == LOCKED ? OP_IS_LOCKED : 0;
        access_place(writer, code, place, size, flags, is_guess ? NULL_TREE : description.callee);
    }

    unsigned print_flags() const {
        return (description.flags & CALL_PRINTS ? OP_IS_PRINT : 0) |
               (checks_output(call, description) ? OP_IS_CHECKED : 0);
    }
    int loaded_through(unsigned index) const;
    int outcome_value(const pointer_outcome &outcome, tree type, int except) const;
    void access_inner(int value, tree type, const argument_use &use, bool writes, unsigned depth) const;
    void use_file(unsigned index) const;
    void store_through(unsigned index) const;
    void call_back(unsigned index) const;
    void use_argument(unsigned index) const;
};

} // namespace

static tree target_of(tree type) {
    return POINTER_TYPE_P(type) ? TREE_TYPE(type) : type;
}

static bool has_bit(uint64_t mask, unsigned index) {
    return mask >> MIN(index, 63) & 1;
}

/* The place of any pointer in what `value` points to, which is a `type`. */
static memory_place any_pointer_in(body_writer *writer, int value, tree type) {
    return place_at(POINTER_TYPE_P(type) ? value : moved_value(writer, value, OP_IS_SOMEWHERE));
}

int described_call::loaded_through(unsigned index) const {
    tree target = target_of(type_of(index));
    int value = load_from(writer, any_pointer_in(writer, values[index], target),
                          POINTER_TYPE_P(target) ? target : ptr_type_node);
    if (!is_guess && !description.arguments[index].stored.loaded_through)
        return value; /* as va_arg gives it */
    /* strsep and strtok_r go on from where they were. */
    value = moved_value(writer, value, OP_IS_SOMEWHERE);
    return is_guess || !description.arguments[index].writes_inner ? value : next_element(writer, value);
}

/* `type` is that of the result, or of the memory that the pointer is stored in. */
int described_call::outcome_value(const pointer_outcome &outcome, tree type, int except) const {
    auto_vec<int, 8> choices;
    unsigned doubt = is_guess ? OP_IS_BORROWED : 0;
    if (outcome.is_fresh && !gimple_call_internal_p(call))
        choices.safe_push(new_memory(writer, is_guess || !(description.flags & CALL_HEAP) ? OP_IS_OPAQUE : 0));
    if (outcome.state && !outcome.is_resumed)
        choices.safe_push(state_address(writer, outcome.state));
    if (outcome.is_resumed)
        choices.safe_push(
            load_from(writer, place_at(state_address(writer, outcome.state)), ptr_type_node, 0, PICKS_NEXT));
    for (unsigned i = 0; i < values.length(); i++) {
        if (!values[i] || (is_guess && int(i) == except))
            continue;
        if (is_guess && POINTER_TYPE_P(type) && POINTER_TYPE_P(type_of(i)) &&
            !may_point_into(call, description.callee, i, type))
            continue;
        unsigned flags = doubt | (is_guess && !description.arguments[i].writes ? OP_IS_CONST : 0);
        if (has_bit(outcome.same_as, i))
            choices.safe_push(values[i]);
        if (has_bit(outcome.inside, i))
            choices.safe_push(moved_value(writer, values[i], flags | OP_IS_SOMEWHERE));
        if (has_bit(outcome.loaded_through, i))
            choices.safe_push(flags ? moved_value(writer, loaded_through(i), flags) : loaded_through(i));
    }
    if (choices.length() <= 1)
        return choices.is_empty() ? 0 : choices[0];
    int result = new_value(writer);
    for (int choice : choices)
        merge_into(writer, result, choice);
    return result;
}

void described_call::access_inner(int value, tree type, const argument_use &use, bool writes, unsigned depth) const {
    auto_vec<pointer_member, 8> members;
    collect_pointer_members(type, &members);
    if (!COMPLETE_TYPE_P(type) ||
        members.length() > MOST_INNER_MEMBERS * (DEEPEST_INNER - depth) * (DEEPEST_INNER - depth)) {
        members.truncate(0);
        members.safe_push(any_pointer_member(ptr_type_node));
    }
    for (const pointer_member &member : members) {
        if (FUNC_OR_METHOD_TYPE_P(TREE_TYPE(member.type)))
            continue;
        memory_place place =
            member.offset == UNKNOWN_OFFSET ? any_pointer_in(writer, value, type) : place_at(value, member.offset);
        int target = load_from(writer, place, member.type);
        /* `get(&p)` may reuse what p points to, but not if the caller frees each p. */
        if (is_guess && POINTER_TYPE_P(type))
            target = moved_value(writer, target, OP_IS_BORROWED);
        bool is_written = writes && !member.is_only_read;
        touch(use.frees_inner ? OP_FREE : is_written ? OP_WRITE : OP_READ, place_at(target));
        if (is_guess && depth + 1 < DEEPEST_INNER && may_contain_pointers(TREE_TYPE(member.type)))
            access_inner(target, TREE_TYPE(member.type), use, is_written, depth + 1);
    }
}

/* A socket's two directions are independent, so a descriptor is two bytes. */
void described_call::use_file(unsigned index) const {
    const argument_use &use = description.arguments[index];
    unsigned flags = use.file == FILE_INPUT ? OP_IS_INPUT : use.file == FILE_OUTPUT ? OP_IS_OUTPUT : 0;
    memory_place place = place_at(values[index], use.is_descriptor && use.file == FILE_OUTPUT);
    tree size = use.is_descriptor ? size_int(use.file == FILE_EITHER ? 2 : 1) : NULL_TREE;
    if (use.reads || use.writes || use.frees)
        touch(use.writes || use.frees ? OP_WRITE : OP_READ, place, size, flags | print_flags());
}

static bool is_bytes(tree type) {
    return COMPLETE_TYPE_P(type) && !may_contain_pointers(type);
}

void described_call::store_through(unsigned index) const {
    const argument_use &use = description.arguments[index];
    pointer_outcome stored = use.stored;
    tree target = target_of(type_of(index));
    bool copies =
        !is_guess && !stored.is_fresh && !stored.inside && !stored.same_as && pow2p_hwi(stored.loaded_through);
    if (!copies) {
        if (int value = outcome_value(stored, target, index))
            store_to(writer, any_pointer_in(writer, values[index], target), value, ptr_type_node);
        return;
    }
    unsigned source = exact_log2(stored.loaded_through);
    if (is_bytes(target) || is_bytes(target_of(type_of(source))))
        return;
    if (!COMPLETE_TYPE_P(target))
        target = target_of(type_of(source));
    if (use.size && COMPLETE_TYPE_P(target) &&
        operand_equal_p(fold_convert(sizetype, use.size), TYPE_SIZE_UNIT(target), 0))
        return copy_pointers(writer, place_at(values[index]), place_at(values[source]), target);
    int value = load_from(writer, any_pointer_in(writer, values[source], void_type_node), ptr_type_node);
    store_to(writer, any_pointer_in(writer, values[index], void_type_node), value, ptr_type_node);
}

/* The function may get any of the other arguments, for each of its parameters. */
void described_call::call_back(unsigned index) const {
    tree argument = gimple_call_arg(call, index), type = target_of(type_of(index));
    if (!values[index] || !FUNC_OR_METHOD_TYPE_P(type))
        return;
    operation made = {};
    made.code = OP_CALL;
    made.flags = (description.flags & CALL_RUNS_ONCE) || writer->lock == RUNS_ONCE ? OP_IS_QUIET : 0;
    if (TREE_CODE(argument) == ADDR_EXPR) {
        made.symbol = need_function(TREE_OPERAND(argument, 0));
    } else {
        made.symbol = need_signature(signature_of(type), type);
        made.value = values[index];
    }
    locate(&made, writer->location);
    operation given = {};
    given.code = OP_ARGUMENT;
    given.value = new_value(writer);
    for (unsigned i = 0; i < values.length(); i++)
        if (!description.arguments[i].is_called)
            merge_into(writer, given.value,
                       moved_value(writer, values[i], description.arguments[i].size ? OP_IS_SOMEWHERE : 0));
    for (; given.other < type_num_arguments(type); given.other++)
        append(writer, given);
    append(writer, made);
}

void described_call::use_argument(unsigned index) const {
    const argument_use &use = description.arguments[index];
    if (!values[index])
        return;
    if (use.is_called)
        return call_back(index);
    if (use.file != FILE_NONE || use.is_descriptor)
        return use_file(index);
    if (!AGGREGATE_TYPE_P(type_of(index)) && !use.is_atomic) {
        tree size = is_guess ? NULL_TREE : use.size;
        if (use.reads)
            touch(OP_READ, place_at(values[index]), size, use.is_string ? OP_IS_STRING : 0);
        if (use.writes)
            touch(OP_WRITE, place_at(values[index]), size);
        if (use.frees)
            touch(OP_FREE, place_at(values[index]));
    }
    if (use.reads_inner || use.writes_inner || use.frees_inner)
        access_inner(values[index], target_of(type_of(index)), use, use.writes_inner, 0);
    store_through(index);
    if (use.escapes && description.result.is_resumed)
        store_to(writer, place_at(state_address(writer, description.result.state)), values[index], ptr_type_node);
}

static void use_state(const described_call &made, const state_use &state) {
    if (!state.is_variable)
        return made.touch(state.writes ? OP_WRITE : OP_READ, place_at(state_address(made.writer, state.name)),
                          NULL_TREE,
                          made.description.flags & CALL_TAKES_STDIN ? unsigned(OP_IS_PRINT)
                          : strcmp(state.name, "stdout")            ? 0
                                                                    : made.print_flags());
    /* Calls of lgamma only race with code that looks at signgam. */
    operation address = {};
    address.code = OP_ADDRESS;
    address.symbol = variable_symbol(state.name);
    made.touch(OP_WRITE, place_at(compute(made.writer, address)), NULL_TREE, OP_IS_TALLY);
}

int write_described_call(body_writer *writer, const gcall *call, const call_description &description,
                         const vec<int> &values, bool is_prototype) {
    gcc_assert(values.length() == description.arguments.length());
    described_call made = {
        .writer = writer, .call = call, .description = description, .values = values, .is_guess = is_prototype};
    for (unsigned i = 0; i < values.length(); i++)
        made.use_argument(i);
    for (const state_use &state : description.states)
        use_state(made, state);
    return gimple_call_lhs(call) || !gimple_bb(call)
               ? made.outcome_value(description.result, gimple_call_return_type(call), -1)
               : 0;
}
