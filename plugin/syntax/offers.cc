#include "gcc-compat.h"

#include "syntax/offers.h"

clause clause_about(clause_kind kind, tree variable) {
    clause result = {};
    result.kind = kind;
    result.variable = variable;
    result.member = variable;
    return result;
}

const char *loop_words(const annotation *mark) {
    return mark->openmp ? "an OpenMP loop" : "a marked loop";
}

const char *clause_word_for(const annotation *mark, clause_kind kind) {
    return mark && mark->openmp && kind == CLAUSE_REDUCE ? "reduction" : clause_name(kind);
}

const char *operator_name(tree_code operation) {
    return operation == MIN_EXPR ? "min" : operation == MAX_EXPR ? "max" : op_symbol_code(operation);
}

static void print_clause(pretty_printer *text, const clause &wanted, const annotation *mark = NULL) {
    pp_string(text, clause_word_for(mark, wanted.kind));
    pp_left_paren(text);
    if (wanted.kind == CLAUSE_REDUCE) {
        pp_string(text, wanted.merge ? "MERGE" : operator_name(wanted.operation));
        pp_string(text, ": ");
    }
    pp_string(text, name_of(wanted.variable));
    if (wanted.elements.count)
        pp_string(text, mark && mark->openmp ? "[:COUNT]" : "[COUNT]");
    if (wanted.elements.columns)
        pp_string(text, "[COLUMNS]");
    if (wanted.init)
        pp_string(text, ": INIT, FINI");
    pp_string(text, ")");
}

static const char *legend_of(const clause &wanted) {
    if (wanted.init)
        return "; INIT sets up the copy of one worker, and FINI releases it";
    if (wanted.merge)
        return "; the copies start zeroed, and MERGE adds its second argument to its first";
    if (wanted.elements.columns)
        return ", for COUNT rows of COLUMNS elements";
    return wanted.elements.count ? ", with the number of elements for COUNT" : "";
}

void offer_clause(const annotation *mark, const clause &wanted, const char *condition) {
    pretty_printer text;
    pp_space(&text);
    print_clause(&text, wanted, mark);
    const char *spelled = pp_formatted_text(&text) + 1;
    const char *legend = legend_of(wanted);
    bool is_pragma = mark->end != UNKNOWN_LOCATION;
    gcc_rich_location place(mark->location);
    if (!condition && !*legend && is_pragma)
        place.add_fixit_insert_after(mark->end, pp_formatted_text(&text));
    inform(&place, "%s%sadd %qs%s%s", condition ? condition : "", condition ? ", " : "", spelled,
           is_pragma || mark->openmp ? "" : " to the options of the stage", legend);
}

void report_copies_without_value(const clause &given, location_t read) {
    auto_diagnostic_group group;
    error_at(
        given.location,
        "the copies that %qs makes of %qD lack its value from before the loop, which the loop reads and never sets",
        clause_name(given.kind), given.variable);
    if (read != UNKNOWN_LOCATION)
        inform(read, "it is read here");
    clause wanted = given;
    tree type = TREE_TYPE(given.variable);
    if (given.kind == CLAUSE_SCRATCH)
        wanted.init = PLACEHOLDER;
    else if (POINTER_TYPE_P(type) && COMPLETE_OR_VOID_TYPE_P(TREE_TYPE(type)))
        wanted.elements.count = PLACEHOLDER;
    else
        return inform(given.location, "move what the loop only reads into a variable that no clause names");
    pretty_printer text;
    print_clause(&text, wanted);
    inform(given.location, "if the loop changes the memory that it leads to, write %qs instead%s",
           pp_formatted_text(&text), legend_of(wanted));
    inform(given.location, "if not, drop it from the clause");
}
