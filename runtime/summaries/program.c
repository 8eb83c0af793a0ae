#include "summaries/program.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"

/* Past the end it gives zeros and empty strings, so that one test after the last read is enough. */
struct reader {
    const unsigned char *at, *end;
    bool is_damaged;
};

static uint64_t read_number(struct reader *reader) {
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64 && reader->at < reader->end; shift += 7) {
        unsigned char byte = *reader->at++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (!(byte & 0x80))
            return number;
    }
    reader->is_damaged = true;
    return 0;
}

/* The length of something that follows, and so takes at least that many bytes. */
static size_t read_length(struct reader *reader) {
    uint64_t length = read_number(reader);
    reader->is_damaged |= length > (uint64_t)(reader->end - reader->at);
    return reader->is_damaged ? 0 : length;
}

static const unsigned char *take_answer(struct reader *reader) {
    const unsigned char *answer = reader->at;
    reader->is_damaged |= reader->end - reader->at < REGION_ANSWER_BYTES;
    reader->at = reader->is_damaged ? reader->end : reader->at + REGION_ANSWER_BYTES;
    return reader->is_damaged ? NULL : answer;
}

static const char *read_string(struct reader *reader) {
    const unsigned char *start = reader->at, *end = memchr(start, 0, reader->end - start);
    reader->is_damaged |= !end;
    reader->at = end ? end + 1 : reader->end;
    return end ? (const char *)start : "";
}

static void *allocate(size_t size) {
    void *block = calloc(1, size);
    if (!block)
        fatal("out of memory");
    return block;
}

struct symbol *find_symbol(const struct program *program, uint64_t key) {
    size_t number = map_get(&program->by_key, key | 1, 0);
    return number ? program->symbols.items[number - 1] : NULL;
}

static struct symbol *read_symbol(struct program *program, struct reader *reader) {
    struct symbol read = {.key = read_number(reader)};
    read.kind = read_number(reader);
    read.flags = read_number(reader);
    read.name = read_string(reader);
    bool is_public = !(read.flags & SYMBOL_IS_STATIC);
    struct symbol *symbol = is_public ? find_symbol(program, read.key) : NULL;
    if (symbol) {
        /* One file may declare `extern const` what another writes. */
        if (symbol->kind == SYMBOL_CONSTANT)
            symbol->kind = read.kind;
        symbol->flags |= read.flags;
        return symbol;
    }
    symbol = allocate(sizeof *symbol);
    *symbol = read;
    LIST_APPEND(&program->symbols, symbol);
    symbol->number = program->symbols.count;
    if (is_public)
        *map_at(&program->by_key, read.key | 1, 0) = symbol->number;
    return symbol;
}

static struct symbol *read_reference(const struct unit *unit, struct reader *reader) {
    uint64_t number = read_number(reader);
    reader->is_damaged |= number == 0 || number > unit->symbols.count;
    return reader->is_damaged ? NULL : unit->symbols.items[number - 1];
}

static struct symbol *resolved(struct symbol *symbol) {
    return symbol->alias_of && !symbol->body ? symbol->alias_of : symbol;
}

static void read_pair(struct program *program, const struct unit *unit, struct reader *reader) {
    enum pair_kind kind = read_number(reader);
    struct symbol *first = read_reference(unit, reader);
    struct symbol *second = read_reference(unit, reader);
    if (reader->is_damaged)
        return;
    if (kind == PAIR_ALIAS)
        first->alias_of = second;
    else if (!(*map_at(&program->by_key, first->number, second->number))++)
        LIST_APPEND(&first->targets, second);
}

/* As in the linker, the first definition that is not weak wins. */
static void define(struct body *body) {
    struct body **slot = body->kind == BODY_PROTOTYPE    ? &body->symbol->prototype
                         : body->kind == BODY_FOOTPRINTS ? &body->symbol->footprints
                                                         : &body->symbol->body;
    if (!*slot || ((*slot)->flags & ~body->flags & BODY_IS_WEAK))
        *slot = body;
}

static void read_body(struct unit *unit, struct reader *reader, struct reader *keys) {
    struct body *body = allocate(sizeof *body);
    LIST_APPEND(&unit->bodies, body);
    body->unit = unit;
    body->kind = read_number(reader);
    body->flags = read_number(reader);
    body->symbol = read_reference(unit, reader);
    body->parameter_count = read_number(reader);
    body->const_parameters = read_number(reader);
    body->value_count = read_number(reader);
    size_t bytes = read_length(reader);
    body->code = reader->at;
    reader->at += bytes;
    body->code_end = reader->at;
    if (body->kind == BODY_REGION) {
        body->key = read_number(keys);
        body->answer = take_answer(keys);
    } else if (!reader->is_damaged) {
        define(body);
    }
}

int64_t distance_of(const struct place *place) {
    int64_t distance;
    memcpy(&distance, place->distance, sizeof distance);
    return distance;
}

static void read_places(struct unit *unit, struct reader *reader) {
    size_t count = read_length(reader);
    LIST_SPLICE(&unit->places, 0, 0, count);
    LIST_EACH (place, &unit->places) {
        struct symbol *symbol = read_reference(unit, reader);
        *place = (struct place){.unit = unit, .symbol = symbol, .size = read_number(reader)};
        place->name = read_string(reader);
        place->distance = reader->at;
        reader->is_damaged |= reader->end - reader->at < (ptrdiff_t)sizeof(int64_t);
        if (reader->is_damaged)
            return;
        reader->at += sizeof(int64_t);
        if (!symbol->place || (uint64_t)distance_of(symbol->place) <= PLACE_IS_GONE)
            symbol->place = place;
    }
}

bool add_unit(struct program *program, const unsigned char *note, size_t size) {
    if (!size)
        return false;
    struct unit *unit = allocate(sizeof *unit);
    LIST_APPEND(&program->units, unit);
    unit->note = note;
    struct reader reader = {.at = note, .end = note + size};
    size_t regions = read_length(&reader);
    struct reader keys = reader;
    while (regions--) {
        read_number(&reader);
        take_answer(&reader);
    }
    for (size_t left = read_length(&reader); left; left--)
        LIST_APPEND(&unit->files, read_string(&reader));
    for (size_t left = read_length(&reader); left; left--)
        LIST_APPEND(&unit->symbols, read_symbol(program, &reader));
    for (size_t left = read_length(&reader); left; left--)
        read_pair(program, unit, &reader);
    for (size_t left = read_length(&reader); left && !reader.is_damaged; left--)
        read_body(unit, &reader, &keys);
    read_places(unit, &reader);
    return !reader.is_damaged;
}

const unsigned char *answer_in_note(const unsigned char *note, size_t size, uint64_t key) {
    struct reader reader = {.at = note, .end = note + size};
    for (size_t left = read_length(&reader); left; left--) {
        bool is_found = read_number(&reader) == key;
        const unsigned char *answer = take_answer(&reader);
        if (is_found)
            return answer;
    }
    return NULL;
}

void for_each_note(const unsigned char *segment, size_t size, size_t alignment,
                   void (*visit)(void *data, uint32_t version, const unsigned char *note, size_t size), void *data) {
    size_t slack = alignment == 8 ? 7 : 3;
    for (size_t at = 0; at + sizeof(Elf64_Nhdr) <= size;) {
        Elf64_Nhdr header; /* the same in 32-bit files */
        memcpy(&header, segment + at, sizeof header);
        size_t owner = at + sizeof header, contents = (owner + header.n_namesz + slack) & ~slack;
        if (contents + header.n_descsz > size)
            return;
        if (header.n_namesz == sizeof SUMMARY_OWNER && !memcmp(segment + owner, SUMMARY_OWNER, sizeof SUMMARY_OWNER))
            visit(data, header.n_type, segment + contents, header.n_descsz);
        at = (contents + header.n_descsz + slack) & ~slack;
    }
}

static bool is_valid(const struct body *body, const struct operation *operation) {
    uint32_t most_other = body->kind == BODY_INITIALIZER ? body->unit->symbols.count
                          : operation->code == OP_STORE  ? body->value_count
                                                         : UINT16_MAX;
    bool needs_symbol = operation->code == OP_ADDRESS || operation->code == OP_CALL || operation->code == OP_PART;
    return (uint32_t)operation->result <= body->value_count && (uint32_t)operation->value <= body->value_count &&
           (uint32_t)operation->other <= most_other && (uint32_t)operation->symbol <= body->unit->symbols.count &&
           (uint32_t)operation->file <= body->unit->files.count && (operation->symbol || !needs_symbol);
}

void decode_body(struct body *body) {
    struct reader reader = {.at = body->code, .end = body->code_end};
    while (reader.at < reader.end) {
        int32_t fields[OPERATION_FIELDS] = {0};
        uint64_t mask = read_number(&reader);
        for (unsigned i = 0; i < OPERATION_FIELDS; i++) {
            uint32_t zigzag = mask >> i & 1 ? read_number(&reader) : 0;
            fields[i] = (int32_t)(zigzag >> 1 ^ -(zigzag & 1));
        }
        struct operation *operation = LIST_GROW(&body->operations);
        memcpy(operation, fields, sizeof *operation);
        if (reader.is_damaged || !is_valid(body, operation))
            fatal("the summary of '%s' is damaged; compile its file again", body->symbol->name);
    }
    body->code = body->code_end;
}

struct symbol *symbol_in(const struct body *body, int32_t number) {
    return number ? resolved(body->unit->symbols.items[number - 1]) : NULL;
}

const char *file_in(const struct body *body, int32_t number) {
    return body->unit->files.count ? body->unit->files.items[number ? number - 1 : 0] : "";
}

struct body *body_of(struct symbol *function) {
    function = resolved(function);
    struct body *body = function->body ? function->body : function->prototype;
    if (body)
        decode_body(body);
    return body;
}

static void release_unit(struct unit *unit) {
    LIST_EACH (body, &unit->bodies) {
        free((*body)->operations.items);
        free(*body);
    }
    free(unit->bodies.items);
    free(unit->places.items);
    free(unit->symbols.items);
    free(unit->files.items);
    free(unit);
}

void release_program(struct program *program) {
    LIST_EACH (unit, &program->units)
        release_unit(*unit);
    LIST_EACH (symbol, &program->symbols) {
        free((*symbol)->targets.items);
        free(*symbol);
    }
    free(program->units.items);
    free(program->symbols.items);
    map_release(&program->by_key);
    *program = (struct program){0};
}
