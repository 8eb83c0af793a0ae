/* A race in the user's names. */
#include <stdio.h>

#include "summaries/region.h"

enum { LONGEST_SEARCH = 4 };

static bool has_name(const struct object *object) {
    return (object->kind == OBJECT_SYMBOL || object->kind == OBJECT_LOCAL) && object->symbol && *object->symbol->name;
}

/* The variable that holds a pointer to `root`, or to something that does; or null. */
static const char *holder_of(const struct frame *frame, const struct object *root, unsigned depth) {
    LIST_EACH (contents, &frame->memory)
        LIST_EACH (store, &contents->stores) {
            struct object *holder = root_of(contents->object);
            if (root_of(store->value.base) != root || holder == root || is_items_own(holder))
                continue;
            const char *name = has_name(holder) ? holder->symbol->name : NULL;
            if (!name && depth < LONGEST_SEARCH)
                name = holder_of(frame, holder, depth + 1);
            if (name)
                return name;
        }
    return NULL;
}

/* The pointer variable that an operation of the region's function has given this root; or null. */
static const char *pointer_to(const struct frame *frame, const struct object *root) {
    LIST_EACH (operation, &frame->body->operations)
        if ((operation->code == OP_MOVE || operation->code == OP_PARAMETER) && operation->symbol)
            LIST_EACH (address, &frame->values[operation->result])
                if (root_of(address->base) == root)
                    return symbol_in(frame->body, operation->symbol)->name;
    return NULL;
}

static void name_memory(const struct use *use, struct race *race) {
    struct object *object = use->access->place.base, *root = root_of(object);
    const struct frame *frame = &use->region->frame;
    const char *name = has_name(root) ? root->symbol->name : holder_of(frame, root, 0);
    if (!name)
        name = pointer_to(frame, root);
    if (has_name(object))
        snprintf(race->memory, sizeof race->memory, "'%s'", name);
    else if (name)
        snprintf(race->memory, sizeof race->memory, "memory that '%s' leads to", name);
    else
        snprintf(race->memory, sizeof race->memory, "memory that the items share");
    race->is_in_global = root->kind == OBJECT_SYMBOL;
    bool is_variable = object == root && race->is_in_global && root->symbol->kind == SYMBOL_VARIABLE;
    const struct unit *unit = use->region->frame.body->unit;
    race->variable = NULL;
    LIST_EACH (symbol, &unit->symbols)
        if (is_variable && *symbol == root->symbol)
            race->variable = name;
}

static struct source_line line_of(const struct body *body, const struct operation *operation) {
    return (struct source_line){.file = file_in(body, operation->file), .number = operation->line};
}

static struct race_side describe_side(const struct use *use) {
    const struct access *access = use->access;
    const struct symbol *library = symbol_in(access->body, access->operation->symbol);
    bool is_guess = access->body->kind == BODY_PROTOTYPE;
    return (struct race_side){.line = line_of(access->body, access->operation),
                              .call = line_of(use->region->frame.body, access->statement),
                              .part = use->region->parts.items[use->part].name,
                              .verb = access->kind == OP_READ    ? "reads"
                                      : access->kind == OP_WRITE ? "writes"
                                                                 : "frees",
                              .library = is_guess ? access->body->symbol->name
                                         : library && access->operation->code != OP_PARAMETER ? library->name
                                                                                              : NULL,
                              .entry = access->entry ? access->entry->name : NULL,
                              .is_guess = is_guess};
}

void describe_race(const struct use *write, const struct use *other, struct race *race) {
    const struct operation *heading = write->region->heading;
    *race = (struct race){.kind = heading->flags & OP_IS_NODE   ? REGION_NODE
                                  : heading->flags & OP_IS_LOOP ? REGION_LOOP
                                                                : REGION_STREAM,
                          .region = line_of(write->region->frame.body, heading),
                          .write = describe_side(write),
                          .other = describe_side(other)};
    name_memory(write, race);
}
