/* Writes a loop's body, zone by zone. */
#include <stddef.h>

#include "generator.h"

/* Statements nest no deeper. */
enum { DEEPEST = 2 };

static void write_statements(int zone, int depth, int most);

static const char *condition(int zone) {
    const char *first = expression(zone), *second = expression(zone);
    return expand(
        ONE_OF("mix(@ + i) % 3 == 0", "mix(@ + i) % 2 && mix($) % 3", "mix(@ + i) % 5 == 0 || mix($ + i) % 7 == 1"),
        first, second);
}

static const char *rare_condition(int zone) { return text("mix(%s + i * 77u) %% rarity == 1", expression(zone)); }

static void write_update(int zone, const char *value) {
    const struct variable *target = random_writable(zone);
    const char *pattern = !target                               ? "x += $"
                          : target->kind == TABLE               ? "@[i] = $"
                          : target->kind == TALLY               ? "@ += $"
                          : target->type != ARRAY && chance(30) ? text("@ = %s", target->type->make)
                                                                : target->type->update;
    add(LOOP, "%s;\n", expand(pattern, target ? target->name : "", value));
}

static void write_output(int zone) {
    if (!program.is_unordered || zone == WAY_OUT) {
        add(LOOP, "printf(\"%%u\\n\", %s);\n", all_readable(zone));
        return;
    }
    int last = program.variable_count;
    while (program.variables[--last].kind != TALLY) continue;
    add(LOOP, "%s += %s;\n", program.variables[last].name, all_readable(zone));
}

static void write_way_out(int zone) {
    bool jumps = zone <= program.last_jumper && (!program.exits || chance(70));
    if (!jumps && !program.exits) return;
    if (!jumps && chance(30)) {
        const char *ends = rare_condition(zone);
        add(LOOP, "end_if(%s, %s);\n", ends, expression(zone));
        return;
    }
    add(LOOP, "if (%s) {\n", rare_condition(zone));
    for (int count = below(3); count--;)
        if (chance(50))
            write_output(WAY_OUT);
        else
            write_update(WAY_OUT, expression(WAY_OUT));
    if (jumps && chance(20)) add(LOOP, "if (%s) goto out;\n", condition(WAY_OUT));
    const char *value = expression(WAY_OUT);
    add(LOOP, "%s;\n}\n",
        expand(jumps ? ONE_OF("break", "break", "goto out", "return $")
                     : ONE_OF("exit($ % 100)", "errx($ % 100, \"end\")"),
               "", value));
}

/* The item skips the remaining stages, with some work for this zone and then some for the sink. */
static void write_drop(int zone) {
    add(LOOP, "if (%s) {\n", condition(zone));
    write_statements(zone, DEEPEST, 2);
    if (program.last_jumper != 0 && chance(20)) write_way_out(zone);
    if (chance(50)) {
        write_statements(program.sink, DEEPEST, 2);
        if (chance(15)) write_way_out(program.sink);
        write_output(program.sink);
    }
    add(LOOP, "%s;\n}\n", ONE_OF("continue", "continue", "goto next"));
}

static void write_compound(int zone, int depth) {
    switch (below(3)) {
    case 0:
        add(LOOP, "if (%s) {\n", condition(zone));
        write_statements(zone, depth + 1, 2);
        if (depth == 0 && chance(20)) write_way_out(zone);
        add(LOOP, "} else {\n");
        write_statements(zone, depth + 1, 1);
        break;
    case 1:
        add(LOOP, "for (unsigned k = %s %% 4; k--;) {\n", expression(zone));
        write_statements(zone, DEEPEST, 2);
        if (chance(30)) add(LOOP, "if (%s) %s;\n", condition(zone), ONE_OF("break", "continue"));
        if (depth == 0 && zone <= program.last_jumper && chance(30))
            add(LOOP, "if (%s) goto out;\n", rare_condition(zone));
        break;
    default:
        add(LOOP, "switch (%s %% 5) {\ncase 0:\n", expression(zone));
        write_statements(zone, DEEPEST, 1);
        add(LOOP, "%s;\ncase 2 ... 3:\n", ONE_OF("break", "__attribute__((fallthrough))"));
        write_statements(zone, DEEPEST, 1);
        add(LOOP, "break;\n");
    }
    add(LOOP, "}\n");
}

static void write_statements(int zone, int depth, int most) {
    for (int count = below(most + 1); count--;)
        if (depth < DEEPEST && chance(25))
            write_compound(zone, depth);
        else if (program.reduction && chance(25))
            add(LOOP, "%s;\n", expand(program.reduction, "reduced", expression(zone)));
        else if (program.uses_errno && chance(10))
            add(LOOP, "errno = mix(%s) %% 4;\n", expression(zone));
        else
            write_update(zone, expression(zone));
}

static void write_zone(int zone) {
    for (int count = below(zone == 0 || zone == program.sink ? 5 : 4); count--;)
        if (chance(30))
            declare_item_variable(zone);
        else if (chance(20))
            write_drop(zone);
        else if (chance(30))
            write_way_out(zone);
        else
            write_statements(zone, 0, 2);
}

static const char *define_stage(const struct type *result, const struct type *parameter) {
    const char *name = new_name("stage");
    const char *options = ONE_OF("", "", "", "", "(\"serial\")", "(\"replicate(2)\")", "(\"replicate(6)\")");
    add(FILE_SCOPE, "STAGE(%s) %s %s(%s in, unsigned x) {\nx = dawdle(x + %s);\nreturn %s;\n}\n", options, result->name,
        name, parameter->name, expand(parameter->read, "in", ""), expand(result->make, "", "x"));
    return name;
}

static const char *call_of_new_stage(const struct type *result, const char *value) {
    const struct variable *argument = random_item_variable(NULL);
    const char *name = define_stage(result, argument ? argument->type : UNSIGNED);
    return text("%s(%s, %s)", name, argument ? argument->name : "x", value);
}

/* A call that gives an unsigned value.  Its arguments are the code before the stage. */
static const char *stage_call(int zone, const char *state) {
    const char *value = expression(zone - 1);
    if (state) return text("advance(&%s, %s)", state, value);
    if (program.exits && chance(25)) return text("or_end(%s, %s)", value, rare_condition(zone - 1));
    if (program.uses_errno && chance(50)) return text("or_fail(%s)", value);
    if (program.has_scratch && chance(50)) return text("drive(&engine, %s)", value);
    if (chance(8))
        return text("(%s ? %s : %s)", condition(zone - 1), call_of_new_stage(UNSIGNED, value),
                    chance(50) ? "x" : "inner_step(x)");
    if (chance(8)) return text("inner_step(%s)", call_of_new_stage(UNSIGNED, value));
    if (chance(4)) return text("inner_stream(%s)", value);
    return call_of_new_stage(UNSIGNED, value);
}

static void write_stage_statement(int zone, const char *state) {
    const struct variable *item = state ? NULL : random_item_variable(chance(30) ? ARRAY : NULL);
    if (!state && program.sum && chance(50))
        add(LOOP, "add_to(&%s, %s);\n", program.sum, expression(zone - 1));
    else if (item && item->type == ARRAY)
        add(LOOP, "rework(%s, %s);\n", item->name, expression(zone - 1));
    else if (item && item->type == UNSIGNED && chance(30))
        add(LOOP, "overwrite(&%s, %s);\n", item->name, expression(zone - 1));
    else if (item && chance(50))
        add(LOOP, "%s = %s;\n", item->name, call_of_new_stage(item->type, expression(zone - 1)));
    else if (chance(50))
        add(LOOP, "x = %s;\n", stage_call(zone, state));
    else if (chance(15))
        add(LOOP, "if (%s %% 3 == 0) %s;\n", stage_call(zone, state), ONE_OF("continue", "x++"));
    else
        write_update(zone + 1, stage_call(zone, state));
}

/* It has work for the zone before the stage, then for the zone after. */
static void write_arm_without_stage(int zone) {
    if (chance(50)) {
        write_statements(zone - 1, DEEPEST, 2);
        if (chance(20) && program.last_jumper != 0) write_way_out(zone - 1); /* the arm may be the sink's */
    }
    write_statements(zone + 1, DEEPEST, 1);
}

static void write_stage(int zone) {
    bool is_serial = !program.is_unordered && chance(15);
    const char *state = is_serial ? declare_state(zone, UNSIGNED)->name : NULL;
    if (chance(55)) {
        write_stage_statement(zone, state);
    } else if (chance(15)) {
        add(LOOP, "if (%s) {\n", condition(zone - 1));
        write_arm_without_stage(zone);
        add(LOOP, "} else {\n");
        write_stage_statement(zone, state);
        write_statements(zone + 1, 1, 2);
        add(LOOP, "}\n");
    } else if (chance(65)) {
        add(LOOP, "if (%s) {\n", condition(zone - 1));
        write_stage_statement(zone, state);
        add(LOOP, "} else {\n");
        write_arm_without_stage(zone);
        add(LOOP, "}\n");
    } else {
        add(LOOP, "switch (mix(%s + i) %% 6) {\n", expression(zone - 1));
        for (int arm = 0; arm < 3; arm++) {
            add(LOOP, "%s:\n", arm == 2 && chance(50) ? "default" : text("case %d", arm));
            write_stage_statement(zone, NULL);
            add(LOOP, "%s;\n", arm ? ONE_OF("break", "break", "continue") : "break");
        }
        add(LOOP, "}\n");
    }
}

/* State that only a branch without a stage wrote would belong to a later part, and so lose its order. */
static void tie_state_to_source(void) {
    for (int i = 0; i < program.variable_count; i++) {
        const struct variable *state = &program.variables[i];
        if (state->kind == STATE) add(LOOP, "%s;\n", expand(state->type->update, state->name, "x"));
    }
}

void write_body(const char *opening) {
    add(LOOP, "{\n%s{\nunsigned x = mix(i + salt);\n%s", opening, program.clears_errno ? "errno = 0;\n" : "");
    if (program.is_unordered) tie_state_to_source();
    for (int zone = 0; zone <= program.sink; zone++)
        if (zone % 2)
            write_stage(zone);
        else
            write_zone(zone);
    write_output(program.sink);
    if (program.is_endless) add(LOOP, "if (i >= count) break;\n");
    add(LOOP, "}\nnext: __attribute__((unused));\n");
}
