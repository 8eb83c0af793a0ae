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

/* For each formula, `@a` stands for the formula a, `#a` for the number a, and `$a` for the name of argument a.  */
static const char *pattern_of(spar_operation operation) {
    switch (operation) {
    case SPAR_CONSTANT:
        return "#a";
    case SPAR_ARGUMENT:
        return "$a";
    case SPAR_ADD:
        return "(@a + @b)";
    case SPAR_SUBTRACT:
        return "(@a - @b)";
    case SPAR_MULTIPLY:
        return "@a * @b";
    case SPAR_DIVIDE:
        return "(@a / @b)";
    case SPAR_SHIFT_LEFT:
        return "(@a << @b)";
    case SPAR_SHIFT_RIGHT:
        return "(@a >> @b)";
    case SPAR_MASK:
        return "(@a & @b)";
    case SPAR_WRAP:
        return "wrap#b(@a)";
    case SPAR_LESS:
        return "(@a < @b)";
    case SPAR_EQUAL:
        return "(@a == @b)";
    case SPAR_SELECT:
        return "(@a ? @b : @c)";
    case SPAR_COUNTER:
        return "counter#a";
    case SPAR_TRIP:
        return "trip#b(0..@a)";
    case SPAR_ANY:
        return "any(0..@a)";
    case SPAR_ADDRESS:
    case SPAR_LOAD:
        break;
    }
    gcc_unreachable();
}

/* Formulas share their operands, so a deep one could be very long in full.  */
static void dump_formula(FILE *file, const loop_plan *loop, formula f, int depth = 0) {
    const int deepest = 8;
    if (f == UNKNOWN_FORMULA || depth > deepest) {
        fputs(f == UNKNOWN_FORMULA ? "?" : "...", file);
        return;
    }
    const spar_formula &content = loop->formulas[f];
    const HOST_WIDE_INT operands[] = {content.a, content.b, content.c};
    for (const char *at = pattern_of(spar_operation(content.operation)); *at; at++) {
        if (!strchr("@#$", *at)) {
            fputc(*at, file);
            continue;
        }
        char kind = *at++;
        HOST_WIDE_INT operand = operands[*at - 'a'];
        if (kind == '@')
            dump_formula(file, loop, operand, depth + 1);
        else if (kind == '#')
            fprintf(file, HOST_WIDE_INT_PRINT_DEC, operand);
        else
            fputs(name_of(loop->kernel.arguments[operand].parameter), file);
    }
}

static const char *name_of_access(int flags) {
    if (flags & SPAR_UNSEEN_CALL)
        return "unseen call";
    if (flags & SPAR_FETCH)
        return "fetch";
    if (flags & SPAR_POINTERS)
        return "row pointers";
    if (!(flags & SPAR_WRITE))
        return "read";
    return flags & SPAR_READ ? "update" : "write";
}

static void dump_access(FILE *file, const loop_plan *loop, const described_access &access) {
    fprintf(file, "  %s: ", name_of_access(access.flags));
    dump_formula(file, loop, access.size);
    fputs(" bytes at ", file);
    dump_formula(file, loop, access.address);
    if (!loop->formulas.is_constant(access.condition) || loop->formulas[access.condition].a == 0) {
        fputs(" if ", file);
        dump_formula(file, loop, access.condition);
    }
    fputc('\n', file);
}

void dump_iteration_plan(FILE *file, const loop_plan *loop) {
    const kernel_plan &kernel = loop->kernel;
    fprintf(file, ";; Plan of the iteration in %s, line %d\n", kernel.function_name, LOCATION_LINE(kernel.location));
    for (const kernel_argument &argument : kernel.arguments)
        dump_argument(file, argument);
    for (const described_access &access : loop->accesses)
        dump_access(file, loop, access);
    fputc('\n', file);
    dump_function_to_file(current_function_decl, file, dump_flags);
}
