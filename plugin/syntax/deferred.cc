/* The statement is a PREDICT_EXPR, which templates and constexpr functions both take, with a predictor past GCC's own. */
#include "gcc-compat.h"

#include "cxx/classes.h"
#include "cxx/front-end.h"
#include "predict.h"
#include "roots.h"
#include "syntax/annotation.h"
#include "syntax/deferred.h"
#include "syntax/syntax.h"

namespace {

struct written_pragma {
    auto_vec<token> tokens;
    hash_map<tree, tree> meanings; /* of its names, where it stands */
};

struct pragma_site {
    tree function;
    auto_vec<tree> scopes;
    written_pragma *written = NULL;
    hash_map<tree, tree> qualified; /* by names such as `a::b` */
};

} // namespace

static vec<written_pragma *> pragmas;

void defer_pragma(const token_reader &reader) {
    written_pragma *written = new written_pragma;
    for (const token &each : reader.tokens) {
        bool has_value = each.type == CPP_NAME || each.type == CPP_NUMBER || each.type == CPP_STRING;
        written->tokens.safe_push({each.type, has_value ? keep(each.value) : NULL_TREE, each.location});
        if (each.type == CPP_NAME)
            written->meanings.put(each.value, keep(look_up_here(each.value)));
    }
    tree number = build_int_cst(integer_type_node, END_PREDICTORS + pragmas.length());
    pragmas.safe_push(written);
    tree statement = build1_loc(peek(&reader).location, PREDICT_EXPR, void_type_node, number);
    TREE_SIDE_EFFECTS(statement) = true;
    add_stmt(statement);
}

bool any_deferred_pragma() {
    return !pragmas.is_empty();
}

static tree find_named(tree decls, tree name) {
    while (decls && DECL_NAME(decls) != name)
        decls = DECL_CHAIN(decls);
    return decls;
}

tree find_local(const vec<tree> &scopes, tree function, tree name) {
    for (unsigned i = scopes.length(); i--;)
        if (tree decl = find_named(BIND_EXPR_VARS(scopes[i]), name))
            return decl;
    return find_named(DECL_ARGUMENTS(function), name);
}

static tree enclosing_class(tree function) {
    while (function && DECL_LAMBDA_FUNCTION_P(function))
        function = decl_function_context(function);
    return function ? class_of(function) : NULL_TREE;
}

static tree look_up_at_site(tree name, void *data) {
    pragma_site *site = static_cast<pragma_site *>(data);
    if (tree *found = site->qualified.get(name))
        return *found;
    tree *known = site->written->meanings.get(name), there = known ? *known : NULL_TREE;
    tree local = find_local(site->scopes, site->function, name), owner = enclosing_class(site->function);
    if (local && (!there || decl_function_context(there)))
        return local;
    if (owner && (!there || (DECL_CONTEXT(there) && TYPE_P(DECL_CONTEXT(there)))))
        if (tree member = look_up_in(owner, name))
            return member;
    return there ? instantiated_name(there, site->function) : NULL_TREE;
}

static bool names_scope(tree decl) {
    return decl && (TREE_CODE(decl) == NAMESPACE_DECL || TREE_CODE(decl) == TYPE_DECL);
}

/* Makes one name of `a::b`, and writes `this->` before a member. */
static void respell(pragma_site *site, token_reader *reader) {
    const vec<token> &tokens = site->written->tokens;
    for (unsigned i = 0; i < tokens.length(); i++) {
        token next = tokens[i];
        bool is_free = next.type == CPP_NAME && i && tokens[i - 1].type != CPP_DOT && tokens[i - 1].type != CPP_DEREF &&
                       tokens[i - 1].type != CPP_SCOPE && tokens[i + 1].type != CPP_OPEN_PAREN;
        tree decl = is_free ? look_up_at_site(next.value, site) : NULL_TREE;
        for (; names_scope(decl) && tokens[i + 1].type == CPP_SCOPE && tokens[i + 2].type == CPP_NAME; i += 2) {
            tree inner = tokens[i + 2].value;
            next.value =
                get_identifier(ACONCAT((IDENTIFIER_POINTER(next.value), "::", IDENTIFIER_POINTER(inner), NULL)));
            site->qualified.put(next.value, decl = look_up_in(decl, inner));
        }
        if (decl && TREE_CODE(decl) == FIELD_DECL) {
            reader->tokens.safe_push({CPP_NAME, get_identifier("this"), next.location});
            reader->tokens.safe_push({CPP_DEREF, NULL_TREE, next.location});
            next.value = DECL_NAME(decl);
        }
        reader->tokens.safe_push(next);
    }
}

static tree read_pragmas_in(tree *slot, int *walk_subtrees, void *data) {
    pragma_site *site = static_cast<pragma_site *>(data);
    if (TREE_CODE(*slot) == BIND_EXPR) {
        site->scopes.safe_push(*slot);
        walk_tree(&BIND_EXPR_BODY(*slot), read_pragmas_in, site, NULL);
        site->scopes.pop();
        *walk_subtrees = false;
    }
    if (TREE_CODE(*slot) != PREDICT_EXPR || tree_to_shwi(TREE_OPERAND(*slot, 0)) < END_PREDICTORS)
        return NULL_TREE;
    site->written = pragmas[tree_to_shwi(TREE_OPERAND(*slot, 0)) - END_PREDICTORS];
    token_reader reader;
    reader.lookup = look_up_at_site;
    reader.scope = site;
    respell(site, &reader);
    tree marker = parse_pragma(&reader);
    *slot = marker ? marker : build_empty_stmt(EXPR_LOCATION(*slot));
    return NULL_TREE;
}

static tree find_pragma(tree *slot, int *, void *) {
    return TREE_CODE(*slot) == PREDICT_EXPR && tree_to_shwi(TREE_OPERAND(*slot, 0)) >= END_PREDICTORS ? *slot
                                                                                                      : NULL_TREE;
}

void read_deferred_pragmas(tree function) {
    if (pragmas.is_empty() || !walk_tree_without_duplicates(&DECL_SAVED_TREE(function), find_pragma, NULL))
        return;
    save_for_constant_evaluation(function);
    pragma_site site;
    site.function = function;
    walk_tree(&DECL_SAVED_TREE(function), read_pragmas_in, &site, NULL);
}

static bool is_stage_pragma(tree statement) {
    if (!find_pragma(&statement, NULL, NULL))
        return false;
    const token &first = pragmas[tree_to_shwi(TREE_OPERAND(statement, 0)) - END_PREDICTORS]->tokens[0];
    return first.type == CPP_NAME && id_equal(first.value, "stage");
}

static tree keep_stage_blocks_in(tree *slot, int *, void *) {
    if (TREE_CODE(*slot) != STATEMENT_LIST)
        return NULL_TREE;
    bool follows_pragma = false;
    for (tree_stmt_iterator at = tsi_start(*slot); !tsi_end_p(at); tsi_next(&at)) {
        if (follows_pragma && TREE_CODE(tsi_stmt(at)) == BIND_EXPR)
            *tsi_stmt_ptr(at) = kept_in_instantiations(tsi_stmt(at));
        if (TREE_CODE(tsi_stmt(at)) != DEBUG_BEGIN_STMT)
            follows_pragma = is_stage_pragma(tsi_stmt(at));
    }
    return NULL_TREE;
}

static void finish_template(void *data, void *) {
    tree function = static_cast<tree>(data);
    if (!pragmas.is_empty() && function != error_mark_node && (is_parsing_template() || is_template_pattern(function)))
        walk_tree_without_duplicates(&DECL_SAVED_TREE(function), keep_stage_blocks_in, NULL);
}

/* A precompiled header cannot hold what the plugin knows of an annotation.  GCC passes over a file that is none, and reads
   the header itself. */
static void empty_precompiled_header(void *, void *) {
    if (!pch_file || (pragmas.is_empty() && !any_annotation()) || seen_error())
        return;
    FILE *file = fopen(pch_file, "r+");
    if (!file || fputs("This header has SPar's annotations, so it is not precompiled.\n", file) < 0 || fclose(file))
        fatal_error(UNKNOWN_LOCATION, "cannot write %qs: %m", pch_file);
}

void register_deferred_hooks(const char *plugin) {
    register_callback(plugin, PLUGIN_FINISH_PARSE_FUNCTION, finish_template, NULL);
    register_callback(plugin, PLUGIN_FINISH, empty_precompiled_header, NULL);
}
