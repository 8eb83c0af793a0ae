/* `#pragma spar`: parses the line and leaves a marker where it stood. */
#include "gcc-compat.h"

#include "syntax/clauses.h"
#include "syntax/markers.h"
#include "syntax/syntax.h"
#include "syntax/stages.h"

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

/* The parser would merge a block that declares nothing with the statements around it. */
static void handle_stage(token_reader *reader, location_t location) {
    annotation *mark = parse_stage(reader, location);
    if (!mark)
        return;
    add_stmt(build_marker(MARKER_PRAGMA, mark));
    keep_next_level();
}

static void handle_pragma(cpp_reader *) {
    token_reader reader;
    read_pragma_tokens(&reader);
    reader.lookup = look_up_in_parser;
    location_t location = peek(&reader).location;
    if (!require_c(location, "#pragma spar"))
        return;

    bool is_stream = accept_word(&reader, "stream");
    bool is_stage = !is_stream && accept_word(&reader, "stage");
    if (!is_stream && !is_stage && !accept_word(&reader, "gpu")) {
        auto_vec<const char *> directives;
        directives.safe_push("stream");
        directives.safe_push("stage");
        directives.safe_push("gpu");
        return report_unknown_word(&reader, "SPar directive", directives);
    }
    if (!current_function_decl || !cfun || !building_stmt_list_p()) {
        error_at(location, "%<#pragma spar%> must stand before a loop, inside a function");
        return;
    }
    if (is_stage)
        return handle_stage(&reader, location);
    annotation *mark = new_annotation(is_stream ? ANNOTATION_STREAM : ANNOTATION_LOOP, location);
    parse_clauses(&reader, mark);
    if (reader.failed)
        return;
    mark->end = reader.tokens[reader.tokens.length() - 2].location;
    add_stmt(build_marker(MARKER_PRAGMA, mark));
}

/* Registered without a namespace, so that an unknown directive reaches us and is not ignored. */
void register_pragmas(void *, void *) {
    c_register_pragma_with_expansion(NULL, "spar", handle_pragma);
}
