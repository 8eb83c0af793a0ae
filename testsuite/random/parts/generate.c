/* generate FIRST COUNT prints a C file with a random stream program for each of COUNT seeds. */
#include <stdio.h>
#include <stdlib.h>

#include "generator.h"

struct program program;

static void choose_reduction(void) {
    static const struct {
        const char *operation, *update;
    } reductions[] = {{"+", "@ += $"},
                      {"*", "@ *= $ | 1"},
                      {"^", "@ ^= $"},
                      {"|", "@ |= 1u << $ % 29"},
                      {"&", "@ &= ~(1u << $ % 29)"},
                      {"min", "if ($ < @) @ = $"},
                      {"max", "@ = $ > @ ? $ : @"}};
    unsigned which = chance(40) ? 0 : below(sizeof reductions / sizeof *reductions);
    add(LOCALS, "unsigned reduced = 0x5555555 + salt;\n");
    add(CLAUSES, " reduce(%s: reduced)", reductions[which].operation);
    add(AFTER_LOOP, "printf(\"%%u \", reduced);\n");
    program.reduction = reductions[which].update;
    if (which == 0) program.sum = "reduced";
}

static void choose_merge(void) {
    add(LOCALS, "struct pair merged = {salt, 0};\n");
    add(CLAUSES, " reduce(merge: merged)");
    add(AFTER_LOOP, "printf(\"%%u \", merged.first);\n");
    program.sum = "merged.first";
}

static void choose_features(void) {
    program.sink = 2 + 2 * below(chance(50) ? 2 : 4);
    program.is_unordered = chance(10);
    bool reduces = chance(20), only_source_jumps = reduces || program.is_unordered;
    program.last_jumper = chance(25) ? -1 : only_source_jumps ? 0 : program.sink;
    program.exits = !program.is_unordered && chance(20);
    program.is_endless = program.last_jumper > 0 && chance(10);
    program.uses_errno = !program.is_unordered && chance(20);
    program.clears_errno = program.uses_errno && chance(50);
    program.has_scratch = chance(12);

    if (reduces) (chance(80) ? choose_reduction : choose_merge)();
    if (program.is_unordered) add(CLAUSES, " unordered");
    if (chance(20)) add(CLAUSES, " workers(%s)", ONE_OF("1", "2", "salt % 4", "7"));
    if (chance(25)) add(CLAUSES, " window(%s)", ONE_OF("1", "2", "salt + 1", "300"));
    if (program.uses_errno) add(AFTER_LOOP, "printf(\"%%d \", errno);\n");
    if (!program.has_scratch) return;
    add(LOCALS, "__attribute__((cleanup(stop))) struct engine engine;\nstart(&engine);\n");
    add(CLAUSES, " scratch(engine: start, stop)");
}

static void write_loop(void) {
    static const struct {
        const char *head, *opening, *tail;
    } forms[] = {
        {"for (;; i++)", "", "}"},
        {"for (i = 0; i < count; i++)", "", "}"},
        {"for (unsigned i = 0; i < count; i++)", "", "}"},
        {"for (i = count; i > 0; i--)", "", "}"},
        {"while (i++ < count)", "", "}"},
        {"while (take(&i, count))", "", "}"},
        {"do", "", "} while (++i < count);"},
        {"for (;;)", "if (++i > count) break;\n", "}"},
        {"do", "", "} while (0);"},
    };
    unsigned form = program.is_endless ? 0 : 1 + below(sizeof forms / sizeof *forms - (chance(30) ? 1 : 2));
    add(LOOP, "%s ", forms[form].head);
    write_body(forms[form].opening);
    add(LOOP, "%s\n", forms[form].tail);
}

static void print_program(unsigned seed) {
    forget_text();
    start_choices(seed);
    program = (struct program){.seed = seed};
    choose_features();
    declare_outer_variables();
    write_loop();
    bool repeats = chance(15);

    printf("\n%sstruct context%u {\nint first;\n%s};\n\n", section_text(FILE_SCOPE), seed, section_text(MEMBERS));
    printf("static unsigned loop%u(unsigned count, unsigned rarity, unsigned salt, struct context%u *pointer) {\n",
           seed, seed);
    printf("struct context%u context __attribute__((unused));\nunsigned i = 0;\n%s", seed, section_text(LOCALS));
    printf("errno = 0;\n%s", repeats ? "for (int round = 0; round < 2; round++, i = 0) {\n" : "");
    printf("#pragma spar stream%s\n%s", section_text(CLAUSES), section_text(LOOP));
    printf("%ssalt = 0;\nout: __attribute__((unused));\n%sreturn i + salt;\n}\n\n", repeats ? "}\n" : "",
           section_text(AFTER_LOOP));
    printf("static unsigned program%u(unsigned count, unsigned rarity, unsigned salt) {\n", seed);
    printf("return loop%u(count, rarity, salt, &(struct context%u){0});\n}\n", seed, seed);
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: generate FIRST-SEED COUNT\n", stderr);
        return 2;
    }
    unsigned first = strtoul(argv[1], NULL, 10), end = first + strtoul(argv[2], NULL, 10);
    puts("#include \"prelude.h\"");
    for (unsigned seed = first; seed < end; seed++) print_program(seed);
    puts("\nint main(void) {");
    for (unsigned seed = first; seed < end; seed++) printf("run(%u, program%u);\n", seed, seed);
    puts("}");
}
