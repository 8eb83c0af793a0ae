/* A marked loop's two plans, for -fdump-ipa-all. */
#include "gcc-compat.h"

#include "loop/plan/body.h"
#include "loop/plan/plan.h"

static void dump_variable(FILE *file, const char *role, tree variable, const char *remark) {
    fprintf(file, "  %s ", role);
    print_generic_expr(file, variable, dump_flags);
    fprintf(file, "%s\n", remark);
}

void dump_body_plan(FILE *file, const loop_body &body) {
    const annotation *mark = body.nest->mark;
    fprintf(file, ";; Plan of the marked loop in %s, line %d\n", name_of(mark->function),
            LOCATION_LINE(mark->location));
    for (unsigned d = 0; d < body.nest->depth; d++) {
        const loop_level &level = body.nest->levels[d];
        fprintf(file, "  level %s: first ", name_of(level.index));
        print_generic_expr(file, level.first, dump_flags);
        fputs(", step ", file);
        print_generic_expr(file, level.step, dump_flags);
        fputs(", count ", file);
        print_generic_expr(file, level.count, dump_flags);
        fputc('\n', file);
    }
    for (const capture &captured : body.captures)
        dump_variable(file, "capture", captured.variable, captured.by_reference ? ", by reference" : ", by value");
    for (tree variable : body.privates)
        dump_variable(file, "private", variable, "");
    for (const last_value &result : body.last_values)
        dump_variable(file, "last value", result.reference, result.kind == ASSIGNED_ALWAYS ? ", always assigned" : "");
    for (const copied_variable &copied : body.copies)
        dump_variable(file, "copy", copied.given->variable, copied.given->kind == CLAUSE_REDUCE ? ", reduced" : "");
    fputc('\n', file);
}

static const char *name_of_source(spar_source source) {
    switch (source) {
    case SPAR_FROM_CONTEXT:
        return "loaded from the context";
    case SPAR_IN_CONTEXT:
        return "points into the context";
    case SPAR_FROM_ADDRESS:
        return "the address of a global";
    case SPAR_FROM_MEMORY:
        return "fetched before the loop";
    case SPAR_FROM_ROWS:
        return "gathered rows";
    default:
        return "the runtime's memory";
    }
}

static void dump_argument(FILE *file, const kernel_argument &argument) {
    fprintf(file, "  argument %s: %s", name_of(argument.parameter), name_of_source(argument.source));
    if (argument.reads)
        fputs(", read", file);
    if (argument.writes)
        fputs(", written", file);
    fputc('\n', file);
}

void dump_iteration_plan(FILE *file, const loop_plan *loop) {
    const kernel_plan &kernel = loop->kernel;
    fprintf(file, ";; Plan of the iteration in %s, line %d\n", kernel.function_name, LOCATION_LINE(kernel.location));
    for (const kernel_argument &argument : kernel.arguments)
        dump_argument(file, argument);
    fputc('\n', file);
    dump_function_to_file(current_function_decl, file, dump_flags);
}
