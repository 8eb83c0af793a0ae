#include "gcc-compat.h"

#include "syntax/clauses.h"
#include "syntax/stages.h"
#include "syntax/syntax.h"

#include "spar/limits.h"
#include "roots.h"

static const char STAGE[] = "spar_stage", UNVOUCHED[] = "spar unvouched";

static void parse_replicas(token_reader *reader, stage_options *result) {
    expect(reader, CPP_OPEN_PAREN, "'('");
    token count = peek(reader);
    if (!expect(reader, CPP_NUMBER, "a number") || !expect(reader, CPP_CLOSE_PAREN, "')'"))
        return;
    HOST_WIDE_INT replicas = tree_to_shwi(count.value);
    if ((replicas < 1 || replicas > SPAR_MOST_WORKERS) && first_failure(reader))
        error_at(count.location, "%<replicate%> takes a number from 1 to %d", SPAR_MOST_WORKERS);
    if (result->replicas && result->replicas != replicas && first_failure(reader))
        error_at(count.location, "%<replicate(%u)%> contradicts %<replicate(%u)%>", unsigned(replicas),
                 result->replicas);
    result->replicas = replicas;
}

static void report_unknown_option(token_reader *reader) {
    auto_vec<const char *> names;
    for (const char *name : {"replicate", "serial", "local", "gpu"})
        names.safe_push(name);
    add_clause_names(ANNOTATION_LOOP, &names);
    report_unknown_word(reader, "stage option", names);
}

static void parse_options(token_reader *reader, stage_options *result, annotation *loop_clauses) {
    location_t location = peek(reader).location;
    bool has_clauses = false;
    if (peek(reader).type == CPP_EOF)
        return;
    do {
        if (accept_word(reader, "replicate"))
            parse_replicas(reader, result);
        else if (accept_word(reader, "serial"))
            result->serial = true;
        else if (accept_word(reader, "local"))
            result->local = true;
        else if (accept_word(reader, "gpu"))
            result->gpu = true;
        else if (parse_clause(reader, loop_clauses))
            has_clauses = true;
        else
            report_unknown_option(reader);
    } while (accept(reader, CPP_COMMA));
    expect(reader, CPP_EOF, "','");
    if (result->serial && result->replicas && first_failure(reader))
        error_at(location, "a stage cannot be both %<serial%> and %<replicate%>; keep one");
    if (has_clauses && !result->gpu && first_failure(reader))
        error_at(location, "loop clauses in %<spar_stage%> need the option %<gpu%>");
}

/* With no `mark`, clauses are checked for syntax and dropped. */
static bool parse_arguments(tree arguments, location_t location, stage_options *result, annotation *mark = NULL,
                            name_lookup *lookup = NULL, void *scope = NULL) {
    if (!arguments)
        return true;
    annotation dropped = {};
    dropped.kind = ANNOTATION_LOOP;
    token_reader reader;
    reader.lookup = lookup;
    reader.scope = scope;
    read_string_tokens(&reader, TREE_STRING_POINTER(TREE_VALUE(arguments)), location);
    parse_options(&reader, result, mark ? mark : &dropped);
    dropped.clauses.release();
    return !reader.failed;
}

static bool parse_attributes(const_tree function, stage_options *result, annotation *mark = NULL,
                             name_lookup *lookup = NULL, void *scope = NULL) {
    for (tree attribute = DECL_ATTRIBUTES(function); (attribute = lookup_attribute(STAGE, attribute));
         attribute = TREE_CHAIN(attribute))
        if (!parse_arguments(TREE_VALUE(attribute), DECL_SOURCE_LOCATION(function), result, mark, lookup, scope))
            return false;
    return true;
}

bool is_stage(const_tree function) {
    return function && lookup_attribute(STAGE, DECL_ATTRIBUTES(function));
}

stage_options options_of_stage(const_tree function) {
    stage_options result = {};
    parse_attributes(function, &result);
    result.is_unvouched = lookup_attribute(UNVOUCHED, DECL_ATTRIBUTES(function));
    return result;
}

void copy_stage_options(const_tree from, tree to) {
    for (tree attribute = DECL_ATTRIBUTES(from); (attribute = lookup_attribute(STAGE, attribute));
         attribute = TREE_CHAIN(attribute))
        DECL_ATTRIBUTES(to) = tree_cons(TREE_PURPOSE(attribute), TREE_VALUE(attribute), DECL_ATTRIBUTES(to));
}

bool is_stage_of(const annotation *stream, const_tree function) {
    for (const_tree named : stream->stages)
        if (function && is_named_by(function, named))
            return true;
    return is_stage(function);
}

annotation *new_stage(location_t location, stage_options given, const char *name) {
    char text[64];
    snprintf(text, sizeof text, "line %d", expand_location(location).line);
    tree function = build_decl(location, FUNCTION_DECL, get_identifier(name ? name : text),
                               build_function_type_list(void_type_node, NULL_TREE));
    DECL_ARTIFICIAL(function) = DECL_EXTERNAL(function) = true;
    snprintf(text, sizeof text, "replicate(%u)", given.replicas);
    for (const char *option : {given.serial ? "serial" : "", given.local ? "local" : "", given.replicas ? text : ""})
        DECL_ATTRIBUTES(function) =
            tree_cons(get_identifier(STAGE), build_tree_list(NULL_TREE, build_string(strlen(option) + 1, option)),
                      DECL_ATTRIBUTES(function));
    if (given.is_unvouched)
        add_attribute(function, UNVOUCHED);
    annotation *mark = new_annotation(ANNOTATION_STAGE, location);
    mark->stages.safe_push(keep(function));
    return mark;
}

annotation *parse_stage(token_reader *reader, location_t location) {
    stage_options given = {};
    annotation dropped = {};
    dropped.kind = ANNOTATION_LOOP;
    parse_options(reader, &given, &dropped);
    dropped.clauses.release();
    if (given.gpu && first_failure(reader))
        error_at(location, "a statement cannot have the option %<gpu%>; put %<#pragma spar gpu%> before its loop");
    return reader->failed ? NULL : new_stage(location, given);
}

bool read_stage_clauses(tree function, annotation *mark, name_lookup *lookup, void *scope) {
    stage_options ignored = {};
    return parse_attributes(function, &ignored, mark, lookup, scope);
}

/* The attribute is applied before `function` is merged with an earlier declaration of its name. */
static bool check_stage(tree function, tree arguments) {
    location_t location = DECL_SOURCE_LOCATION(function);
    if (TREE_CODE(function) != FUNCTION_DECL) {
        error_at(location, "%<spar_stage%> applies to functions, and %qD is not one", function);
        return false;
    }
    if (arguments && (TREE_CHAIN(arguments) || !is_plain_string(TREE_VALUE(arguments)))) {
        error_at(location, "%<spar_stage%> takes one string of options, as in %<spar_stage(\"serial, local\")%>");
        return false;
    }
    tree earlier = lang_GNU_C() ? lookup_name(DECL_NAME(function)) : NULL_TREE;
    if (!earlier || earlier == function || TREE_CODE(earlier) != FUNCTION_DECL)
        earlier = NULL_TREE;
    stage_options combined = earlier ? options_of_stage(earlier) : stage_options();
    bool was_gpu = combined.gpu;
    if (!parse_attributes(function, &combined) || !parse_arguments(arguments, location, &combined))
        return false;
    if (earlier && DECL_INITIAL(earlier) && combined.gpu && !was_gpu) {
        error_at(location, "the option %<gpu%> comes after the definition of %qD; move it there", function);
        return false;
    }
    if (earlier && !is_stage(earlier))
        preparers.note_late_stage(earlier);
    return true;
}

tree handle_stage_attribute(tree *node, tree, tree arguments, int, bool *discard) {
    *discard = !check_stage(*node, arguments);
    return NULL_TREE;
}

tree handle_scoped_stage_attribute(tree *node, tree, tree arguments, int, bool *discard) {
    *discard = true;
    if (check_stage(*node, arguments))
        add_attribute(*node, STAGE, arguments);
    return NULL_TREE;
}
