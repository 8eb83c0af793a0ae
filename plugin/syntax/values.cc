#include "gcc-compat.h"

#include "syntax/expression.h"
#include "syntax/values.h"
#include "cxx/front-end.h"

static const unsigned DEEPEST_CALL = 32;

static tree parse_value(token_reader *reader, unsigned depth);

bool can_pass_as(tree given, tree wanted) {
    auto is_number = [](tree type) { return INTEGRAL_TYPE_P(type) || SCALAR_FLOAT_TYPE_P(type); };
    return TYPE_MAIN_VARIANT(given) == TYPE_MAIN_VARIANT(wanted) || (is_number(given) && is_number(wanted)) ||
           (POINTER_TYPE_P(given) && POINTER_TYPE_P(wanted));
}

static tree converted(token_reader *reader, location_t location, tree value, tree type) {
    if (value == error_mark_node)
        return value;
    if (can_pass_as(TREE_TYPE(value), type) || (POINTER_TYPE_P(type) && integer_zerop(value)))
        return AGGREGATE_TYPE_P(type) ? value : fold_convert(type, value);
    if (first_failure(reader))
        error_at(location, "this has the type %qT, and %qT is needed", TREE_TYPE(value), type);
    return error_mark_node;
}

static tree address_of_object(tree object) {
    tree base = get_base_address(object);
    if (DECL_P(base))
        TREE_ADDRESSABLE(base) = true;
    tree type = TREE_TYPE(object);
    return fold_convert(build_pointer_type(TREE_CODE(type) == ARRAY_TYPE ? TREE_TYPE(type) : type),
                        build_fold_addr_expr(object));
}

static tree parse_call(token_reader *reader, tree function, unsigned depth) {
    location_t location = take(reader).location;
    auto_vec<tree> arguments;
    tree types = TYPE_ARG_TYPES(TREE_TYPE(function));
    while (!reader->failed && !accept(reader, CPP_CLOSE_PAREN)) {
        if (!arguments.is_empty())
            expect(reader, CPP_COMMA, "',' or ')'");
        location_t place = peek(reader).location;
        tree argument = parse_value(reader, depth + 1);
        if (types == void_list_node && first_failure(reader))
            error_at(place, "too many arguments to %qD", function);
        if (reader->failed)
            break;
        arguments.safe_push(
            converted(reader, place, argument,
                      types ? TREE_VALUE(types) : lang_hooks.types.type_promotes_to(TREE_TYPE(argument))));
        types = types ? TREE_CHAIN(types) : NULL_TREE;
    }
    if (types && types != void_list_node && first_failure(reader))
        error_at(location, "too few arguments to %qD", function);
    if (reader->failed)
        return error_mark_node;
    TREE_ADDRESSABLE(function) = true;
    if (lang_GNU_CXX())
        demand_definition(function);
    return build_call_expr_loc_array(location, function, arguments.length(), arguments.address());
}

/* As NULL expands. */
static bool accept_null(token_reader *reader) {
    if (accept_word(reader, "__null") || (lang_GNU_CXX() && accept_word(reader, "nullptr")))
        return true;
    const cpp_ttype SPELLING[] = {CPP_OPEN_PAREN,  CPP_OPEN_PAREN, CPP_NAME,       CPP_MULT,
                                  CPP_CLOSE_PAREN, CPP_NUMBER,     CPP_CLOSE_PAREN};
    for (unsigned i = 0; i < ARRAY_SIZE(SPELLING); i++)
        if (peek(reader, i).type != SPELLING[i])
            return false;
    reader->position += ARRAY_SIZE(SPELLING);
    return true;
}

static tree parse_value(token_reader *reader, unsigned depth) {
    token first = peek(reader);
    if (depth == DEEPEST_CALL && first_failure(reader))
        error_at(first.location, "a clause may have calls %u deep", DEEPEST_CALL);
    if (reader->failed)
        return error_mark_node;
    if (accept_null(reader))
        return null_pointer_node;
    if (accept(reader, CPP_STRING))
        return build_string_literal(TREE_STRING_LENGTH(first.value), TREE_STRING_POINTER(first.value));
    if (first.type == CPP_NUMBER && TREE_CODE(first.value) == REAL_CST)
        return take(reader).value;
    unsigned start = reader->position;
    bool takes_address = accept(reader, CPP_AND);
    tree decl =
        peek(reader).type == CPP_NAME && reader->lookup ? reader->lookup(peek(reader).value, reader->scope) : NULL_TREE;
    if (takes_address || (decl && DECL_P(decl) && TREE_CODE(decl) != TYPE_DECL && TREE_CODE(decl) != CONST_DECL)) {
        tree value = parse_members(reader, parse_name(reader));
        if (value == error_mark_node)
            return value;
        if (TREE_CODE(value) == FUNCTION_DECL && peek(reader).type == CPP_OPEN_PAREN)
            return parse_call(reader, value, depth);
        if (takes_address || TREE_CODE(value) == FUNCTION_DECL || TREE_CODE(TREE_TYPE(value)) == ARRAY_TYPE)
            return address_of_object(value);
        if (!INTEGRAL_TYPE_P(TREE_TYPE(value)))
            return value;
    }
    reader->position = start;
    return parse_integer_expression(reader);
}

tree parse_value_for(token_reader *reader, tree target) {
    location_t location = peek(reader).location;
    tree value = parse_value(reader, 0);
    return target == error_mark_node ? target
                                     : converted(reader, location, value, TYPE_MAIN_VARIANT(TREE_TYPE(target)));
}
