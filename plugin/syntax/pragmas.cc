/* `#pragma spar`: parses the line and leaves a marker where it stood. */
#include "gcc-compat.h"

#include "cxx/front-end.h"
#include "syntax/clauses.h"
#include "syntax/markers.h"
#include "syntax/syntax.h"
#include "syntax/stages.h"
#include "syntax/deferred.h"

static tree look_up_in_parser(tree name, void *) {
    return lookup_name(name);
}

static void parse_clauses(token_reader *reader, annotation *mark) {
    while (peek(reader).type != CPP_EOF) {
        if (!parse_clause(reader, mark)) {
            auto_vec<const char *> names;
            add_clause_names(mark->kind, &names);
            report_unknown_word(reader, mark->kind == ANNOTATION_STREAM ? "stream clause" : "loop clause", names);
        }
        accept(reader, CPP_COMMA);
    }
}

tree parse_pragma(token_reader *reader) {
    location_t location = peek(reader).location;
    bool is_stream = accept_word(reader, "stream");
    bool is_stage = !is_stream && accept_word(reader, "stage");
    if (!is_stream && !is_stage && !accept_word(reader, "gpu")) {
        auto_vec<const char *> directives;
        directives.safe_push("stream");
        directives.safe_push("stage");
        directives.safe_push("gpu");
        report_unknown_word(reader, "SPar directive", directives);
        return NULL_TREE;
    }
    if (!current_function_decl || !cfun || (lang_GNU_C() && !building_stmt_list_p())) {
        error_at(location, "%<#pragma spar%> must stand before a loop, inside a function");
        return NULL_TREE;
    }
    if (is_stage) {
        const annotation *stage = parse_stage(reader, location);
        return stage ? build_marker(MARKER_PRAGMA, stage) : NULL_TREE;
    }
    annotation *mark = new_annotation(is_stream ? ANNOTATION_STREAM : ANNOTATION_LOOP, location);
    parse_clauses(reader, mark);
    if (reader->failed)
        return NULL_TREE;
    mark->end = reader->tokens[reader->tokens.length() - 2].location;
    return build_marker(MARKER_PRAGMA, mark);
}

static void handle_pragma(cpp_reader *) {
    token_reader reader;
    read_pragma_tokens(&reader);
    reader.lookup = look_up_in_parser;
    bool is_stage = peek(&reader).type == CPP_NAME && id_equal(peek(&reader).value, "stage");
    if (lang_GNU_CXX() && current_function_decl && cfun && building_stmt_list_p())
        defer_pragma(reader);
    else if (tree marker = parse_pragma(&reader))
        add_stmt(marker);
    else
        return;
    /* The parser would merge a block that declares nothing with the statements around it. */
    if (is_stage && lang_GNU_C())
        keep_next_level();
    else if (is_stage && !is_parsing_template())
        keep_next_block();
}

/* Registered without a namespace, so that an unknown directive reaches us and is not ignored. */
void register_pragmas(void *, void *) {
    c_register_pragma_with_expansion(NULL, "spar", handle_pragma);
}
