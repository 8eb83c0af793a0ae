#include "gcc-compat.h"

#include "options.h"
#include "roots.h"
#include "syntax/codecs.h"
#include "syntax/syntax.h"
#include "syntax/tokens.h"

namespace {

struct codec {
    tree type;
    location_t location;
    tree names[CODEC_ROLES];
};

} // namespace

static vec<codec> codecs;

/* By name; null until it is declared. */
static hash_map<tree, tree> functions;

static void note_function(tree decl) {
    tree *wanted = decl && TREE_CODE(decl) == FUNCTION_DECL && DECL_NAME(decl) ? functions.get(DECL_NAME(decl)) : NULL;
    if (!wanted)
        return;
    *wanted = keep(decl);
    TREE_USED(decl) = true;
    if (!options.mpi)
        return;
    DECL_PRESERVE_P(decl) = true;
    if (cgraph_node *node = cgraph_node::get(decl))
        node->force_output |= node->definition;
}

static bool parse_names(tree arguments, codec *result) {
    if (!arguments || TREE_CHAIN(arguments) || !is_plain_string(TREE_VALUE(arguments)))
        return false;
    token_reader reader;
    read_string_tokens(&reader, TREE_STRING_POINTER(TREE_VALUE(arguments)), result->location);
    int count = 0;
    do {
        if (count == CODEC_ROLES || peek(&reader).type != CPP_NAME)
            return false;
        result->names[count++] = keep(take(&reader).value);
    } while (accept(&reader, CPP_COMMA));
    return count > CODEC_UNPACK && peek(&reader).type == CPP_EOF;
}

tree handle_codec_attribute(tree *node, tree, tree arguments, int flags, bool *discard) {
    codec added = {
        .type = *node, .location = DECL_P(*node) ? DECL_SOURCE_LOCATION(*node) : input_location, .names = {}};
    *discard = true;

    if (!TYPE_P(*node) || !RECORD_OR_UNION_TYPE_P(*node) || !(flags & ATTR_FLAG_TYPE_IN_PLACE)) {
        error_at(added.location, "%<spar_codec%> applies to the definition of a struct or union; put it after the word "
                                 "%<struct%>, or after the closing brace");
    } else if (!parse_names(arguments, &added)) {
        error_at(added.location, "%<spar_codec%> takes one string that names two or three functions, as in "
                                 "%<spar_codec(\"pack, unpack, release\")%>");
    } else {
        keep(added.type);
        codecs.safe_push(added);
        for (tree name : added.names)
            if (name) {
                functions.get_or_insert(name);
                note_function(look_up_name(name));
            }
    }
    return NULL_TREE;
}

static void finish_declaration(void *decl, void *) {
    note_function(static_cast<tree>(decl));
}

void register_codec_hooks(const char *plugin) {
    register_callback(plugin, PLUGIN_FINISH_DECL, finish_declaration, NULL);
    register_callback(plugin, PLUGIN_PRE_GENERICIZE, finish_declaration, NULL);
}

bool any_codec() {
    return !codecs.is_empty();
}

static bool is_size(const_tree type) {
    return INTEGRAL_TYPE_P(type) && TYPE_PRECISION(type) == TYPE_PRECISION(size_type_node);
}

static bool fits_role(tree function, tree type, int role) {
    tree signature = TREE_TYPE(function);
    if (stdarg_p(signature) || type_num_arguments(signature) != (role == CODEC_RELEASE ? 1 : 3))
        return false;
    tree value = type_argument_type(signature, 1);
    if (!POINTER_TYPE_P(value) || (!VOID_TYPE_P(TREE_TYPE(value)) && TYPE_MAIN_VARIANT(TREE_TYPE(value)) != type))
        return false;
    if (role == CODEC_PACK ? !is_size(TREE_TYPE(signature)) : !VOID_TYPE_P(TREE_TYPE(signature)))
        return false;
    return role == CODEC_RELEASE ||
           (POINTER_TYPE_P(type_argument_type(signature, 2)) && is_size(type_argument_type(signature, 3)));
}

bool check_codecs() {
    static const char *const forms[CODEC_ROLES] = {"size_t pack(const T *value, void *bytes, size_t room)",
                                                   "void unpack(T *value, const void *bytes, size_t size)",
                                                   "void release(T *value)"};
    for (const codec &each : codecs)
        for (int role = 0; role < CODEC_ROLES && each.names[role]; role++) {
            tree function = *functions.get(each.names[role]);
            if (!function)
                error_at(each.location, "%<spar_codec%> names %qE, which this file does not declare; declare it as %qs",
                         each.names[role], forms[role]);
            else if (!fits_role(function, each.type, role))
                error_at(DECL_SOURCE_LOCATION(function),
                         "for %<spar_codec%>, %qD must have the form %qs, where T is %qT", function, forms[role],
                         each.type);
        }
    return !seen_error();
}

tree codec_function(const_tree type, codec_role role) {
    for (const codec &each : codecs)
        if (each.type == TYPE_MAIN_VARIANT(type))
            return each.names[role] ? *functions.get(each.names[role]) : NULL_TREE;
    return NULL_TREE;
}
