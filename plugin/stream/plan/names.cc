/* Names a stream's parts and memory in the user's words, for diagnostics and the report. */
#include "gcc-compat.h"

#include "effects/points-to/paths.h"
#include "effects/statics.h"
#include "intl.h"
#include "stream/plan/plan.h"
#include "cxx/classes.h"

static const char *joined(const char *first, const char *second, const char *third = "") {
    char *text = concat(first, second, third, NULL);
    const char *kept = ggc_strdup(text);
    free(text);
    return kept;
}

/* A lambda keeps its `x` as the member `__x`. */
static const char *with_member(const char *path, const char *separator, tree field) {
    bool is_capture = lang_GNU_CXX() && call_operator_of(DECL_CONTEXT(field));
    return is_capture ? name_of(field) + strlen("__") : joined(path, separator, name_of(field));
}

/* Extends `path` with the members of `type` in which all of `bytes` lie. */
static const char *with_members(const char *path, const char *separator, tree type, byte_range bytes,
                                tree bit_field = NULL_TREE) {
    if (!type || TREE_CODE(type) != RECORD_TYPE || bytes.low < 0 ||
        (is_from_std(type) && strcmp(class_name(type), "pair")))
        return path;
    for (tree field : fields_of(type)) {
        if (!DECL_NAME(field) || !tree_fits_shwi_p(byte_position(field)))
            continue;
        if (field == bit_field)
            return joined(path, separator, name_of(field));
        HOST_WIDE_INT start = int_byte_position(field), size = int_size_in_bytes(TREE_TYPE(field));
        if (DECL_BIT_FIELD_TYPE(field) || bytes.low < start || bytes.high > start + size)
            continue;
        return with_members(with_member(path, separator, field), ".", TREE_TYPE(field),
                            {bytes.low - start, bytes.high - start}, bit_field);
    }
    return path;
}

/* The front end's __for_begin and its kin go by the name of their loop's range. */
static const char *name_of_range(tree variable) {
    for (gimple *statement : statements_of(cfun)) {
        tree target = gimple_assign_single_p(statement) ? gimple_assign_lhs(statement) : NULL_TREE;
        if (!target || !VAR_P(target) || strncmp(name_of(target), "__for_range", strlen("__for_range")) ||
            DECL_SOURCE_LINE(target) != DECL_SOURCE_LINE(variable))
            continue;
        tree range = gimple_assign_rhs1(statement);
        range = TREE_CODE(range) == ADDR_EXPR ? TREE_OPERAND(range, 0) : range;
        range = TREE_CODE(range) == COMPONENT_REF ? TREE_OPERAND(range, 1) : range;
        if (DECL_P(range) && DECL_NAME(range))
            return name_of(range);
    }
    return "(the loop's range)";
}

static const char *user_name(tree variable) {
    if (!strncmp(name_of(variable), "__for_", strlen("__for_")))
        return name_of_range(variable);
    if (tree guarded = variable_guarded_by(variable))
        return name_of(guarded);
    /* A variable-length array goes by the pointer `name.N`. */
    const char *name = name_of(variable), *dot = strchr(name, '.');
    return dot ? ggc_alloc_string(name, dot - name) : name;
}

tree leading_variable(stream_plan *plan, const use &made) {
    return root_of(made.base)->kind == OBJECT_LIBRARY ? NULL_TREE : variable_leading_to(plan->analysis, made.base);
}

bool is_file(stream_plan *plan, const use &made) {
    if (root_of(made.base)->kind == OBJECT_LIBRARY)
        return !strncmp(name_of_memory(plan, made), "std", strlen("std"));
    tree variable = leading_variable(plan, made);
    if (!variable || !made.callee || !(DECL_IN_SYSTEM_HEADER(made.callee) || fndecl_built_in_p(made.callee)))
        return false;
    tree type = TREE_TYPE(variable);
    if (INTEGRAL_TYPE_P(type))
        return made.base->kind != OBJECT_VARIABLE;
    tree tag = POINTER_TYPE_P(type) ? TYPE_IDENTIFIER(TYPE_MAIN_VARIANT(TREE_TYPE(type))) : NULL_TREE;
    return tag && id_equal(tag, "_IO_FILE");
}

static const char *iostream_for(const char *file) {
    return !strcmp(file, "stdin")    ? "std::cin"
           : !strcmp(file, "stdout") ? "std::cout"
           : !strcmp(file, "stderr") ? "std::cerr"
                                     : file;
}

static const char *name_by_member(const use &made) {
    tree reference = access_path(made).reference;
    tree field = reference && TREE_CODE(reference) == COMPONENT_REF ? TREE_OPERAND(reference, 1) : NULL_TREE;
    if (!field || !DECL_NAME(field) || !lang_GNU_CXX() || is_from_std(field))
        return "(unnamed memory)";
    return joined(class_name(DECL_CONTEXT(field)), "::", name_of(field));
}

const char *name_of_memory(stream_plan *plan, const use &made) {
    if (root_of(made.base)->kind == OBJECT_LIBRARY) {
        tree name = root_of(made.base)->decl;
        return DECL_P(name)        ? name_of(name)
               : made.is_on_stream ? iostream_for(IDENTIFIER_POINTER(name))
                                   : IDENTIFIER_POINTER(name);
    }
    if (is_storage(whole_of(made.base))) {
        use owner = made;
        owner.base = whole_of(made.base)->parent;
        HOST_WIDE_INT offset = whole_of(made.base)->offset;
        owner.bytes = offset == UNKNOWN_OFFSET ? ALL_BYTES : byte_range{offset, offset + 1};
        return name_of_memory(plan, owner);
    }
    if (made.base->kind == OBJECT_VARIABLE)
        return with_members(user_name(made.base->decl), ".", TREE_TYPE(made.base->decl), made.bytes,
                            access_path(made).bit_field());
    tree variable = variable_leading_to(plan->analysis, made.base);
    if (!variable || !DECL_NAME(variable))
        return name_by_member(made);
    tree type = TREE_TYPE(variable);
    byte_range member;
    if (!POINTER_TYPE_P(type) && find_pointer_to(plan->analysis, made.base, variable_object(variable), &member))
        return with_members(user_name(variable), ".", type, member);
    if (POINTER_TYPE_P(type) && find_pointer_to(plan->analysis, made.base,
                                                pointee_object(variable_object(variable), 0, TREE_TYPE(type)), &member))
        return with_members(user_name(variable), TREE_CODE(type) == REFERENCE_TYPE ? "." : "->", TREE_TYPE(type),
                            member);
    if (made.base->kind == OBJECT_ELEMENT || !POINTER_TYPE_P(type) || DECL_IN_SYSTEM_HEADER(variable))
        return user_name(variable);
    bool is_direct = made.base->kind != OBJECT_POINTEE || made.base->parent->decl == variable;
    return is_direct ? with_members(user_name(variable), TREE_CODE(type) == REFERENCE_TYPE ? "." : "->",
                                    TREE_TYPE(type), made.bytes, access_path(made).bit_field())
                     : user_name(variable);
}

const char *name_of_part(const stream_plan *plan, unsigned part) {
    if (part == SOURCE)
        return "the source";
    if (part == sink_of(plan))
        return "the sink";
    if (part == epilogue_of(plan))
        return "the way out of the loop";
    if (plan->parts[part]->stages.is_empty())
        return joined("the code after ", shown_name(plan->parts[part - 1]->stages.last()));
    const char *name = "";
    for (tree stage : plan->parts[part]->stages)
        name = joined(name, *name ? " + " : "", shown_name(stage));
    return name;
}

const char *describe_part(const stream_plan *plan, unsigned part) {
    unsigned stages = plan->parts[part]->stages.length();
    if (!stages)
        return name_of_part(plan, part);
    return joined(stages > 1 ? "the fused stage " : "the stage ",
                  joined(open_quote, name_of_part(plan, part), close_quote));
}

location_t statement_location(const stream_plan *plan, const use &made) {
    location_t location = gimple_location(made.statement);
    return LOCATION_LOCUS(location) > BUILTINS_LOCATION ? location : plan->mark->location;
}
