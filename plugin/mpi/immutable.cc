#include "gcc-compat.h"

#include "cxx/classes.h"
#include "effects/calls.h"
#include "effects/origins.h"
#include "effects/portable.h"
#include "effects/region.h"
#include "mpi/immutable.h"

/* What the file's code may change */

/* Adds the classes that a reference is part of, unless it lies in a local. */
static void note_changed(tree reference, hash_set<tree> *changed) {
    tree base = get_base_address(reference);
    if (!base || (DECL_P(base) && !is_global_var(base)) || TREE_CODE(base) == SSA_NAME)
        return;
    changed->add(base);
    for (; handled_component_p(reference); reference = TREE_OPERAND(reference, 0))
        if (TREE_CODE(reference) == COMPONENT_REF)
            changed->add(TYPE_MAIN_VARIANT(DECL_CONTEXT(TREE_OPERAND(reference, 1))));
}

/* Of a constructor or a destructor. */
static bool is_in_own_object(tree reference, tree function) {
    return (DECL_CXX_CONSTRUCTOR_P(function) || DECL_CXX_DESTRUCTOR_P(function)) &&
           base_pointer(reference) == DECL_ARGUMENTS(function);
}

/* The members of the program's own base classes are judged one by one. */
static bool is_own_base(tree reference) {
    return TREE_CODE(reference) == COMPONENT_REF && DECL_ARTIFICIAL(TREE_OPERAND(reference, 1)) &&
           !is_from_std(TREE_TYPE(reference));
}

static bool points_to_writable(const_tree type) {
    return POINTER_TYPE_P(type) && !TYPE_READONLY(strip_array_types(TREE_TYPE(type)));
}

/* Bytes that the program takes the object for, or that a library gets, may be written unseen. */
static void note_conversion(tree value, tree type, bool is_for_library, hash_set<tree> *changed) {
    if (points_to_writable(TREE_TYPE(value)) && points_to_writable(type) &&
        (is_for_library || INTEGRAL_TYPE_P(TREE_TYPE(type))))
        changed->add(TYPE_MAIN_VARIANT(TREE_TYPE(TREE_TYPE(value))));
}

static void note_statement(gimple *statement, tree function, hash_set<tree> *changed) {
    tree target = gimple_clobber_p(statement) ? NULL_TREE : gimple_get_lhs(statement);
    if (target && !is_in_own_object(target, function)) {
        note_changed(target, changed);
        if (base_pointer(target))
            changed->add(TYPE_MAIN_VARIANT(TREE_TYPE(target)));
    }
    for (unsigned i = 0; i < gimple_num_ops(statement); i++) {
        tree operand = gimple_op(statement, i);
        if (!operand || TREE_CODE(operand) != ADDR_EXPR || !points_to_writable(TREE_TYPE(operand)))
            continue;
        tree place = TREE_OPERAND(operand, 0);
        if (!is_own_base(place) && !is_in_own_object(place, function))
            note_changed(place, changed);
    }
    if (target && is_gimple_assign(statement))
        note_conversion(gimple_assign_rhs1(statement), TREE_TYPE(target), false, changed);
    gcall *call = dyn_cast<gcall *>(statement);
    tree callee = call ? gimple_call_fndecl(call) : NULL_TREE;
    for (unsigned i = 0; callee && !DECL_IS_OPERATOR_DELETE_P(callee) && i < gimple_call_num_args(call); i++)
        note_conversion(gimple_call_arg(call, i), declared_type(call, callee, i), !body_of(callee), changed);
}

/* Of a global, or of a class. */
static bool is_changed_in_file(tree thing) {
    static hash_set<tree> *changed;
    if (changed)
        return changed->contains(thing);
    changed = new hash_set<tree>;
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
        if (node->get_fun()->cfg)
            for (gimple *statement : statements_of(node->get_fun()))
                note_statement(statement, node->decl, changed);
    return changed->contains(thing);
}

bool is_never_assigned(tree variable) {
    return !DECL_EXTERNAL(variable) && !TREE_ADDRESSABLE(variable) && !is_changed_in_file(variable) &&
           (!TREE_PUBLIC(variable) || is_whole_program());
}

/* Other files cannot name a class that no header has. */
static bool is_class_never_changed(tree type) {
    tree decl = TYPE_STUB_DECL(type);
    const char *file = decl ? DECL_SOURCE_FILE(decl) : NULL;
    return !is_changed_in_file(type) && ((file && !strcmp(file, main_input_filename)) || is_whole_program());
}

/* Types */

namespace {

struct type_walk {
    hash_set<tree> seen[2];         /* by whether the object is writable */
    bool has_writable_base = false; /* so a hidden class is writable too */
};

} // namespace

static bool stays(type_walk *walk, tree type, bool is_writable);

static bool is_polymorphic(const_tree type) {
    return TREE_CODE(type) == RECORD_TYPE && TYPE_BINFO(type) && BINFO_VTABLE(TYPE_BINFO(type));
}

/* What is writable had better be sent.  So only for what cannot travel does it count whether any code writes it. */
static bool target_stays(type_walk *walk, tree target, bool can_travel) {
    target = strip_array_types(target);
    if (FUNC_OR_METHOD_TYPE_P(target))
        return true;
    if (TYPE_READONLY(target))
        return stays(walk, target, false);
    walk->has_writable_base |= is_polymorphic(target);
    return (!can_travel || is_polymorphic(target)) && RECORD_OR_UNION_TYPE_P(target) && !is_from_std(target) &&
           stays(walk, target, true);
}

static bool argument_stays(type_walk *walk, tree argument, bool is_writable) {
    if (TREE_CODE(argument) != TYPE_ARGUMENT_PACK)
        return !TYPE_P(argument) || VOID_TYPE_P(argument) || stays(walk, argument, is_writable);
    tree elements = TREE_TYPE(argument);
    for (int i = 0; i < TREE_VEC_LENGTH(elements); i++)
        if (!argument_stays(walk, TREE_VEC_ELT(elements, i), is_writable))
            return false;
    return true;
}

/* A class of a library is as constant as its template's arguments, unless it only points to the first. */
static bool library_class_stays(type_walk *walk, tree type, bool is_writable) {
    const char *name = class_name(type);
    tree first = template_argument(type, 0);
    bool points = strstr(name, "_ptr") || strstr(name, "span") || is_one_of(name, "reference_wrapper ref_view") ||
                  (strstr(name, "_iterator") && !strstr(name, "const_"));
    if (points && first && TYPE_P(first) && !POINTER_TYPE_P(first))
        return target_stays(walk, first, strcmp(name, "shared_ptr") != 0);
    for (int i = 0; tree argument = template_argument(type, i); i++)
        if (!argument_stays(walk, argument, is_writable))
            return false;
    return true;
}

/* The front end's DECL_MUTABLE_P. */
static bool is_mutable(const_tree field) {
    return DECL_LANG_FLAG_0(field);
}

static bool stays(type_walk *walk, tree type, bool is_writable) {
    type = strip_array_types(type);
    if (TYPE_VOLATILE(type) || VOID_TYPE_P(type))
        return false;
    if (POINTER_TYPE_P(type))
        return target_stays(walk, TREE_TYPE(type), true);
    type = TYPE_MAIN_VARIANT(type);
    if (!RECORD_OR_UNION_TYPE_P(type) || walk->seen[is_writable].add(type))
        return true;
    if (TYPE_STUB_DECL(type) && DECL_IN_SYSTEM_HEADER(TYPE_STUB_DECL(type)) && *class_name(type) &&
        (is_from_std(type) || has_lifetime(type)))
        return library_class_stays(walk, type, is_writable);
    bool result = COMPLETE_TYPE_P(type) && (!is_writable || is_class_never_changed(type));
    for_each_field(type, [&](tree field) {
        result =
            result && (DECL_VIRTUAL_P(field) || (!is_mutable(field) && stays(walk, TREE_TYPE(field), is_writable)));
    });
    return result;
}

/* A std::function calls its object as one that is not const. */
static bool has_changing_call(tree type) {
    for (tree member = RECORD_OR_UNION_TYPE_P(type) ? TYPE_FIELDS(type) : NULL_TREE; member;
         member = DECL_CHAIN(member))
        if (DECL_NAME(member) && id_equal(DECL_NAME(member), "operator()") &&
            TREE_CODE(TREE_TYPE(member)) == METHOD_TYPE &&
            points_to_writable(TREE_VALUE(TYPE_ARG_TYPES(TREE_TYPE(member)))))
            return !is_from_std(type) && is_changed_in_file(TYPE_MAIN_VARIANT(type));
    return false;
}

bool is_immutable(tree type, const vec<tree> &hidden) {
    type_walk walk;
    bool result = stays(&walk, type, false);
    for (tree each : hidden)
        result = result && !has_changing_call(each) && stays(&walk, each, false);
    for (tree each : hidden)
        result = result && (!walk.has_writable_base || !is_polymorphic(each) || stays(&walk, each, true));
    return result;
}
