#include "gcc-compat.h"

#include "syntax/shapes.h"
#include "mpi/constants.h"
#include "mpi/obstacles.h"
#include "mpi/symbols.h"
#include "mpi/types.h"
#include "syntax/codecs.h"
#include "mpi/containers.h"
#include "cxx/classes.h"

static bool is_in_users_code(location_t place) {
    return place != UNKNOWN_LOCATION && !in_system_header_at(place);
}

/* A stream's stage can stay on the root rank.  A graph's node may have to be on another. */
template <typename... types>
static void complain(const inspection *look, location_t place, const char *format, types... values) {
    if (!is_in_users_code(place))
        place = look->location;
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    if (look->is_node)
        error_at(place, format, values...);
    else
        warning_at(place, 0, format, values...);
#pragma GCC diagnostic pop
}

static void point_at_stage(const inspection *look) {
    inform(look->location, look->is_node ? "under %<mpi%>, %qD may run on another rank" : "so %qD stays on rank 0",
           look->stage);
}

/* 2 for `char **` and for `char *[4]`.  A spar_len counts only the outermost level. */
static unsigned depth_of(const_tree type) {
    return POINTER_TYPE_P(type) || TREE_CODE(type) == ARRAY_TYPE ? 1 + depth_of(TREE_TYPE(type)) : 0;
}

/* The fix, other than a codec, for a pointer of type `counted` in `decl` that lacks only a length. */
static const char *how_to_give_length(const inspection *look, tree decl, tree counted) {
    if (!counted)
        return "";
    bool is_member = TREE_CODE(decl) == FIELD_DECL;
    bool is_port = look->is_node && !is_member;
    bool takes_attribute = is_member || TREE_CODE(decl) == PARM_DECL || (VAR_P(decl) && DECL_FILE_SCOPE_P(decl));
    if (takes_attribute && !is_port && depth_of(TREE_TYPE(decl)) <= depth_of(counted))
        return "give it a %<spar_len%>, ";
    return "keep the pointer in a struct, as a member with a %<spar_len%>, ";
}

/* A pointer in a library's class can be given nothing, so the message is about the user's variable that has it. */
static void refuse_library_member(inspection *look, tree field) {
    static hash_set<tree> refused;
    if (refused.add(look->stage))
        return;
    tree holder = look->users_decl;
    auto_diagnostic_group group;
    const char *fix = "pass a container or a %<std::span%> with indices, or make the stage %<local%>";
    bool is_iterator = strstr(class_name(DECL_CONTEXT(field)), "iterator");
    char *format = concat(holder ? "%qD " : "a value for %qD ",
                          is_iterator ? "has an iterator that moves over elements of no known number"
                                      : "has a pointer in a library%'s class that leads to memory of no known extent",
                          ", so it cannot travel to another rank; ",
                          is_iterator ? fix : "use a struct with a %<spar_codec%>, or make the stage %<local%>", NULL);
    complain(look, holder ? DECL_SOURCE_LOCATION(holder) : look->location, format, holder ? holder : look->stage);
    free(format);
    point_at_stage(look);
}

/* `cause` goes on from the name.  `counted` is the type that a length would mend, if one would.  `evidence` is where the
   code shows the cause, if it does. */
static void refuse(inspection *look, tree decl, const char *cause, tree counted = NULL_TREE,
                   location_t evidence = UNKNOWN_LOCATION) {
    static hash_set<tree> refused;
    look->has_obstacle = true;
    if (look->stage && TREE_CODE(decl) == FIELD_DECL && is_from_std(DECL_CONTEXT(decl)))
        return refuse_library_member(look, decl);
    if (!look->stage || refused.add(decl))
        return;
    auto_diagnostic_group group;
    bool is_named = DECL_NAME(decl) && !DECL_ARTIFICIAL(decl);
    location_t place = is_named || TREE_CODE(decl) != VAR_DECL ? DECL_SOURCE_LOCATION(decl) : look->location;
    const char *codec = TREE_CODE(decl) == FIELD_DECL ? "give its struct or union a %<spar_codec%>"
                                                      : "use a struct with a %<spar_codec%>";
    char *format = concat(TREE_CODE(decl) == FUNCTION_DECL ? "the result of %qD "
                          : is_named                       ? "%qD "
                                                           : "a value for %qD ",
                          cause, ", so it cannot travel to another rank; ", how_to_give_length(look, decl, counted),
                          codec, ", or make the stage %<local%>", NULL);
    complain(look, place, format, is_named ? decl : look->stage);
    free(format);
    if (is_in_users_code(evidence))
        inform(evidence, "it is used so here");
    point_at_stage(look);
}

void refuse_shared(inspection *look, const char *name, const char *how, location_t place) {
    look->has_obstacle = true;
    if (!look->stage)
        return;
    auto_diagnostic_group group;
    complain(look, place, "%qs is %s, and ranks share no memory; make the stage %<local%> or %<serial%>", name, how);
    if (!look->is_node)
        inform(look->location,
               "or, for a total, pass the stage a pointer to an ordinary variable, and name that in %<reduce%>");
    point_at_stage(look);
}

static void refuse_class(inspection *look, tree type) {
    static hash_set<tree> refused;
    look->has_obstacle = true;
    if (!look->stage || refused.add(look->stage))
        return;
    auto_diagnostic_group group;
    tree holder = look->users_decl;
    location_t place = holder ? DECL_SOURCE_LOCATION(holder) : look->location;
    complain(look, place, why_bound(type), shown_class_name(type));
    if (holder && is_constructed_constant(holder))
        inform(place,
               "%qD must be sent though it is %<const%>, since its initializer may give another value on another rank, "
               "or a part of it may change",
               holder);
    point_at_stage(look);
}

static bool lacks_only_length(tree type) {
    spar_slot_kind kind = kind_of_pointer(type, true);
    return kind != SPAR_SLOT_STUCK && kind != SPAR_SLOT_CODE;
}

static const char *why_stuck(const_tree type) {
    tree target = TREE_TYPE(type);

    if (VOID_TYPE_P(target))
        return "points to memory of no known type or length";
    if (INTEGRAL_TYPE_P(target) || TREE_CODE(target) == ARRAY_TYPE)
        return "points to elements of no known number";
    return COMPLETE_TYPE_P(target) ? "points to an object that only this process can use"
                                   : "points to a type that this file does not define";
}

static void inspect_uses(inspection *look, tree type, tree decl, name_key key, spar_slot_kind kind) {
    bool is_member = TREE_CODE(decl) == FIELD_DECL && key == member_key(decl);
    if (kind == SPAR_SLOT_POINTER && !is_member && look->is_output && is_plain(TREE_TYPE(type)))
        return;
    usage *scope = kind == SPAR_SLOT_POINTER && is_member && look->is_strict ? usage_of_file() : look->used;
    unsigned uses = uses_in(scope, key);
    location_t evidence = uses ? scope->entries.get(key)->location : UNKNOWN_LOCATION;
    bool is_row = key == element_key(type) && TREE_CODE(decl) != FUNCTION_DECL;
    /* Elements without pointers take their enclosing object along.  For code between stages that does not pay. */
    if (look->stage && is_plain(TREE_TYPE(type)) && !look->is_node)
        uses &= uses & SPAR_USE_RETYPED ? SPAR_USE_OUTSIDE : 0;
    if (kind == SPAR_SLOT_POINTER && uses & (look->stage ? SPAR_USE_INDEXED : SPAR_USE_INDEXED | SPAR_USE_UNBOUNDED))
        refuse(look, decl,
               is_row ? "leads to rows that are used as arrays, which only a struct for each row could give a length"
                      : "is used as an array of no known length",
               is_row ? NULL_TREE : type, evidence);
    if (kind == SPAR_SLOT_POINTER && uses & SPAR_USE_OUTSIDE)
        refuse(look, decl, "is used to reach memory beyond the type that it points to", NULL_TREE, evidence);
    if (kind == SPAR_SLOT_STRING && uses & SPAR_USE_GROWN)
        refuse(look, decl, "is a string that may grow", type, evidence);
    if (kind == SPAR_SLOT_STRING && uses & SPAR_USE_HANDED)
        refuse(look, decl, "is handed to code that may take it for more than a string", type, evidence);
}

void inspect_pointer(inspection *look, tree type, tree decl, name_key key, bool has_length) {
    spar_slot_kind kind = kind_of_pointer(type, has_length);
    if (kind == SPAR_SLOT_CODE)
        return;
    if (kind == SPAR_SLOT_STUCK)
        return refuse(look, decl, why_stuck(type), lacks_only_length(type) ? type : NULL_TREE);
    if (!has_length)
        inspect_uses(look, type, decl, key, kind);
    inspect_type(look, counted_element(type), decl);
}

/* What another file does is no error here: libspar judges that, with the facts of all files. */
static bool is_in_use(const inspection *look, tree field) {
    unsigned of_member = SPAR_USE_NAMED | (look->is_strict ? SPAR_USE_SET : 0);
    unsigned of_type = SPAR_USE_OPENED | (look->stage ? 0 : USE_PERHAPS_OPENED);
    return look->needs_all_members || uses_in(look->used, member_key(field)) & of_member ||
           uses_in(look->used, type_key(DECL_CONTEXT(field))) & of_type;
}

static void inspect_union_member(inspection *look, tree field) {
    tree type = TREE_TYPE(field);
    if (RECORD_OR_UNION_TYPE_P(type) && !codec_function(type, CODEC_PACK))
        for_each_field(type, [&](tree inner) { inspect_union_member(look, inner); });
    else if (!is_plain(type) && (!POINTER_TYPE_P(type) || is_in_use(look, field)))
        refuse(look, field, "is a pointer in a union, which may hold something else");
}

static void inspect_member(inspection *look, tree field) {
    tree type = TREE_TYPE(field);
    if (TREE_CODE(DECL_CONTEXT(field)) == UNION_TYPE)
        inspect_union_member(look, field);
    else if (TREE_CODE(DECL_FIELD_OFFSET(field)) != INTEGER_CST || (is_flexible_array(field) && !member_length(field)))
        refuse(look, field, "is an array of no known length", is_flexible_array(field) ? type : NULL_TREE);
    else if (!POINTER_TYPE_P(type))
        inspect_type(look, type, field);
    else if (is_in_use(look, field))
        inspect_pointer(look, type, field, member_key(field), member_length(field));
}

static void inspect_contents(inspection *look, tree type, tree decl, const vec<tree> *members) {
    if (TYPE_ATOMIC(type) && look->is_strict)
        return refuse_shared(look, name_of(decl), "_Atomic", DECL_SOURCE_LOCATION(decl));
    if (POINTER_TYPE_P(type))
        return inspect_pointer(look, type, decl, element_key(type), false);
    if (!RECORD_OR_UNION_TYPE_P(type) || codec_function(type, CODEC_PACK))
        return;
    if (is_bound_class(type))
        return refuse_class(look, type);
    if (tree element = element_of_container(type))
        return inspect_type(look, element, decl);
    if (TREE_CODE(type) != RECORD_TYPE)
        members = NULL;
    if (!members && look->seen[look->is_strict].add(TYPE_MAIN_VARIANT(type)))
        return;
    for_each_field(type, [&](tree field) {
        if (!members || members->contains(field))
            inspect_member(look, field);
    });
}

void inspect_type(inspection *look, tree type, tree decl, const vec<tree> *members) {
    tree outer = look->users_decl;
    if (DECL_NAME(decl) && !DECL_ARTIFICIAL(decl) && !DECL_IN_SYSTEM_HEADER(decl) && TREE_CODE(decl) != FUNCTION_DECL)
        look->users_decl = decl;
    inspect_contents(look, strip_array_types(type), decl, members);
    look->users_decl = outer;
}

/* The first _Atomic member of a struct, or else the thing itself. */
static tree atomic_part(tree decl) {
    tree type = strip_array_types(TREE_TYPE(decl));
    for (tree field : fields_of(type))
        if (TYPE_ATOMIC(strip_array_types(TREE_TYPE(atomic_part(field)))))
            return atomic_part(field);
    return decl;
}

/* Another file's declaration of an extern pointer may have the length that this one lacks. */
void inspect_globals(inspection *look) {
    look->is_strict = false;
    look->is_output = false;
    look->needs_all_members = false;
    for (name_key key : look->used->named) {
        const symbol *global = find_symbol(key);
        if (!global || !global->is_sent)
            continue;
        tree decl = global->decl, type = TREE_TYPE(decl);
        if (is_constructed_constant(decl) && (DECL_EXTERNAL(decl) || look->is_node))
            continue; /* libspar judges it */
        if (uses_in(look->used, key) & SPAR_USE_ATOMIC)
            refuse_shared(look, name_of(atomic_part(decl)), "_Atomic, or used as if it were",
                          look->used->entries.get(key)->location);
        else if (!POINTER_TYPE_P(type))
            inspect_type(look, type, decl);
        else if (!DECL_EXTERNAL(decl) || !look->stage || stated_length(decl))
            inspect_pointer(look, type, decl, key, stated_length(decl));
    }
}
