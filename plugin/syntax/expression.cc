#include "gcc-compat.h"

#include "syntax/expression.h"
#include "cxx/front-end.h"

static const unsigned DEEPEST_NESTING = 32, MOST_TOKENS = 512;

static tree parse_sum(token_reader *reader, unsigned depth);

tree parse_name(token_reader *reader) {
    token name = peek(reader);
    if (!expect(reader, CPP_NAME, "a name") || !reader->lookup)
        return error_mark_node;
    tree decl = reader->lookup(name.value, reader->scope);
    if (!decl || !DECL_P(decl) || !TREE_TYPE(decl) || TREE_TYPE(decl) == error_mark_node) {
        if (reader->known_names && first_failure(reader))
            error_at(name.location, "%qE is not declared here; an attribute names %s", name.value, reader->known_names);
        if (first_failure(reader))
            error_at(name.location, "%qE is not declared here; a clause names what is declared before the loop",
                     name.value);
        return error_mark_node;
    }
    if (lang_GNU_CXX() && VAR_P(decl) && call_operator_of(TREE_TYPE(decl)))
        return call_operator_of(TREE_TYPE(decl));
    TREE_USED(decl) = true;
    if (VAR_P(decl) || TREE_CODE(decl) == PARM_DECL)
        DECL_READ_P(decl) = true;
    return decl;
}

static tree select_member(tree object, tree name) {
    if (!RECORD_OR_UNION_TYPE_P(TREE_TYPE(object)))
        return NULL_TREE;
    for (tree field : fields_of(TREE_TYPE(object))) {
        if ((DECL_NAME(field) && DECL_NAME(field) != name))
            continue;
        tree member = build3(COMPONENT_REF, TREE_TYPE(field), object, field, NULL_TREE);
        if (!DECL_NAME(field))
            member = select_member(member, name);
        if (member)
            return member;
    }
    return NULL_TREE;
}

static tree referent(tree object) {
    bool is_reference = object != error_mark_node && TREE_CODE(TREE_TYPE(object)) == REFERENCE_TYPE;
    return is_reference ? build1(INDIRECT_REF, TREE_TYPE(TREE_TYPE(object)), object) : object;
}

tree parse_members(token_reader *reader, tree object) {
    object = referent(object);
    while (peek(reader).type == CPP_DOT || peek(reader).type == CPP_DEREF) {
        bool arrow = take(reader).type == CPP_DEREF;
        token name = peek(reader);
        if (!expect(reader, CPP_NAME, "a member name"))
            return error_mark_node;
        if (object == error_mark_node)
            continue;
        tree type = TREE_TYPE(object), member = NULL_TREE;
        if (arrow == POINTER_TYPE_P(type) && TREE_CODE(object) != TYPE_DECL)
            member = select_member(arrow ? build1(INDIRECT_REF, TREE_TYPE(type), object) : object, name.value);
        if (!member && first_failure(reader))
            error_at(name.location, "%<%s%E%> is not a member of this %qT", arrow ? "->" : ".", name.value, type);
        object = member ? referent(member) : error_mark_node;
    }
    return object;
}

/* Of a one-word type, or of a name with its members, perhaps behind a star. */
static tree parse_size(token_reader *reader) {
    bool has_parentheses = accept(reader, CPP_OPEN_PAREN), is_target = accept(reader, CPP_MULT);
    token name = peek(reader);
    tree object = accept_word(reader, "long")       ? TYPE_NAME(long_integer_type_node)
                  : accept_word(reader, "unsigned") ? TYPE_NAME(unsigned_type_node)
                                                    : parse_members(reader, parse_name(reader));
    if ((has_parentheses && !expect(reader, CPP_CLOSE_PAREN, "')'")) || object == error_mark_node)
        return error_mark_node;
    tree type = is_target ? TREE_TYPE(TREE_TYPE(object)) : TREE_TYPE(object);
    if (type && int_size_in_bytes(type) >= 0)
        return build_int_cst(long_integer_type_node, int_size_in_bytes(type));
    if (first_failure(reader))
        error_at(name.location, "this size is not a constant; compute it in a variable first");
    return error_mark_node;
}

static tree parse_operand(token_reader *reader, unsigned depth) {
    token first = peek(reader);
    if (depth > DEEPEST_NESTING) {
        if (first_failure(reader))
            error_at(first.location, "a clause expression may nest %u deep; compute it in a variable first",
                     DEEPEST_NESTING);
        return error_mark_node;
    }
    tree value;
    if (accept(reader, CPP_OPEN_PAREN)) {
        value = parse_sum(reader, depth + 1);
        return expect(reader, CPP_CLOSE_PAREN, "')'") ? value : error_mark_node;
    }
    if (accept_word(reader, "sizeof"))
        return parse_size(reader);
    if (accept(reader, CPP_MINUS)) {
        value = parse_operand(reader, depth + 1);
        return value == error_mark_node ? value : fold_build1(NEGATE_EXPR, long_integer_type_node, value);
    }
    if (first.type != CPP_NUMBER && first.type != CPP_NAME) {
        report_expected(reader, "a name or an integer");
        return error_mark_node;
    }
    value = accept(reader, CPP_NUMBER) ? first.value : parse_members(reader, parse_name(reader));
    if (value == error_mark_node)
        return value;
    if (TREE_CODE(value) == CONST_DECL)
        value = DECL_INITIAL(value);
    if (lang_GNU_CXX() && VAR_P(value) && TREE_CODE(folded_expression(value)) == INTEGER_CST)
        value = folded_expression(value);
    if (TREE_CODE(value) != TYPE_DECL && INTEGRAL_TYPE_P(TREE_TYPE(value)))
        return fold_convert(long_integer_type_node, value);
    if (first_failure(reader))
        error_at(first.location, "%qE is not an integer, which this clause needs",
                 TREE_CODE(value) == TYPE_DECL ? DECL_NAME(value) : value);
    return error_mark_node;
}

static tree combine(token_reader *reader, const token &sign, tree left, tree right) {
    if (left == error_mark_node || right == error_mark_node)
        return error_mark_node;
    tree_code code = sign.type == CPP_PLUS    ? PLUS_EXPR
                     : sign.type == CPP_MINUS ? MINUS_EXPR
                     : sign.type == CPP_MULT  ? MULT_EXPR
                     : sign.type == CPP_DIV   ? TRUNC_DIV_EXPR
                                              : TRUNC_MOD_EXPR;
    bool by_zero = (code == TRUNC_DIV_EXPR || code == TRUNC_MOD_EXPR) && integer_zerop(right);
    tree result = fold_build2(code, long_integer_type_node, left, right);
    if (!by_zero && !TREE_OVERFLOW_P(result))
        return result;
    if (first_failure(reader))
        error_at(sign.location, "%s in a clause", by_zero ? "division by zero" : "overflow");
    return error_mark_node;
}

static tree parse_product(token_reader *reader, unsigned depth) {
    tree value = parse_operand(reader, depth);
    while (peek(reader).type == CPP_MULT || peek(reader).type == CPP_DIV || peek(reader).type == CPP_MOD) {
        token sign = take(reader);
        value = combine(reader, sign, value, parse_operand(reader, depth));
    }
    return value;
}

static tree parse_sum(token_reader *reader, unsigned depth) {
    tree value = parse_product(reader, depth);
    while (peek(reader).type == CPP_PLUS || peek(reader).type == CPP_MINUS) {
        token sign = take(reader);
        value = combine(reader, sign, value, parse_product(reader, depth));
    }
    return value;
}

tree parse_integer_expression(token_reader *reader) {
    token first = peek(reader);
    unsigned start = reader->position;
    tree value = parse_sum(reader, 0);
    if (reader->position - start <= MOST_TOKENS)
        return value;
    if (first_failure(reader))
        error_at(first.location, "a clause expression may have %u tokens; compute it in a variable first", MOST_TOKENS);
    return error_mark_node;
}
