/* The operations of a call. */
#include "gcc-compat.h"

#include "effects/accesses.h"
#include "effects/origins.h"
#include "effects/summaries/writer.h"
#include "effects/calls/std.h"

static tree function_in(tree operand) {
    STRIP_NOPS(operand);
    bool is_address = TREE_CODE(operand) == ADDR_EXPR && TREE_CODE(TREE_OPERAND(operand, 0)) == FUNCTION_DECL;
    return is_address ? TREE_OPERAND(operand, 0) : NULL_TREE;
}

/* A function that is cast to another type is also reached by calls of that type. */
void note_taken(tree operand, tree target_type) {
    tree function = function_in(operand);
    if (!function)
        return;
    int symbol = need_function(function);
    add_pair(PAIR_TARGET, signature_symbol(signature_of(TREE_TYPE(function))), symbol);
    if (target_type && POINTER_TYPE_P(target_type) && FUNC_OR_METHOD_TYPE_P(TREE_TYPE(target_type)))
        add_pair(PAIR_TARGET, signature_symbol(signature_of(TREE_TYPE(target_type))), symbol);
}

static bool may_be_descriptor(tree type) {
    return TYPE_MAIN_VARIANT(type) == integer_type_node;
}

static int descriptor_value(body_writer *writer, tree operand) {
    if (const char *stream = standard_stream(operand))
        return state_address(writer, stream);
    gimple *definition = is_gimple_reg(operand) ? only_assignment(writer, operand) : NULL;
    bool is_computed = definition && is_gimple_assign(definition) && !gimple_assign_single_p(definition);
    return is_computed ? 0 : value_of(writer, operand);
}

/* A struct is passed as its address. */
static int argument_value(body_writer *writer, tree argument) {
    tree type = TREE_TYPE(argument);
    if (AGGREGATE_TYPE_P(type))
        return is_memory(argument) && may_contain_pointers(type) ? address_of_place(writer, place_of(writer, argument))
                                                                 : 0;
    return hides_pointer(writer, argument, true) ? value_of(writer, argument) : 0;
}

operation describe_argument(body_writer *writer, tree argument, unsigned number, bool is_named) {
    operation made = {};
    made.code = OP_ARGUMENT;
    made.other = number;
    bool is_integer = INTEGRAL_TYPE_P(TREE_TYPE(argument));
    if (is_integer && !is_named)
        return made;
    made.value =
        may_be_descriptor(TREE_TYPE(argument)) ? descriptor_value(writer, argument) : argument_value(writer, argument);
    if (!is_integer)
        return made;
    made.flags = OP_IS_NUMBER;
    index_form index = index_of(writer, argument, size_one_node);
    if (!index.is_data)
        set_picks(&made, index);
    if (made.picks && absu_hwi(index.stride) != 1)
        made.flags |= OP_IS_SCALED;
    return made;
}

int need_targets(const gcall *call) {
    tree method = virtual_method(call), type = gimple_call_fntype(call);
    return need_signature(method ? method_signature(method) : signature_of(type), type);
}

static void name_callee(body_writer *writer, const gcall *call, tree callee, operation *made) {
    made->symbol = callee ? need_function(callee) : need_targets(call);
    if (!callee && !virtual_method(call))
        made->value = value_of(writer, gimple_call_fn(call));
}

/* Returns the value of a result that is no struct. */
static int write_summarized_call(body_writer *writer, const gcall *call, tree callee, unsigned skipped) {
    auto_vec<operation, 8> arguments;
    tree types = skipped || !gimple_call_fntype(call) ? NULL_TREE : TYPE_ARG_TYPES(gimple_call_fntype(call));
    bool is_variadic = types && stdarg_p(gimple_call_fntype(call));
    for (unsigned i = skipped; i < gimple_call_num_args(call); i++) {
        note_taken(gimple_call_arg(call, i), types ? TREE_VALUE(types) : NULL_TREE);
        operation argument = describe_argument(writer, gimple_call_arg(call, i), i - skipped, types || !is_variadic);
        if (argument.value || argument.picks)
            arguments.safe_push(argument);
        types = types ? TREE_CHAIN(types) : NULL_TREE;
    }
    operation made = {};
    made.code = OP_CALL;
    made.flags = writer->lock == RUNS_ONCE ? OP_IS_QUIET : writer->lock == LOCKED ? OP_IS_LOCKED : 0;
    name_callee(writer, call, callee, &made);
    tree target = gimple_call_lhs(call), type = target ? TREE_TYPE(target) : void_type_node;
    if (AGGREGATE_TYPE_P(type) && may_contain_pointers(type)) {
        made.flags |= OP_IS_INTO;
        made.result = address_of_place(writer, place_of(writer, target));
    } else if (may_hold_pointer(type) || may_be_descriptor(type)) {
        made.result = new_value(writer);
    }
    if (writer->part)
        locate(&made, writer->location);
    for (const operation &argument : arguments)
        append(writer, argument);
    append(writer, made);
    return made.flags & OP_IS_INTO ? 0 : made.result;
}

static int write_known_call(body_writer *writer, const gcall *call, const call_description &description) {
    if (gimple_call_builtin_p(call, BUILT_IN_VA_START)) {
        int list = moved_value(writer, value_of(writer, gimple_call_arg(call, 0)), OP_IS_SOMEWHERE);
        store_to(writer, place_at(list), writer->rest, ptr_type_node);
        return 0;
    }
    auto_vec<int, 8> values;
    for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
        tree argument = gimple_call_arg(call, i);
        values.safe_push(description.arguments[i].is_descriptor ? descriptor_value(writer, argument)
                         : INTEGRAL_TYPE_P(TREE_TYPE(argument)) && !hides_pointer(writer, argument, false)
                             ? 0
                             : argument_value(writer, argument));
    }
    int result = write_described_call(writer, call, description, values, false);
    if (description.flags & CALL_LOCKS)
        writer->lock = MAX(writer->lock, description.flags & CALL_RUNS_ONCE ? RUNS_ONCE : LOCKED);
    if (description.flags & CALL_UNLOCKS)
        writer->lock = UNLOCKED;
    return result;
}

static const guessed_copy *guess_for(const body_writer *writer, const gcall *call) {
    if (writer->region)
        for (const guessed_copy &guess : writer->region->guesses)
            if (guess.allocation == call)
                return &guess;
    return NULL;
}

static int write_guessed_copy(body_writer *writer, const guessed_copy &guess) {
    operation made = {};
    made.code = OP_NEW;
    made.value = value_of(writer, guess.original);
    made.result = new_value(writer);
    made.flags = OP_IS_GUESSED | (guess.is_of_result ? OP_IS_BORROWED : 0);
    made.size = guess.guesses;
    made.shift = guess.number;
    append(writer, made);
    return made.result;
}

void write_call(body_writer *writer, gcall *call) {
    call_description description(call);
    int result;
    if (const guessed_copy *guess = guess_for(writer, call))
        result = write_guessed_copy(writer, *guess);
    else if (description.loop_body)
        result = write_summarized_call(writer, call, description.loop_body, 1);
    else if (description.model)
        result = write_std_call(writer, call, *description.model);
    else if (description.kind == CALL_KNOWN)
        result = write_known_call(writer, call, description);
    else
        result = write_summarized_call(writer, call, description.callee, 0);
    tree target = gimple_call_lhs(call);
    if (!target)
        return;
    if (is_gimple_reg(target))
        assign_register(writer, target, result);
    else if (POINTER_TYPE_P(TREE_TYPE(target)))
        store_to(writer, place_of(writer, target), result, TREE_TYPE(target));
}
