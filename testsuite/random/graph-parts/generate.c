/* generate FIRST-SEED COUNT: prints a program with random struct types for each seed, and a stream over graphs of them.
   The source builds a graph, the stage digests it and changes it, and the sink digests it again and frees it.

   A node is a struct with an allocation of its own, which any number of links may lead to.  It owns its strings, boxes
   and arrays.  In the patterns below, @ is an element and $ is its type, its struct's name or the function that makes it.

   For some seeds the plugin sees the functions that walk the graph.  For the others it has only the types to go by, and
   the functions come from compiling the same file without it, with -DLIBRARY. */
#include <stdio.h>
#include <stdlib.h>

#include "../parts/generator.h"

enum { MOST_RECORDS = 5, MOST_MEMBERS = 6 };

enum action { FILL, DIGEST, CHANGE, CLEAR, ACTION_COUNT };

static const char *const ACTION_NAMES[] = {"fill", "digest", "change", "clear"};

struct element {
    const char *type;
    const char *actions[ACTION_COUNT];
};

static const struct element
    INTEGER = {"$", {"@ = ($)next(w);", "mix(w, @);", "if (chance(w, 30)) @ = ($)below(w, 3);", ""}},
    REAL = {"$", {"@ = below(w, 99999) / 8.0;", "mix(w, @ * 8);", "if (chance(w, 30)) @ += 0.5;", ""}},
    UNION = {"union { $ view; unsigned long words[2]; }",
             {"@.words[0] = next(w), @.words[1] = next(w);", "mix(w, @.view), mix(w, @.words[1]);",
              "if (chance(w, 30)) @.words[0] = next(w);", ""}},
    NESTED = {"struct $", {"fill_$(w, &@);", "digest_$(w, &@);", "change_$(w, &@);", "clear_$(w, &@);"}},
    LINK = {"struct $ *", {"@ = pick_$(w);", "follow_$(w, @);", "if (chance(w, 15)) @ = pick_$(w);", ""}},
    STRING = {"char *",
              {"@ = $(w);", "digest_text(w, @);", "if (chance(w, 30)) free_text(@), @ = $(w); else edit_text(w, @);",
               "free_text(@);"}},
    BOX = {"$ *",
           {"@ = chance(w, 70) ? malloc(sizeof *@) : NULL; if (@) *@ = below(w, 999);", "mix(w, @ ? *@ : 7777);",
            "if (chance(w, 20)) free(@), @ = NULL; else if (@) *@ += 1;", "free(@);"}};

enum form { SINGLE, BIT_FIELD, FIXED, COUNTED, FLEXIBLE };

struct member {
    const char *name;
    enum form form;
    const struct element *element;
    const char *argument; /* for $ */
    int size;             /* a bit-field's width, a fixed array's length, or the factor in a counted array's */
};

struct record {
    const char *name;
    bool is_flexible;
    int member_count;
    struct member members[MOST_MEMBERS];
};

static struct record records[MOST_RECORDS];
static int record_count;
static bool
    is_seen; /* then nothing static is pointed to, since the race checks would take it that the stage frees it */

/* Choosing types */

static const char *integer_type(void) {
    return ONE_OF("char", "signed char", "unsigned char", "short", "int", "unsigned", "long", "unsigned long long");
}

static void choose_element(struct member *member, int record) {
    int earlier = record ? (int)below(record) : -1;
    unsigned choice = below(10);
    member->element = &INTEGER, member->argument = integer_type();
    if (choice == 0) member->argument = ONE_OF("bool", "__int128");
    if (choice == 1) member->element = &REAL, member->argument = ONE_OF("float", "double", "long double");
    if (choice == 2) member->element = &UNION;
    if (choice == 3) member->element = &STRING, member->argument = is_seen ? "heap_text" : "any_text";
    if (choice == 4) member->element = &BOX, member->argument = ONE_OF("short", "int", "long", "double");
    if (choice == 5 || choice == 6) member->element = &LINK, member->argument = records[below(record_count)].name;
    if ((choice == 7 || choice == 8) && earlier >= 0 && !records[earlier].is_flexible)
        member->element = &NESTED, member->argument = records[earlier].name;
}

static void choose_members(int index) {
    struct record *record = &records[index];
    record->is_flexible = chance(25);
    record->member_count = 2 + below(MOST_MEMBERS - 1);
    for (int k = 0; k < record->member_count; k++) {
        struct member *member = &record->members[k];
        *member = (struct member){.name = text("m%d", k), .size = 1 + below(3)};
        choose_element(member, index);
        member->form = chance(50) ? SINGLE : chance(35) ? FIXED : COUNTED;
        if (chance(12))
            *member = (struct member){member->name, BIT_FIELD, &INTEGER, ONE_OF("int", "unsigned"), 3 + below(29)};
    }
    /* Every type leads somewhere, or most graphs would be one node. */
    struct member *link = &record->members[below(record->member_count)];
    *link = (struct member){link->name, chance(60) ? SINGLE : FIXED, &LINK, records[below(record_count)].name, 2};
    struct member *last = &record->members[record->member_count - 1];
    if (record->is_flexible) last->form = FLEXIBLE, last->size = 1;
}

/* Writing types and their functions */

static void declare_member(const struct member *member) {
    const char *type = expand(member->element->type, "", member->argument), *name = member->name;
    const char *count = text("%s %s_n;", ONE_OF("int", "unsigned short", "long", "size_t"), name);
    const char *length = member->size == 1 ? text("%s_n", name) : text("%s_n * %d", name, member->size);
    bool count_is_first = chance(50);
    switch (member->form) {
    case SINGLE: printf("    %s %s;\n", type, name); break;
    case BIT_FIELD: printf("    %s %s : %d;\n", type, name, member->size); break;
    case FIXED: printf("    %s %s[%d];\n", type, name, member->size); break;
    case COUNTED:
        printf("    %s %s *%s SPAR_LEN(\"%s\"); %s\n", count_is_first ? count : "", type, name, length,
               count_is_first ? "" : count);
        break;
    case FLEXIBLE: printf("    %s %s %s[] SPAR_LEN(\"%s\");\n", count, type, name, length); break;
    }
}

static const char *length_of(const struct member *member) {
    return member->form == FIXED ? text("%d", member->size) : text("(long)p->%s_n * %d", member->name, member->size);
}

static void act_on_range(enum action action, const struct member *member, const char *first, const char *end) {
    const char *code = expand(member->element->actions[action], text("p->%s[i]", member->name), member->argument);
    if (*code) printf("    for (long i = %s; i < %s; i++) { %s }\n", first, end, code);
}

static void act(enum action action, const struct member *member);

static const char *new_length(const struct member *member) {
    return text("some_length(w, %d)", member->element == &INTEGER || member->element == &REAL);
}

/* Reallocates a counted array, replaces it, or changes its elements. */
static void change_counted(const struct member *member) {
    const char *name = member->name, *length = length_of(member);
    printf("    if (chance(w, 25)) {\n    long before = %s;\n    p->%s_n = %s;\n", length, name, new_length(member));
    act_on_range(CLEAR, member, length, "before");
    printf("    p->%s = realloc(p->%s, %s * sizeof *p->%s + 1);\n", name, name, length, name);
    act_on_range(FILL, member, "before", length);
    printf("    } else if (chance(w, 20)) {\n");
    act(CLEAR, member);
    act(FILL, member);
    printf("    } else {\n");
    act_on_range(CHANGE, member, "0", length);
    printf("    }\n");
}

static void act(enum action action, const struct member *member) {
    const char *name = member->name;
    if (member->form == SINGLE || member->form == BIT_FIELD) {
        printf("    %s\n", expand(member->element->actions[action], text("p->%s", name), member->argument));
        return;
    }
    bool is_counted = member->form == COUNTED;
    if (is_counted && action == CHANGE) {
        change_counted(member);
        return;
    }
    if (is_counted && action == FILL)
        printf("    p->%s_n = %s;\n    p->%s = new_array(w, %s * sizeof *p->%s);\n", name, new_length(member), name,
               length_of(member), name);
    if (is_counted && action == DIGEST) printf("    mix(w, !p->%s);\n", name);
    if (action == DIGEST) printf("    mix(w, %s);\n", length_of(member));
    act_on_range(action, member, "0", length_of(member));
    if (is_counted && action == CLEAR) printf("    free(p->%s);\n", name);
}

/* A new node is entered in the walk, which fills it later. */
static void write_links(int index) {
    const struct record *record = &records[index];
    const char *name = record->name, *tail = record->members[record->member_count - 1].name;
    printf("static const struct %s static_%s;\n", name, name);
    printf("static inline struct %s *new_%s(struct walk *w) {\n", name, name);
    if (record->is_flexible) {
        printf("    unsigned n = below(w, 5);\n    struct %s *p = malloc(sizeof *p + n * sizeof p->%s[0]);\n", name,
               tail);
        printf("    p->%s_n = n;\n", tail);
    } else {
        printf("    struct %s *p = malloc(sizeof *p);\n", name);
    }
    printf("    enter(w, p, %d);\n    return p;\n}\n", index);
    printf("static inline struct %s *pick_%s(struct walk *w) {\n", name, name);
    if (!is_seen) printf("    if (chance(w, 4)) return (struct %s *)&static_%s;\n", name, name);
    printf("    if (chance(w, w->sharing)) return old_node(w, %d);\n"
           "    return w->count < w->budget && chance(w, 95) ? new_%s(w) : NULL;\n}\n",
           index, name);
    printf("static inline void follow_%s(struct walk *w, struct %s *p) {\n"
           "    mix(w, !p ? 1000 : p == &static_%s ? 1001 : enter(w, p, %d));\n}\n",
           name, name, name, index);
}

static void write_action(unsigned seed, enum action action) {
    const char *verb = ACTION_NAMES[action];
    for (const struct record *record = records; record < records + record_count; record++) {
        printf("static void %s_%s(struct walk *w, struct %s *p) {\n", verb, record->name, record->name);
        for (int k = 0; k < record->member_count; k++) act(action, &record->members[k]);
        printf("}\n");
    }
    printf("static void %s_node%u(struct walk *w, unsigned k) {\n", verb, seed);
    for (int k = 0; k < record_count; k++)
        printf("    if (w->types[k] == %d) %s_%s(w, w->nodes[k]);\n", k, verb, records[k].name);
    printf("}\n");
}

/* Writing the stream.  Here @ is the seed, and $ the root's type. */

static const char PROTOTYPES[] = "struct $ *build@(int item);\n"
                                 "unsigned long transform@(struct $ **root, bool may_move);\n"
                                 "void finish@(struct $ *root, unsigned long seen);\n";

static const char WHOLE_GRAPHS[] =
    "struct $ *build@(int item) {\n"
    "    struct walk w;\n"
    "    start_walk(&w, @ * 1000UL + item);\n"
    "    struct $ *root = new_$(&w);\n"
    "    for (unsigned k = 0; k < w.count; k++) fill_node@(&w, k);\n"
    "    return root;\n"
    "}\n"
    "static void survey@(struct walk *w, struct $ *root) {\n"
    "    start_walk(w, 0);\n"
    "    follow_$(w, root);\n"
    "    for (unsigned k = 0; k < w->count; k++) digest_node@(w, k);\n"
    "}\n"
    "unsigned long transform@(struct $ **root, bool may_move) {\n"
    "    struct walk w, after;\n"
    "    begin_stage();\n"
    "    survey@(&w, *root);\n"
    "    unsigned old = w.count;\n"
    "    w.state = w.digest, w.budget = old + below(&w, 12), w.sharing = 40;\n"
    "    for (unsigned k = 0; k < old; k++) change_node@(&w, k);\n"
    "    if (may_move && chance(&w, 30)) *root = pick_$(&w);\n"
    "    for (unsigned k = old; k < w.count; k++) fill_node@(&w, k);\n"
    "    survey@(&after, *root);\n"
    "    for (unsigned k = 0; k < w.count; k++)\n"
    "        if (position_of(&after, w.nodes[k]) == after.count) clear_node@(&w, k), free(w.nodes[k]);\n"
    "    return w.digest;\n"
    "}\n"
    "void finish@(struct $ *root, unsigned long seen) {\n"
    "    struct walk w;\n"
    "    survey@(&w, root);\n"
    "    printf(\"seed @: stage saw %lx, sink saw %lx in %u nodes\\n\", seen, w.digest, w.count);\n"
    "    for (unsigned k = 0; k < w.count; k++) clear_node@(&w, k), free(w.nodes[k]);\n"
    "}\n";

static const struct {
    const char *definition, *call;
} STAGES[] = {
    {"unsigned long stage@(struct $ *root) { return transform@(&root, false); }", "seen = stage@(root)"},
    {"unsigned long stage@(struct $ **root) { return transform@(root, true); }", "seen = stage@(&root)"},
    {"struct $ *stage@(struct $ *root, unsigned long *seen) { *seen += transform@(&root, true); return root; }",
     "root = stage@(root, &seen)"},
};

static void write_functions(unsigned seed, const char *root) {
    static const enum action CALLEES_FIRST[] = {FILL, DIGEST, CLEAR, CHANGE};
    const char *number = text("%u", seed);
    fputs(expand(PROTOTYPES, number, root), stdout);
    puts(is_seen ? "#ifndef LIBRARY" : "#ifndef _SPAR");
    for (int k = 0; k < record_count; k++) write_links(k);
    for (int k = 0; k < ACTION_COUNT; k++) write_action(seed, CALLEES_FIRST[k]);
    fputs(expand(WHOLE_GRAPHS, number, root), stdout);
    puts("#endif");
}

static void write_stream(unsigned seed, const char *root) {
    const char *number = text("%u", seed);
    int stage = below(sizeof STAGES / sizeof *STAGES);
    printf("#ifndef LIBRARY\nSPAR_STAGE static %s\n", expand(STAGES[stage].definition, number, root));
    printf("static void run%u(void) {\n#pragma spar stream\n    for (int i = 0; i < ITEMS; i++) {\n", seed);
    printf("        struct %s *root = build%u(i);\n        unsigned long seen = 0;\n", root, seed);
    for (int calls = 1 + chance(25); calls--;) printf("        %s;\n", expand(STAGES[stage].call, number, root));
    printf("        finish%u(root, seen);\n    }\n}\n#endif\n", seed);
}

static void write_seed(unsigned seed) {
    forget_text();
    start_choices(seed);
    is_seen = chance(30);
    record_count = is_seen ? 1 : 1 + below(MOST_RECORDS);
    for (int k = 0; k < record_count; k++) records[k].name = text("s%u_%d", seed, k);
    printf("\n/* seed %u */\n", seed);
    for (int k = 0; k < record_count; k++) {
        choose_members(k);
        printf("struct %s {\n", records[k].name);
        for (int m = 0; m < records[k].member_count; m++) declare_member(&records[k].members[m]);
        printf("};\n");
    }
    const char *root = records[below(record_count)].name;
    write_functions(seed, root);
    write_stream(seed, root);
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: generate FIRST-SEED COUNT\n", stderr);
        return 2;
    }
    unsigned first = atoi(argv[1]), end = first + atoi(argv[2]);
    puts("#include \"prelude.h\"");
    for (unsigned seed = first; seed < end; seed++) write_seed(seed);
    puts("\n#ifndef LIBRARY\nint main(void) {");
    for (unsigned seed = first; seed < end; seed++) printf("    run%u();\n", seed);
    puts("}\n#endif");
}
