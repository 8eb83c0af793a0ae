/* The addresses that operands designate or hold. */
#include "gcc-compat.h"

#include "effects/points-to/pointers.h"
#include "effects/calls/std.h"

static const unsigned MOST_POINTER_MEMBERS = 64;

/* A file descriptor is followed like a pointer to its file, and a pointer may pass through a wide integer. */
bool may_hold_address(tree type) {
    return POINTER_TYPE_P(type) || (TREE_CODE(type) == INTEGER_TYPE && TYPE_PRECISION(type) >= INT_TYPE_SIZE);
}

HOST_WIDE_INT size_of(tree type) {
    return int_size_in_bytes(type);
}

static const clause *copying_clause(function_analysis *analysis, tree variable) {
    const annotation *stream = current_stream(analysis);
    if (!stream)
        return NULL;
    for (const clause &given : stream->clauses) {
        if (!given.variable || given.kind == CLAUSE_SHARED)
            continue;
        if (given.variable == variable || variable_length_pointer(given.variable) == variable)
            return &given;
    }
    return NULL;
}

/* What a stream sees in place of the pointer `variable`, if a clause copies the elements behind it. */
static object *copied_elements(function_analysis *analysis, tree variable) {
    const clause *given = copying_clause(analysis, variable);
    if (!given || !POINTER_TYPE_P(TREE_TYPE(variable)) || (!given->elements.count && given->variable == variable))
        return NULL;
    return copy_object(current_stream(analysis), given->variable, true);
}

static object *object_named(function_analysis *analysis, tree variable) {
    if (const char *stream = standard_iostream(variable))
        return library_object(stream);
    if (copying_clause(analysis, variable) && !copied_elements(analysis, variable))
        return copy_object(current_stream(analysis), variable, false);
    return variable_object(variable);
}

/* Outside its own stream, an element is just some part of its array. */
static address as_seen_in(const annotation *stream, address value) {
    while (value.base->kind == OBJECT_ELEMENT && value.base->stream != stream)
        value = value.base->key ? address{value.base->parent, UNKNOWN_OFFSET, value.base->within, false}
                                : address{value.base->parent, value.offset, value.bounds, false};
    return value;
}

address for_previous_item(function_analysis *analysis, address value) {
    object *base = value.base;
    const annotation *stream = current_stream(analysis);
    if (base->kind == OBJECT_ELEMENT)
        value.base = element_object(base->parent, stream, base->key, MAX(base->offset - 1, -2), base->within);
    else if (stream_creating(analysis, root_of(base)) == stream || root_of(base)->kind == OBJECT_COPY)
        value.base = element_object(base, stream, 0, -1, ALL_BYTES);
    return value;
}

static address cursor_position(function_analysis *analysis, tree variable, address value, bool is_previous) {
    value = as_seen_in(NULL, value);
    /* The nodes of a list are all the same to us, whichever one the path leads to. */
    while (value.base->kind == OBJECT_POINTEE && value.base->parent->kind == OBJECT_ELEMENT)
        value = as_seen_in(NULL, start_of(value.base->parent));
    return start_of(
        element_object(value.base, current_stream(analysis), DECL_UID(variable) * 2 + 1, -is_previous, value.bounds));
}

static bool is_assigned_in(function_analysis *analysis, const annotation *stream, tree variable) {
    for (gimple *assignment : assignments_of(&analysis->flow, variable))
        if (stream_of(&analysis->flow, assignment) == stream)
            return true;
    return false;
}

static void note_variable(function_analysis *analysis, tree variable, const vec<address> &values) {
    if (!analysis->recorded || !DECL_P(variable) || (DECL_ARTIFICIAL(variable) && DECL_IGNORED_P(variable)))
        return;
    for (const address &value : values) {
        bool existed;
        tree &known = analysis->variables.get_or_insert(as_seen_in(NULL, value).base, &existed);
        const annotation *stream = current_stream(analysis);
        /* A name that a clause could use is the most helpful. */
        if (!existed || (stream && !stream->locals->contains(variable) && !is_assigned_in(analysis, stream, variable)))
            known = variable;
    }
}

static void value_of_register(function_analysis *analysis, tree variable, vec<address> *result) {
    if (object *elements = copied_elements(analysis, variable)) {
        add_address(result, start_of(elements));
        return;
    }
    const annotation *stream = current_stream(analysis);
    auto_vec<definition, 4> found;
    reaching_definitions(&analysis->flow, variable, analysis->statement, &found);
    HOST_WIDE_INT stride;
    bool walks = stream && POINTER_TYPE_P(TREE_TYPE(variable)) && is_cursor(analysis, variable, &stride);
    bool is_previous = true;
    for (const definition &source : found)
        is_previous &= source.carried || stream_of(&analysis->flow, source.statement) != stream;

    addresses values;
    for (const definition &source : found) {
        addresses given;
        if (!source.statement && is_passed_in(variable))
            load_pointer(analysis, start_of(variable_object(variable)), TREE_TYPE(variable), false, &given);
        else if (vec<address> *known = source.statement ? analysis->values.get(source.statement) : NULL)
            add_addresses(&given, *known);
        for (const address &value : given) {
            address seen = as_seen_in(stream, value);
            if (walks)
                seen = cursor_position(analysis, variable, value, is_previous);
            else if (source.carried)
                seen = for_previous_item(analysis, seen);
            else if (source.is_first_only)
                seen = cursor_position(analysis, variable, value, false);
            add_address(&values, seen);
        }
    }
    note_variable(analysis, variable, values);
    add_addresses(result, values);
}

static void value_in_memory(function_analysis *analysis, tree reference, vec<address> *result) {
    if (object *elements = DECL_P(reference) ? copied_elements(analysis, reference) : NULL) {
        add_address(result, start_of(elements));
        return;
    }
    addresses places, values;
    place_of(analysis, reference, &places);
    bool is_fresh = was_just_stored(analysis, reference);
    HOST_WIDE_INT in_owner = offset_in_owner(reference);
    for (const address &place : places) {
        if (in_owner < 0) {
            load_pointer(analysis, place, TREE_TYPE(reference), is_fresh, &values);
            continue;
        }
        address start = storage_of(advanced(place, -in_owner));
        add_address(&values, in_owner ? somewhere_in(start) : start);
    }
    if (tree base = get_base_address(reference))
        note_variable(analysis, base, values);
    for (const address &value : values)
        add_address(result, as_seen_in(current_stream(analysis), value));
}

void value_of(function_analysis *analysis, tree operand, vec<address> *result) {
    if (TREE_CODE(operand) == ADDR_EXPR)
        place_of(analysis, TREE_OPERAND(operand, 0), result);
    else if (CONSTANT_CLASS_P(operand) || is_virtual_table_pointer(operand) || !may_hold_address(TREE_TYPE(operand)))
        return;
    else if (is_gimple_reg(operand))
        value_of_register(analysis, operand, result);
    else if (POINTER_TYPE_P(TREE_TYPE(operand)) || TYPE_PRECISION(TREE_TYPE(operand)) == INT_TYPE_SIZE)
        value_in_memory(analysis, operand, result);
}

/* Puts `bytes` from the start of an item's element into the element in which they lie. */
static address in_element(object *array, byte_range within, const annotation *stream, const subscript &index,
                          HOST_WIDE_INT bytes) {
    HOST_WIDE_INT size = absu_hwi(index.stride), shift = index.shift;
    if (size) {
        HOST_WIDE_INT elements = floor_quotient(bytes, size);
        bytes -= elements * size;
        shift += index.stride > 0 ? elements : -elements;
    }
    address result = start_of(element_object(array, stream, index.key, shift, within));
    return index.has_rest ? somewhere_in(result) : advanced(result, bytes);
}

void offset_by(function_analysis *analysis, const address &from, tree index, tree scale, vec<address> *result) {
    subscript step = subscript_of(analysis, index, scale);
    const annotation *stream = current_stream(analysis);
    address moved = somewhere_in(from);
    bool is_plain = !step.repeats && (from.offset != UNKNOWN_OFFSET || from.is_indexed);
    if (!step.key && !step.has_rest && !step.repeats) {
        moved = advanced(from, step.constant);
    } else if (!stream && !analysis->counter) {
        moved.is_indexed = is_plain && !step.is_inner;
    } else if (step.key && !step.repeats && from.base->kind != OBJECT_ELEMENT) {
        step.has_rest |= from.offset == UNKNOWN_OFFSET;
        HOST_WIDE_INT start = from.offset == UNKNOWN_OFFSET ? 0 : from.offset - MAX(from.bounds.low, 0);
        moved = in_element(from.base, from.bounds, stream, step, start + step.constant);
    }
    add_address(result, moved);
}

static address narrowed(address whole, HOST_WIDE_INT offset, tree type, bool may_be_longer) {
    if (whole.offset == UNKNOWN_OFFSET)
        return whole;
    address member = advanced(whole, offset);
    HOST_WIDE_INT size = size_of(type);
    if (member.offset != UNKNOWN_OFFSET)
        member.bounds = {member.offset, size > 0 && !may_be_longer ? member.offset + size : UNBOUNDED};
    return member;
}

static void place_of_member(function_analysis *analysis, tree reference, vec<address> *result) {
    tree field = accessed_field(reference);
    bool is_flexible = TREE_CODE(TREE_TYPE(field)) == ARRAY_TYPE && !DECL_CHAIN(field);
    addresses wholes;
    place_of(analysis, TREE_OPERAND(reference, 0), &wholes);
    for (const address &whole : wholes)
        add_address(result, TREE_CODE(DECL_FIELD_OFFSET(field)) == INTEGER_CST
                                ? narrowed(whole, int_byte_position(field), TREE_TYPE(field), is_flexible)
                                : somewhere_in(whole));
}

void place_of(function_analysis *analysis, tree reference, vec<address> *result) {
    addresses bases;
    switch (TREE_CODE(reference)) {
    case VAR_DECL:
    case PARM_DECL:
    case RESULT_DECL:
    case FUNCTION_DECL:
        add_address(result, start_of(object_named(analysis, reference)));
        return;
    case COMPONENT_REF:
        return place_of_member(analysis, reference, result);
    case MEM_REF:
        value_of(analysis, TREE_OPERAND(reference, 0), &bases);
        for (const address &base : bases)
            add_address(result, advanced(base, int_cst_value(TREE_OPERAND(reference, 1))));
        return;
    case ARRAY_REF: {
        tree size = TYPE_SIZE_UNIT(TREE_TYPE(reference));
        place_of(analysis, TREE_OPERAND(reference, 0), &bases);
        for (const address &base : bases)
            offset_by(analysis, base, TREE_OPERAND(reference, 1),
                      size && CONSTANT_CLASS_P(size) ? size : error_mark_node, result);
        return;
    }
    case VIEW_CONVERT_EXPR:
    case REALPART_EXPR:
    case WITH_SIZE_EXPR:
        return place_of(analysis, TREE_OPERAND(reference, 0), result);
    default:
        if (handled_component_p(reference))
            place_of(analysis, TREE_OPERAND(reference, 0), &bases);
        for (const address &base : bases)
            add_address(result, somewhere_in(base));
    }
}

/* Some members lack a const that they deserve.  zlib and libbz2 only read through next_in, and a library hands the
   program's own data back to its callbacks untouched. */
static bool is_named_as_input(tree field) {
    for (const char *name : {"next_in", "opaque", "client_data", "user_data", "userdata"})
        if (!strcmp(name_of(field), name))
            return true;
    return false;
}

static pointer_member member_at(HOST_WIDE_INT offset, byte_range bytes, tree type) {
    return {.offset = offset,
            .bytes = bytes,
            .type = type,
            .is_only_read = bool(TYPE_READONLY(strip_array_types(TREE_TYPE(type))))};
}

pointer_member any_pointer_member(tree type) {
    return member_at(UNKNOWN_OFFSET, {0, UNBOUNDED / 2}, type);
}

static void collect_members(tree type, HOST_WIDE_INT offset, vec<pointer_member> *result) {
    HOST_WIDE_INT size = size_of(type);
    if (POINTER_TYPE_P(type)) {
        result->safe_push(member_at(offset, {offset, offset + size}, type));
    } else if (RECORD_OR_UNION_TYPE_P(type)) {
        for (tree field : fields_of(type)) {
            if (TREE_CODE(DECL_FIELD_OFFSET(field)) != INTEGER_CST || DECL_VIRTUAL_P(field))
                continue;
            collect_members(TREE_TYPE(field), offset + int_byte_position(field), result);
            if (POINTER_TYPE_P(TREE_TYPE(field)))
                result->last().is_only_read |= is_named_as_input(field);
        }
    } else if (TREE_CODE(type) == ARRAY_TYPE) {
        auto_vec<pointer_member> inner;
        collect_members(TREE_TYPE(type), 0, &inner);
        if (!inner.is_empty())
            result->safe_push(
                member_at(UNKNOWN_OFFSET, {offset, size > 0 ? offset + size : UNBOUNDED / 2}, inner[0].type));
    }
}

void collect_pointer_members(tree type, vec<pointer_member> *result) {
    collect_members(type, 0, result);
    if (result->length() <= MOST_POINTER_MEMBERS)
        return;
    result->truncate(0);
    result->safe_push(any_pointer_member(ptr_type_node));
}

address member_address(const address &whole, const pointer_member &member) {
    if (whole.offset == UNKNOWN_OFFSET)
        return whole;
    if (member.offset != UNKNOWN_OFFSET)
        return advanced(whole, member.offset);
    return {whole.base, UNKNOWN_OFFSET, {whole.offset + member.bytes.low, whole.offset + member.bytes.high}, false};
}
