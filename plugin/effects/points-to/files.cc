#include "gcc-compat.h"

#include "effects/flows.h"
#include "effects/points-to/files.h"

/* The bytes of a descriptor's object that stand for its two directions. */
enum { INPUT_BYTE, OUTPUT_BYTE, BOTH_DIRECTIONS };

static const unsigned LONGEST_COPY_CHAIN = 4;

void files_of(function_analysis *analysis, tree operand, vec<address> *result) {
    value_of(analysis, operand, result);
    if (const char *name = CONSTANT_CLASS_P(operand) ? standard_stream(operand) : NULL)
        add_address(result, start_of(library_object(name)));
}

/* A helper that opens "-" may return either standard stream, but each caller gets the one that suits it. */
static bool is_wrong_direction(const object *file, file_use direction) {
    return (direction == FILE_INPUT && file == library_object("stdout")) ||
           (direction == FILE_OUTPUT && file == library_object("stdin"));
}

void use_file(function_analysis *analysis, tree argument, const argument_use &use, tree callee) {
    if (!analysis->recorded || (!use.reads && !use.writes && !use.frees))
        return;
    addresses files, used;
    files_of(analysis, argument, &files);
    for (const address &file : files) {
        if (is_wrong_direction(file.base, use.file))
            continue;
        HOST_WIDE_INT side = use.file == FILE_OUTPUT ? OUTPUT_BYTE : INPUT_BYTE;
        add_address(&used, use.is_descriptor ? advanced(start_of(file.base), side) : file);
        /* Any part may use it, so no conflict keeps its lines in order. */
        if (file.base == library_object("stderr"))
            analysis->recorded->flags |= EFFECT_EXTERNAL;
    }
    HOST_WIDE_INT size = !use.is_descriptor ? -1 : use.file == FILE_EITHER ? BOTH_DIRECTIONS : 1;
    vec<effect> &accesses = analysis->recorded->accesses;
    unsigned first = accesses.length();
    record_access(analysis, use.frees ? ACCESS_FREE : use.writes ? ACCESS_WRITE : ACCESS_READ, used, size, callee);
    for (unsigned i = first; i < accesses.length(); i++)
        accesses[i].is_on_file = true;
}

/* The variable or member of type int at this offset in `holder`; or null. */
static tree integer_at(const object *holder, HOST_WIDE_INT offset) {
    tree found = holder->kind == OBJECT_VARIABLE ? holder->decl : NULL_TREE;
    tree type = found ? TREE_TYPE(found) : holder->type;
    if (holder->kind == OBJECT_ALLOCATION) {
        while (holder->parent)
            holder = holder->parent;
        tree pointer = gimple_get_lhs(holder->site);
        type = pointer && POINTER_TYPE_P(TREE_TYPE(pointer)) ? TREE_TYPE(TREE_TYPE(pointer)) : NULL_TREE;
    }
    while (type && TREE_CODE(type) == RECORD_TYPE) {
        tree member = NULL_TREE;
        for (tree field : fields_of(type))
            if (TREE_CODE(DECL_FIELD_OFFSET(field)) == INTEGER_CST && int_byte_position(field) <= offset)
                member = field;
        if (!member)
            return NULL_TREE;
        offset -= int_byte_position(member);
        found = member;
        type = TREE_TYPE(member);
    }
    return type && INTEGRAL_TYPE_P(type) ? found : NULL_TREE;
}

bool has_one_position(const object *file) {
    if (file->kind == OBJECT_POINTEE) {
        tree holder = file->type ? NULL_TREE : integer_at(file->parent, file->offset);
        return holder && may_hold_opened_file(holder);
    }
    if (file->kind != OBJECT_ALLOCATION)
        return false;
    while (file->parent)
        file = file->parent;
    return call_description(as_a<gcall *>(file->site)).flags & CALL_OPENS_FILE;
}

static bool is_same_for_all_items(function_analysis *analysis, const address &name) {
    const annotation *stream = current_stream(analysis);
    object *root = root_of(name.base);
    if (name.offset != 0 || name.base->is_many || root->kind == OBJECT_COPY || root->kind == OBJECT_LIBRARY)
        return false;
    for (const object *step = name.base; step != root; step = step->parent)
        if (step->kind == OBJECT_ELEMENT)
            return false;
    bool is_variable = root->kind == OBJECT_VARIABLE;
    if (is_variable && VAR_P(root->decl) && DECL_THREAD_LOCAL_P(root->decl))
        return false;
    /* A callee leaves the question to its caller, unless the name is of its own making. */
    if (!stream)
        return is_variable && (is_global_var(root->decl) || (TREE_CODE(root->decl) == PARM_DECL && root != name.base));
    if (is_variable ? stream->locals->contains(root->decl) : stream_creating(analysis, root) == stream)
        return false;
    for (const effect &write : *analysis->writes.get(stream))
        if (descends_from(name.base, write.base) || descends_from(write.base, name.base))
            return false;
    return true;
}

void add_named_file(function_analysis *analysis, const vec<address> &names, vec<address> *result) {
    if (names.length() == 1 && is_same_for_all_items(analysis, names[0]))
        add_address(result, start_of(named_file_object(names[0].base)));
}

void add_named_file(function_analysis *analysis, tree path, vec<address> *result) {
    tree value = path;
    gimple *use = analysis->statement;
    for (unsigned length = 0; length < LONGEST_COPY_CHAIN && is_gimple_reg(value); length++) {
        use = single_definition(&analysis->flow, value, use);
        if (!use || !gimple_assign_single_p(use))
            break;
        value = gimple_assign_rhs1(use);
    }
    if (TREE_CODE(value) == ADDR_EXPR && c_getstr(value)) {
        if (const char *file = named_file(value))
            add_address(result, start_of(library_object(file)));
        return;
    }
    addresses names;
    value_of(analysis, path, &names);
    add_named_file(analysis, names, result);
}
