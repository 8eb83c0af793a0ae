/* The grammar of clauses, and the checks that need nothing but types. */
#include "gcc-compat.h"

#include "cxx/numbers.h"
#include "roots.h"
#include "syntax/clauses.h"
#include "syntax/expression.h"
#include "syntax/members.h"
#include "syntax/values.h"
#include "cxx/classes.h"

static bool belongs_to(clause_kind kind, annotation_kind owner) {
    if (kind == CLAUSE_PRIVATE || kind == CLAUSE_SHARED || kind == CLAUSE_REDUCE || kind == CLAUSE_COLLAPSE)
        return true;
    return (kind >= CLAUSE_COLLAPSE) == (owner == ANNOTATION_LOOP);
}

void add_clause_names(annotation_kind kind, auto_vec<const char *> *names) {
    for (int i = 0; i <= CLAUSE_DISTRIBUTE; i++)
        if (belongs_to(clause_kind(i), kind))
            names->safe_push(clause_name(clause_kind(i)));
}

static tree parse_function(token_reader *reader) {
    location_t location = peek(reader).location;
    tree decl = parse_name(reader);
    if (decl != error_mark_node && TREE_CODE(decl) != FUNCTION_DECL && first_failure(reader))
        error_at(location, "%qD is not a function", decl);
    return keep(decl);
}

static void parse_operation(token_reader *reader, clause *result) {
    static const struct {
        cpp_ttype sign;
        tree_code operation;
    } signs[] = {{.sign = CPP_PLUS, .operation = PLUS_EXPR},       {.sign = CPP_MULT, .operation = MULT_EXPR},
                 {.sign = CPP_AND, .operation = BIT_AND_EXPR},     {.sign = CPP_OR, .operation = BIT_IOR_EXPR},
                 {.sign = CPP_XOR, .operation = BIT_XOR_EXPR},     {.sign = CPP_AND_AND, .operation = TRUTH_ANDIF_EXPR},
                 {.sign = CPP_OR_OR, .operation = TRUTH_ORIF_EXPR}};
    for (const auto &entry : signs)
        if (accept(reader, entry.sign)) {
            result->operation = entry.operation;
            return;
        }
    if (accept_word(reader, "min")) {
        result->operation = MIN_EXPR;
    } else if (accept_word(reader, "max")) {
        result->operation = MAX_EXPR;
    } else if (peek(reader).type == CPP_NAME && peek(reader, 1).type == CPP_COLON) {
        result->operation = CALL_EXPR;
        result->merge = parse_function(reader);
    } else {
        report_expected(reader, "one of + * min max & | ^ && || or a function, then ':',");
    }
}

static tree parse_count(token_reader *reader) {
    location_t location = peek(reader).location;
    tree count = keep(parse_integer_expression(reader));
    if (TREE_CODE(count) == INTEGER_CST && tree_int_cst_sgn(count) < 0 && first_failure(reader))
        error_at(location, "a count in a clause cannot be negative, and this one is %E", count);
    return count;
}

static void parse_shape(token_reader *reader, clause *result) {
    if (result->kind == CLAUSE_SCRATCH || result->kind == CLAUSE_SHARED)
        return;
    if (result->kind != CLAUSE_EXTENT) {
        if (!accept(reader, CPP_OPEN_SQUARE))
            return;
        result->elements.count = parse_count(reader);
        expect(reader, CPP_CLOSE_SQUARE, "']'");
        return;
    }
    expect(reader, CPP_OPEN_SQUARE, "'[' and a length");
    result->elements.count = keep(parse_integer_expression(reader));
    if (accept(reader, CPP_COLON)) {
        result->elements.first = result->elements.count;
        result->elements.count = parse_count(reader);
    }
    expect(reader, CPP_CLOSE_SQUARE, "']'");
    if (!accept(reader, CPP_OPEN_SQUARE))
        return;
    result->elements.columns = parse_count(reader);
    expect(reader, CPP_CLOSE_SQUARE, "']'");
    while (accept(reader, CPP_OPEN_SQUARE)) {
        result->elements.deeper =
            keep(chainon(result->elements.deeper, build_tree_list(NULL_TREE, parse_count(reader))));
        expect(reader, CPP_CLOSE_SQUARE, "']'");
    }
}

/* `function` must accept `count` pointers to `type`. */
static bool check_callback(const clause *given, tree function, unsigned count, tree type) {
    if (!function || !prototype_p(TREE_TYPE(function)))
        return true;
    if (lang_GNU_CXX())
        demand_definition(function);
    unsigned matching = 0;
    tree parameters = TYPE_ARG_TYPES(TREE_TYPE(function));
    for (; parameters && POINTER_TYPE_P(TREE_VALUE(parameters)); parameters = TREE_CHAIN(parameters)) {
        tree target = TREE_TYPE(TREE_VALUE(parameters));
        if (!VOID_TYPE_P(target) && !lang_hooks.types_compatible_p(TYPE_MAIN_VARIANT(strip_array_types(target)),
                                                                   TYPE_MAIN_VARIANT(strip_array_types(type))))
            break;
        matching++;
    }
    if (matching == count && parameters && VOID_TYPE_P(TREE_VALUE(parameters)))
        return true;
    error_at(given->location, "%qD must take %s to %qT, the type of %qD", function,
             count == 1 ? "one pointer" : "two pointers", type, given->variable);
    return false;
}

static bool check_release(const clause *given, tree type) {
    tree parameters = given->fini ? TYPE_ARG_TYPES(TREE_TYPE(given->fini)) : NULL_TREE;
    if (!parameters || (TREE_CHAIN(parameters) == void_list_node && can_pass_as(type, TREE_VALUE(parameters))))
        return true;
    error_at(given->location, "%qD must take one %qT, the type of %qE", given->fini, type, given->member);
    return false;
}

static bool check_operation(const clause *given, tree element) {
    if (given->merge)
        return check_callback(given, given->merge, 2, element);
    tree_code code = given->operation;
    tree scalar = strip_array_types(element);
    bool bitwise = code == BIT_AND_EXPR || code == BIT_IOR_EXPR || code == BIT_XOR_EXPR;
    if (INTEGRAL_TYPE_P(scalar) || (SCALAR_FLOAT_TYPE_P(scalar) && !bitwise))
        return true;
    if (TREE_CODE(scalar_type_of(scalar)) == COMPLEX_TYPE && (code == PLUS_EXPR || code == MULT_EXPR))
        return true;
    if (POINTER_TYPE_P(scalar) && !given->elements.count)
        error_at(given->location, "%qD is a pointer; give the number of elements to reduce, as in %<%D[n]%>",
                 given->variable, given->variable);
    else
        error_at(given->location, "this operator cannot reduce %qD of type %qT; name a function that merges two copies",
                 given->variable, scalar);
    return false;
}

/* A copy of such an object starts as its default constructor leaves it. */
static bool check_class(const clause *given, const annotation *mark, tree type) {
    const char *name = clause_name(given->kind);
    auto_vec<tree> unused;
    prepare_special_members(type, DEFAULT_CONSTRUCTOR, &unused);
    if (mark->kind == ANNOTATION_LOOP || given->elements.count || given->initial || given->member != given->variable ||
        TREE_CODE(type) == ARRAY_TYPE)
        error_at(given->location, "%qs cannot make copies of %qE here, since %qT has a constructor or a destructor; %s",
                 name, given->member, type,
                 mark->kind == ANNOTATION_LOOP ? "declare it in the body, or make the loop a stream"
                                               : "name a local variable of that class, with no length and no value");
    else if (!special_member_of(type, DEFAULT_CONSTRUCTOR) || !special_member_of(type, DESTRUCTOR))
        error_at(given->location, "%qs needs a constructor of %qT that takes no arguments; add one", name, type);
    else
        return true;
    return false;
}

static bool check_variable(const clause *given, const annotation *mark) {
    tree variable = given->variable, type = TREE_TYPE(given->member);
    const char *name = clause_name(given->kind);
    if (is_about_function(*given))
        return true;
    if (given->kind == CLAUSE_SHARED && mark->kind == ANNOTATION_LOOP) {
        error_at(given->location, "on a marked loop %<shared%> names only functions; drop %qD from it", variable);
        return false;
    }
    if (!VAR_P(variable) && TREE_CODE(variable) != PARM_DECL) {
        error_at(given->location, "%qD in %qs is not a variable", variable, name);
        return false;
    }
    const clause *earlier = given->kind == CLAUSE_EXTENT ? NULL : clause_naming(mark, variable);
    if (earlier && earlier->member != variable && given->member != variable &&
        !is_same_member(earlier->member, given->member))
        earlier = NULL;
    if (earlier) {
        error_at(given->location, "%qD is already named by %qs; keep one clause", variable, clause_name(earlier->kind));
        return false;
    }
    if (given->kind == CLAUSE_EXTENT && !strcmp(class_name(type), "vector") && is_from_std(type)) {
        error_at(given->location, "%qE is a %<vector%>, which needs no %<extent%>; drop the clause", given->member);
        return false;
    }
    if (given->elements.count && !POINTER_TYPE_P(type) && TREE_CODE(type) != ARRAY_TYPE) {
        error_at(given->location, "%qE is neither a pointer nor an array; drop the brackets", given->member);
        return false;
    }
    if (given->kind == CLAUSE_SHARED || given->kind == CLAUSE_EXTENT)
        return true;
    tree element = given->elements.count ? TREE_TYPE(type) : type;
    if (!COMPLETE_TYPE_P(element) && !(VOID_TYPE_P(element) && given->kind == CLAUSE_PRIVATE)) {
        error_at(given->location, "%qs needs the size of %qD, but %qT is incomplete", name, variable, element);
        return false;
    }
    if (has_lifetime(element) && !check_class(given, mark, element))
        return false;
    if (given->kind == CLAUSE_REDUCE)
        return check_operation(given, element);
    if (given->initial)
        return check_release(given, type);
    return check_callback(given, given->init, 1, type) && check_callback(given, given->fini, 1, type);
}

static tree parse_static_name(token_reader *reader, tree function) {
    bool has_colons = peek(reader).type == CPP_COLON && peek(reader, 1).type == CPP_COLON;
    if (has_colons)
        take(reader);
    if (!accept(reader, has_colons ? CPP_COLON : CPP_SCOPE))
        return NULL_TREE;
    token name = peek(reader);
    if (function != error_mark_node && TREE_CODE(function) != FUNCTION_DECL && first_failure(reader))
        error_at(name.location, "%qD is not a function, so it has no static variable", function);
    return expect(reader, CPP_NAME, "the name of a static variable") ? name.value : NULL_TREE;
}

void find_static_variables(annotation *mark) {
    for (clause next : mark->statics) {
        tree function = next.variable;
        varpool_node *node;
        next.variable = NULL_TREE;
        FOR_EACH_VARIABLE (node)
            if (DECL_CONTEXT(node->decl) == function && DECL_NAME(node->decl) == next.static_name)
                next.member = next.variable = keep(node->decl);
        if (!next.variable) {
            error_at(next.location, "this file has no %qD that uses a static variable %qE", function, next.static_name);
        } else if (check_variable(&next, mark)) {
            TREE_ADDRESSABLE(next.variable) = true;
            mark->clauses.safe_push(next);
        }
    }
    mark->statics.release();
}

static void parse_variables(token_reader *reader, annotation *mark, clause pattern) {
    if (pattern.kind == CLAUSE_REDUCE) {
        parse_operation(reader, &pattern);
        expect(reader, CPP_COLON, "':'");
    }
    auto_vec<clause> listed;
    do {
        clause next = pattern;
        next.location = peek(reader).location;
        next.variable = keep(parse_name(reader));
        next.static_name = parse_static_name(reader, next.variable);
        next.member = keep(parse_members(reader, next.variable));
        if (!next.static_name)
            parse_shape(reader, &next);
        if (pattern.kind == CLAUSE_SCRATCH && accept(reader, CPP_EQ))
            next.initial = keep(parse_value_for(reader, next.member));
        listed.safe_push(next);
    } while (accept(reader, CPP_COMMA));
    if (pattern.kind == CLAUSE_SCRATCH && accept(reader, CPP_COLON)) {
        (listed.last().initial ? pattern.fini : pattern.init) = parse_function(reader);
        if (!listed.last().initial && accept(reader, CPP_COMMA))
            pattern.fini = parse_function(reader);
    }
    for (clause &next : listed) {
        if (reader->failed || !reader->lookup)
            return;
        next.init = pattern.init;
        next.fini = pattern.fini;
        if (!next.initial != !listed.last().initial && first_failure(reader))
            return error_at(next.location, "give a variable with a value a %<scratch%> clause of its own");
        reader->failed = !next.static_name && !check_variable(&next, mark);
        (next.static_name ? mark->statics : mark->clauses).safe_push(next);
    }
}

static void parse_stages(token_reader *reader, annotation *mark) {
    do
        mark->stages.safe_push(parse_function(reader));
    while (accept(reader, CPP_COMMA));
}

static void parse_copies(token_reader *reader, annotation *mark, clause next) {
    do {
        next.location = peek(reader).location;
        next.variable = keep(parse_name(reader));
        next.member = keep(parse_members(reader, next.variable));
        expect(reader, CPP_OPEN_SQUARE, "'[' and a length");
        next.elements.count = parse_count(reader);
        expect(reader, CPP_CLOSE_SQUARE, "']'");
        if (reader->failed)
            return;
        bool is_variable = VAR_P(next.variable) || TREE_CODE(next.variable) == PARM_DECL;
        if ((!is_variable || !POINTER_TYPE_P(TREE_TYPE(next.member))) && first_failure(reader))
            error_at(next.location, "%<copy%> needs a pointer, and %qE is not one; an array is copied with no clause",
                     next.member);
        mark->copies.safe_push(next);
    } while (accept(reader, CPP_COMMA));
}

static void parse_value(token_reader *reader, clause *result) {
    result->value = parse_count(reader);
    if (result->value == error_mark_node)
        return;
    if (result->kind == CLAUSE_COLLAPSE && TREE_CODE(result->value) != INTEGER_CST && first_failure(reader))
        error_at(result->location, "%<collapse%> needs a constant");
    if (result->kind != CLAUSE_WORKERS && integer_zerop(result->value) && first_failure(reader))
        error_at(result->location, "%qs needs at least 1", clause_name(result->kind));
}

static void parse_arguments(token_reader *reader, annotation *mark, clause result) {
    bool is_flag = result.kind == CLAUSE_UNORDERED || result.kind == CLAUSE_EAGER || result.kind == CLAUSE_DISTRIBUTE;
    bool has_value = result.kind == CLAUSE_WORKERS || result.kind == CLAUSE_WINDOW || result.kind == CLAUSE_COLLAPSE;
    if ((is_flag || has_value) && find_clause(mark, result.kind) && first_failure(reader))
        error_at(result.location, "%qs is given twice; keep one", clause_name(result.kind));
    if (!is_flag) {
        expect(reader, CPP_OPEN_PAREN, "'('");
        if (has_value)
            parse_value(reader, &result);
        else if (result.kind == CLAUSE_STAGE)
            parse_stages(reader, mark);
        else if (result.kind == CLAUSE_COPY)
            parse_copies(reader, mark, result);
        else
            parse_variables(reader, mark, result);
        expect(reader, CPP_CLOSE_PAREN, "')'");
    }
    if (is_flag || has_value)
        mark->clauses.safe_push(result);
}

bool parse_clause(token_reader *reader, annotation *mark) {
    clause result = {};
    result.location = peek(reader).location;
    for (int i = 0; i <= CLAUSE_DISTRIBUTE; i++) {
        result.kind = clause_kind(i);
        if (!belongs_to(result.kind, mark->kind) || !accept_word(reader, clause_name(result.kind)))
            continue;
        parse_arguments(reader, mark, result);
        return true;
    }
    return false;
}
