/* A generated loop is a row of zones: the source (0), a stage (1), the code after it (2), and so on up to the sink.
   Each variable belongs to a zone, which is how the generator keeps to the rules for variables. */
#ifndef GENERATOR_H
#define GENERATOR_H

#include <stdbool.h>

/* choices.c */
void start_choices(unsigned seed);
unsigned below(unsigned limit);
bool chance(unsigned percent);
#define ONE_OF(...) (((const char *[]){__VA_ARGS__})[below(sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *))])

/* text.c.  Strings live until forget_text. */
__attribute__((format(printf, 1, 2))) const char *text(const char *format, ...);
void forget_text(void);

/* Replaces each @ with `name`, and each $ with `value`. */
const char *expand(const char *pattern, const char *name, const char *value);

enum section { FILE_SCOPE, MEMBERS, LOCALS, CLAUSES, LOOP, AFTER_LOOP, SECTION_COUNT };
__attribute__((format(printf, 2, 3))) void add(enum section section, const char *format, ...);
const char *section_text(enum section section);

/* types.c: patterns for `expand`, in which $ is an unsigned value. */
struct type {
    const char *name;
    const char *make, *read, *update; /* a value; @ as an unsigned; a statement that changes some of @ */
};

extern const struct type *const UNSIGNED, *const ARRAY;
const struct type *random_type(void);

/* variables.c */
enum kind {
    CONSTANT,
    STATE, /* written by its zone; read there and, unless it is an array, later */
    ITEM,  /* assigned in its zone, and free for all later code */
    TALLY, /* only added to, by its zone */
    TABLE  /* its zone stores one element for each item */
};

struct variable {
    const char *name;
    const struct type *type;
    enum kind kind;
    int zone;
};

struct program {
    unsigned seed;
    int sink;        /* the last zone */
    int last_jumper; /* the last zone that may jump out, or -1 */
    bool exits, is_unordered, is_endless, uses_errno, clears_errno, has_scratch;
    const char *reduction; /* a statement's pattern, or null */
    const char *sum;       /* a variable that stages may add to, or null */
    int names;
    int variable_count; /* those in scope */
    struct variable variables[200];
};

extern struct program program;

const char *new_name(const char *prefix);
void declare_outer_variables(void);
const struct variable *declare_state(int zone, const struct type *type);
void declare_item_variable(int zone);
const struct variable *random_writable(int zone);
const struct variable *random_item_variable(const struct type *type);

/* In a way out, which runs alone, every part's variables may be used. */
enum { WAY_OUT = 1000 };
const char *expression(int zone);
const char *all_readable(int zone);

/* statements.c */
void write_body(const char *opening);

#endif
