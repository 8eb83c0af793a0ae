/* Declares variables in every kind of storage, and builds expressions from those that a zone may use. */
#include <string.h>

#include "generator.h"

const char *new_name(const char *prefix) { return text("%s%u_%d", prefix, program.seed, program.names++); }

static const struct variable *note(const char *name, const struct type *type, enum kind kind, int zone) {
    program.variables[program.variable_count] = (struct variable){name, type, kind, zone};
    return &program.variables[program.variable_count++];
}

static void print_after_loop(const char *value) { add(AFTER_LOOP, "printf(\"%%u \", %s);\n", value); }

/* Declares a variable outside the loop, perhaps as a member of `holder`, and returns how to spell it. */
static const char *declare_outside(const char *prefix, const struct type *type, const char *holder) {
    const char *name = new_name(prefix), *bounds = type == ARRAY ? "[LENGTH]" : "";
    const char *declaration = text("%s %s%s;\n", type->name, name, bounds);
    switch (below(holder ? 8 : 6)) {
    case 0: add(FILE_SCOPE, "%s%s", ONE_OF("", "static "), declaration); break;
    case 1: add(LOCALS, "static %s", declaration); break;
    case 6:
    case 7:
        add(MEMBERS, "%s", declaration);
        name = text("%s%s", holder, name);
        break;
    default: add(LOCALS, "%s", declaration);
    }
    return name;
}

static const char *assignment(const char *name, const struct type *type, const char *value) {
    return type == ARRAY ? text("fill(%s, %s);\n", name, value)
                         : text("%s = %s;\n", name, expand(type->make, name, value));
}

static const struct variable *declare_outer(const char *prefix, const struct type *type, enum kind kind, int zone) {
    /* What a callee has done through a pointer stays done when a later part leaves the loop. */
    bool is_callees = zone % 2 || strstr(type->update, "&@"), may_be_ahead = program.last_jumper > 0 || program.exits;
    const char *name =
        declare_outside(prefix, type, (is_callees && may_be_ahead) || chance(50) ? "context." : "pointer->");
    add(LOCALS, "%s", assignment(name, type, text("(salt + %uu)", below(100))));
    if (chance(80))
        print_after_loop(expand(type->read, name, ""));
    else
        add(LOCALS, "(void)%s;\n", name);
    return note(name, type, kind, zone);
}

const struct variable *declare_state(int zone, const struct type *type) {
    return declare_outer("state", type, STATE, zone);
}

static void declare_table(int zone) {
    const char *name = new_name("table");
    if (chance(50)) {
        add(LOCALS, "unsigned %s[MOST_ITEMS + 2] = {0};\n", name);
    } else {
        add(LOCALS, "__attribute__((cleanup(release))) unsigned *%s = calloc(MOST_ITEMS + 2, sizeof(unsigned));\n",
            name);
    }
    print_after_loop(text("digest(%s, MOST_ITEMS + 2)", name));
    note(name, UNSIGNED, TABLE, zone);
}

static const struct type *type_or_array(void) { return chance(15) ? ARRAY : random_type(); }

void declare_outer_variables(void) {
    for (int count = below(3); count--;) declare_outer("constant", type_or_array(), CONSTANT, 0);
    for (int zone = 0; zone <= program.sink; zone += 2) {
        bool is_end = zone == 0 || zone == program.sink;
        for (int count = is_end || chance(50) ? below(4) : 0; count--;)
            if (zone > 0 && program.is_unordered)
                declare_outer("tally", UNSIGNED, TALLY, zone);
            else
                declare_state(zone, type_or_array());
        if (!program.is_endless && chance(15)) declare_table(zone);
    }
    if (program.is_unordered) declare_outer("tally", UNSIGNED, TALLY, program.sink);
}

static void declare_item_array(const char *name, const char *value) {
    switch (below(7)) {
    case 0: add(LOOP, "unsigned %s[LENGTH + %s %% 9];\n", name, value); break;
    case 1: add(LOOP, "unsigned *%s = (unsigned[LENGTH]){0};\n", name); break;
    case 2:
        add(LOOP, "__attribute__((cleanup(release))) unsigned *%s = malloc(LENGTH * sizeof(unsigned));\n", name);
        break;
    case 3:
        add(chance(30) ? FILE_SCOPE : LOCALS, "unsigned %s[LENGTH];\n", name);
        add(CLAUSES, " private(%s)", name);
        break;
    case 4:
        add(LOCALS, "unsigned %s_space[LENGTH + salt], *%s = %s_space;\n", name, name, name);
        add(CLAUSES, " private(%s[LENGTH + salt %% 2])", name);
        break;
    case 5:
        add(LOCALS, "unsigned %s[LENGTH + salt];\n", name);
        add(CLAUSES, " private(%s)", name);
        break;
    default: add(LOOP, "unsigned %s[LENGTH];\n", name);
    }
}

/* Declared before the loop, and assigned by every item that uses it. */
static const char *declare_survivor(const struct type *type, int zone) {
    const char *name = declare_outside("survivor", type, NULL);
    if ((program.is_unordered && zone > 0) || chance(30)) return name;
    add(LOCALS, "%s", assignment(name, type, "salt"));
    print_after_loop(expand(type->read, name, ""));
    return name;
}

void declare_item_variable(int zone) {
    const struct type *type = chance(25) ? ARRAY : random_type();
    const char *name = new_name("item"), *value = expression(zone);
    if (type == ARRAY) {
        declare_item_array(name, value);
    } else if (chance(40)) {
        name = declare_survivor(type, zone);
    } else if (type == UNSIGNED && !program.is_unordered && !program.exits && chance(25)) {
        add(LOOP, "__attribute__((cleanup(announce))) unsigned ");
    } else {
        add(LOOP, "%s ", type->name);
    }
    add(LOOP, "%s", assignment(name, type, value));
    note(name, type, ITEM, zone);
}

static bool is_readable(const struct variable *variable, int zone) {
    if (variable->kind == STATE)
        return variable->zone == zone || zone == WAY_OUT || (variable->zone < zone && variable->type != ARRAY);
    return variable->kind == CONSTANT || variable->kind == ITEM;
}

static const struct variable *random_variable(void) { return &program.variables[below(program.variable_count)]; }

const struct variable *random_writable(int zone) {
    for (int tries = 0; tries < 20 && program.variable_count; tries++) {
        const struct variable *variable = random_variable();
        if (variable->kind == ITEM || (variable->kind != CONSTANT && (variable->zone == zone || zone == WAY_OUT)))
            return variable;
    }
    return NULL;
}

const struct variable *random_item_variable(const struct type *type) {
    for (int tries = 0; tries < 20 && program.variable_count; tries++) {
        const struct variable *variable = random_variable();
        if (variable->kind == ITEM && (type ? variable->type == type : variable->type != ARRAY)) return variable;
    }
    return NULL;
}

/* A value that an earlier item left in errno reaches only the sink and the ways out. */
static bool may_read_errno(int zone) { return program.uses_errno && (program.clears_errno || zone >= program.sink); }

static const char *operand(int zone) {
    if (may_read_errno(zone) && chance(15)) return "(unsigned)errno";
    for (int tries = 0; tries < 4 && program.variable_count; tries++) {
        const struct variable *variable = random_variable();
        if (is_readable(variable, zone)) return expand(variable->type->read, variable->name, "");
    }
    return ONE_OF("i", "x", "salt", "7u");
}

const char *expression(int zone) {
    const char *left = chance(30) ? "x" : operand(zone), *right = chance(30) ? "i" : operand(zone);
    return expand(ONE_OF("(@ + $)", "(@ * 3u ^ $)", "mix(@ - $)", "(mix(@) % 2u ? $ : 5u)", "(@ + 1u)"), left, right);
}

const char *all_readable(int zone) {
    const char *sum = may_read_errno(zone) ? "x + (unsigned)errno" : "x";
    for (int i = 0; i < program.variable_count; i++) {
        const struct variable *variable = &program.variables[i];
        if (is_readable(variable, zone) && (variable->kind == ITEM || chance(40)))
            sum = text("(%s) * 31u + %s", sum, expand(variable->type->read, variable->name, ""));
    }
    return sum;
}
