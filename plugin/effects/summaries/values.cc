/* The values of operands, and the places of memory references. */
#include "gcc-compat.h"

#include "effects/accesses.h"
#include "effects/origins.h"
#include "effects/summaries/writer.h"
#include "effects/calls/std.h"

static const unsigned DEEPEST_DISGUISE = 6;

static void add_assignment(body_writer *writer, variable_record *record, gimple *statement) {
    writer->assignments.safe_push({.statement = statement, .next = record->first_assignment, .is_done = false});
    record->first_assignment = writer->assignments.length();
    record->assignment_count++;
}

void index_assignments(body_writer *writer, const vec<basic_block> &blocks) {
    for (basic_block block : blocks)
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
            tree target = gimple_get_lhs(gsi_stmt(at));
            if (!target || TREE_CODE(target) == SSA_NAME || gimple_clobber_p(gsi_stmt(at)) ||
                (!POINTER_TYPE_P(TREE_TYPE(target)) && !INTEGRAL_TYPE_P(TREE_TYPE(target))))
                continue;
            if (is_gimple_reg(target))
                add_assignment(writer, &writer->variables.get_or_insert(target), gsi_stmt(at));
            else if (tree key = place_key(target))
                add_assignment(writer, &writer->places.get_or_insert(key), gsi_stmt(at));
        }
}

/* Only a region's messages need the names of automatic variables. */
static int name_in_region(const body_writer *writer, tree variable) {
    bool is_named = DECL_P(variable) && DECL_NAME(variable) && !DECL_ARTIFICIAL(variable);
    return writer->region && is_named ? label_symbol(name_of(variable)) : 0;
}

/* A struct is passed as its address. */
int parameter_value(body_writer *writer, unsigned number, tree type, int name) {
    operation made = {};
    made.code = OP_PARAMETER;
    made.other = number;
    made.symbol = name;
    made.type = AGGREGATE_TYPE_P(type) ? int(UNTYPED) : type_number(type);
    if (made.type && may_contain_pointers(POINTER_TYPE_P(type) ? TREE_TYPE(type) : type))
        made.flags = OP_HOLDS_POINTERS;
    return compute(writer, made);
}

static int any_value(body_writer *writer, tree variable) {
    variable_record &record = writer->variables.get_or_insert(variable);
    if (!record.any_value)
        record.any_value = new_value(writer);
    return record.any_value;
}

static void declare_parameter(body_writer *writer, tree parameter, unsigned number) {
    tree type = TREE_TYPE(parameter);
    writer->variables.get_or_insert(parameter).parameter = number + 1;
    if (!POINTER_TYPE_P(type) && !(AGGREGATE_TYPE_P(type) && may_contain_pointers(type)))
        return;
    int value = parameter_value(writer, number, type, name_in_region(writer, parameter));
    if (AGGREGATE_TYPE_P(type))
        copy_pointers(writer, place_of(writer, parameter), place_at(value), type);
    else if (!is_gimple_reg(parameter))
        store_to(writer, place_of(writer, parameter), value, type);
    else if (writer->variables.get(parameter)->assignment_count)
        merge_into(writer, any_value(writer, parameter), value);
    else
        writer->variables.get(parameter)->any_value = value;
}

static void declare_input(body_writer *writer, const excerpt_input &input, unsigned number) {
    if (input.definition)
        writer->variables.remove(input.variable);
    if (is_gimple_reg(input.variable))
        return declare_parameter(writer, input.variable, number);
    int address = parameter_value(writer, number, build_pointer_type(strip_array_types(TREE_TYPE(input.variable))));
    writer->variables.get_or_insert(input.variable).any_value = address;
}

void declare_parameters(body_writer *writer, body_heading *heading) {
    writer->location = DECL_SOURCE_LOCATION(current_function_decl);
    if (writer->stretch) {
        for (const excerpt_input &input : writer->stretch->inputs)
            declare_input(writer, input, heading->parameter_count++);
        return;
    }
    for (tree parameter = DECL_ARGUMENTS(current_function_decl); parameter; parameter = DECL_CHAIN(parameter)) {
        if (points_to_const(TREE_TYPE(parameter)) && heading->parameter_count < 64)
            heading->const_parameters |= uint64_t(1) << heading->parameter_count;
        declare_parameter(writer, parameter, heading->parameter_count++);
    }
    if (!stdarg_p(TREE_TYPE(current_function_decl)))
        return;
    heading->flags |= BODY_IS_VARIADIC;
    writer->rest = parameter_value(writer, heading->parameter_count++, ptr_type_node);
}

bool is_inert(tree variable) {
    return VAR_P(variable) &&
           (DECL_VIRTUAL_P(variable) || (TREE_READONLY(variable) && !may_contain_pointers(TREE_TYPE(variable))));
}

static int global_address(body_writer *writer, tree decl) {
    if (const char *state = standard_iostream(decl))
        return state_address(writer, state);
    if (is_inert(decl))
        return 0;
    operation made = {};
    made.code = OP_ADDRESS;
    made.symbol = VAR_P(decl) ? decl_symbol(decl) : need_function(decl);
    return compute(writer, made);
}

int result_address(body_writer *writer) {
    operation made = {};
    made.code = OP_RESULT;
    return compute(writer, made);
}

static int variable_address(body_writer *writer, tree decl) {
    if (writer->stretch && writer->stretch->number_of(decl) >= 0)
        return writer->variables.get(decl)->any_value;
    if (writer->stretch && VAR_P(decl) && is_global_var(decl) && !DECL_THREAD_LOCAL_P(decl))
        return 0;
    bool is_own = writer->region && writer->region->own.contains(decl);
    if (TREE_CODE(decl) == FUNCTION_DECL || (is_global_var(decl) && !(is_own && writer->part)))
        return global_address(writer, decl);
    if (TREE_CODE(decl) == RESULT_DECL)
        return result_address(writer);
    bool is_original = is_own && !writer->part && clause_naming(writer->region->mark, decl);
    variable_record &record = writer->variables.get_or_insert(decl);
    int &address = is_original ? record.original : record.any_value;
    if (address)
        return address;
    address = new_value(writer);
    operation made = {};
    made.code = OP_LOCAL;
    made.result = address;
    made.symbol = name_in_region(writer, decl);
    made.flags = is_own && !is_original ? OP_IS_OWN : 0;
    if (is_own && !DECL_ARTIFICIAL(decl) && !writer->region->mark->locals->contains(decl))
        made.flags |= OP_IS_LASTING;
    append(writer, made);
    return made.result;
}

static memory_place somewhere(body_writer *writer, int value, const index_form &index = {}) {
    return place_at(moved_value(writer, value, OP_IS_SOMEWHERE, index));
}

static memory_place member_place(body_writer *writer, tree reference) {
    memory_place place = place_of(writer, TREE_OPERAND(reference, 0));
    tree field = accessed_field(reference);
    if (TREE_CODE(DECL_FIELD_OFFSET(field)) != INTEGER_CST)
        return somewhere(writer, address_of_place(writer, place));
    bool is_array = TREE_CODE(TREE_TYPE(field)) == ARRAY_TYPE;
    bool may_be_longer = is_array && !DECL_CHAIN(field);
    HOST_WIDE_INT size = int_size_in_bytes(TREE_TYPE(field));
    place.member_offset += place.offset + int_byte_position(field);
    place.member_size = size > 0 && !may_be_longer ? size : -1;
    place.offset = 0;
    return place;
}

static memory_place element_place(body_writer *writer, tree reference) {
    memory_place place = place_of(writer, TREE_OPERAND(reference, 0));
    tree index = TREE_OPERAND(reference, 1), size = TYPE_SIZE_UNIT(TREE_TYPE(reference));
    if (!place.value)
        return place;
    if (!size || !tree_fits_shwi_p(size))
        size = error_mark_node;
    if (size == error_mark_node || !tree_fits_shwi_p(index) || absu_hwi(tree_to_shwi(index)) >= FARTHEST_BYTE)
        return somewhere(writer, address_of_place(writer, place), index_of(writer, index, size));
    place.offset += tree_to_shwi(index) * MIN(tree_to_shwi(size), HOST_WIDE_INT(FARTHEST_BYTE));
    return place;
}

memory_place place_of(body_writer *writer, tree reference) {
    switch (TREE_CODE(reference)) {
    case VAR_DECL:
    case PARM_DECL:
    case RESULT_DECL:
    case FUNCTION_DECL:
        return place_at(variable_address(writer, reference));
    case COMPONENT_REF:
        return member_place(writer, reference);
    case ARRAY_REF:
        return element_place(writer, reference);
    case MEM_REF:
        return place_at(value_of(writer, TREE_OPERAND(reference, 0)), int_cst_value(TREE_OPERAND(reference, 1)));
    case VIEW_CONVERT_EXPR:
    case REALPART_EXPR:
    case WITH_SIZE_EXPR:
        return place_of(writer, TREE_OPERAND(reference, 0));
    default:
        if (!handled_component_p(reference))
            return {};
        return somewhere(writer, address_of_place(writer, place_of(writer, TREE_OPERAND(reference, 0))));
    }
}

/* What a region sees in place of a pointer whose elements a clause copies; or 0. */
static int copied_elements(body_writer *writer, tree pointer) {
    if (!writer->part || !writer->region->own_elements.contains(pointer))
        return 0;
    operation made = {};
    made.code = OP_NEW;
    made.symbol = label_symbol(name_of(pointer));
    made.other = DECL_UID(pointer) % UINT16_MAX;
    return compute(writer, made);
}

static int loaded_value(body_writer *writer, tree reference) {
    if (const char *stream = standard_stream(reference))
        return state_address(writer, stream);
    if (int elements = copied_elements(writer, reference))
        return elements;
    memory_place place = place_of(writer, reference);
    if (offset_in_owner(reference) >= 0) {
        int start =
            load_from(writer, place_at(address_of_place(writer, place), -offset_in_owner(reference)), ptr_type_node);
        return offset_in_owner(reference) ? moved_value(writer, start, OP_IS_SOMEWHERE) : start;
    }
    if (!place.value || !POINTER_TYPE_P(TREE_TYPE(reference)))
        return load_from(writer, place, TREE_TYPE(reference));
    return load_from(writer, place, TREE_TYPE(reference), was_stored(writer, reference) ? OP_IS_FRESH : 0,
                     place_advances(writer, reference) ? PICKS_NEXT : 0);
}

/* That in a pointer to a member function is 0, unless the class has several bases. */
static bool is_adjustment_of_this(body_writer *writer, tree offset) {
    gimple *source = lang_GNU_CXX() && is_gimple_reg(offset) ? only_assignment(writer, offset) : NULL;
    if (source && gimple_assign_cast_p(source) && is_gimple_reg(gimple_assign_rhs1(source)))
        source = only_assignment(writer, gimple_assign_rhs1(source));
    tree loaded = source && gimple_assign_load_p(source) ? gimple_assign_rhs1(source) : NULL_TREE;
    return loaded && TREE_CODE(loaded) == COMPONENT_REF && !strcmp(name_of(TREE_OPERAND(loaded, 1)), "__delta");
}

static int step_value(body_writer *writer, const origin_step &step) {
    switch (step.kind) {
    case ORIGIN_SAME:
        return value_of(writer, step.operand);
    case ORIGIN_MOVED:
        if (TREE_CODE(step.offset) == INTEGER_CST)
            return address_of_place(writer, place_at(value_of(writer, step.operand), int_cst_value(step.offset)));
        if (is_adjustment_of_this(writer, step.offset))
            return value_of(writer, step.operand);
        return somewhere(writer, value_of(writer, step.operand), index_of(writer, step.offset, size_one_node)).value;
    case ORIGIN_INSIDE:
        return somewhere(writer, value_of(writer, step.operand)).value;
    case ORIGIN_LOADED:
        return loaded_value(writer, step.operand);
    default:
        return 0;
    }
}

static bool hides_pointer(body_writer *writer, tree operand, bool if_parameter, unsigned depth) {
    if (POINTER_TYPE_P(TREE_TYPE(operand)))
        return !CONSTANT_CLASS_P(operand);
    if (depth == DEEPEST_DISGUISE || !may_hold_pointer(TREE_TYPE(operand)) || !is_gimple_reg(operand))
        return false;
    if (if_parameter && TREE_CODE(operand) == PARM_DECL)
        return true;
    gimple *definition = only_assignment(writer, operand);
    if (definition)
        for (const origin_step &step : origins_of(definition))
            if ((step.kind == ORIGIN_SAME || step.kind == ORIGIN_INSIDE) &&
                hides_pointer(writer, step.operand, if_parameter && step.kind == ORIGIN_SAME, depth + 1))
                return true;
    return false;
}

bool hides_pointer(body_writer *writer, tree integer, bool if_parameter) {
    return hides_pointer(writer, integer, if_parameter, 0);
}

int assigned_value(body_writer *writer, gimple *statement) {
    origins_of steps(statement);
    if (steps.length() == 1)
        return step_value(writer, steps[0]);
    /* In `(uintptr_t)p + n`, p is the pointer. */
    bool shows_pointer = false;
    for (const origin_step &step : steps)
        shows_pointer |= step.kind == ORIGIN_INSIDE && hides_pointer(writer, step.operand, false);
    int result = 0;
    for (const origin_step &step : steps) {
        int value = shows_pointer && !hides_pointer(writer, step.operand, false) ? 0 : step_value(writer, step);
        if (value && !result)
            result = new_value(writer);
        merge_into(writer, result, value);
    }
    return result;
}

/* Few integers are descriptors or addresses, so their assignments are followed only when one is used as such. */
static int integer_value(body_writer *writer, tree variable) {
    int result = any_value(writer, variable);
    variable_record record = *writer->variables.get(variable);
    if (record.is_expanded)
        return result;
    writer->variables.get(variable)->is_expanded = true;
    if (record.parameter)
        merge_into(writer, result, parameter_value(writer, record.parameter - 1, TREE_TYPE(variable)));
    if (TREE_CODE(variable) == SSA_NAME && only_assignment(writer, variable))
        merge_into(writer, result, assigned_value(writer, only_assignment(writer, variable)));
    for_each_assignment(writer, record, [&](const assignment &each) {
        merge_into(writer, result, assigned_value(writer, each.statement));
    });
    return result;
}

static int pointer_value(body_writer *writer, tree variable) {
    if (TREE_CODE(variable) == RESULT_DECL && DECL_BY_REFERENCE(variable))
        return result_address(writer);
    const variable_record &record = writer->variables.get_or_insert(variable);
    bool is_only = record.assignment_count <= 1 && !record.parameter;
    return record.run && (is_only || record.run == writer->run) ? record.latest_value : any_value(writer, variable);
}

int value_of(body_writer *writer, tree operand) {
    if (TREE_CODE(operand) == ADDR_EXPR)
        return address_of_place(writer, place_of(writer, TREE_OPERAND(operand, 0)));
    if (!is_gimple_reg(operand))
        return is_memory(operand) ? loaded_value(writer, operand) : 0;
    if (!POINTER_TYPE_P(TREE_TYPE(operand)))
        return INTEGRAL_TYPE_P(TREE_TYPE(operand)) ? integer_value(writer, operand) : 0;
    if (int elements = copied_elements(writer, operand))
        return elements;
    int value = pointer_value(writer, operand);
    return writer->part && register_advances(writer, operand) ? next_element(writer, value) : value;
}

void assign_register(body_writer *writer, tree target, int value) {
    if (!POINTER_TYPE_P(TREE_TYPE(target))) {
        if (!value)
            return;
        merge_into(writer, any_value(writer, target), value);
        writer->variables.get(target)->has_call_result = true;
        return;
    }
    if (writer->part && writer->region->elements.contains(writer->statement))
        value = next_element(writer, value);
    variable_record &record = writer->variables.get_or_insert(target);
    record.latest_value = value;
    record.run = writer->run;
    int name = name_in_region(writer, target);
    if (!value || (!record.any_value && record.assignment_count <= 1 && !name))
        return;
    operation move = {};
    move.code = OP_MOVE;
    move.result = any_value(writer, target);
    move.value = value;
    move.symbol = name;
    append(writer, move);
}
