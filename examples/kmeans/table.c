#define _POSIX_C_SOURCE 200809L
#include "table.h"

#include <csv.h>
#include <err.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* The squares of larger distances would overflow a float. */
#define LARGEST_VALUE 1e17f

enum { SHOWN_BYTES = 40 };

enum kind { NUMBER, WORDS, EMPTY, NO_VALUE /* such as NaN or #DIV/0! */, ABSENT /* the row is shorter */ };

struct cell {
    enum kind kind;
    long line; /* 0 if there is no such cell yet */
    char text[SHOWN_BYTES + 1];
};

struct column {
    int numbers, words; /* how many rows have each; a row that is too short counts for the second */
    struct cell first_number, first_other;
};

struct reader {
    const char *name;
    long line, first_line; /* the second is that of the first point */
    char separator;
    bool is_in_row;
    bool has_point, has_comma; /* in numbers so far */
    struct cell row[MOST_COLUMNS];
    struct column columns[MOST_COLUMNS];
    int cell_count, column_count;
    struct table table;
    size_t value_count, room;
};

#define REFUSE(reader, line, column, format, ...)                                                                      \
    errx(EXIT_FAILURE, "%s:%ld: column %d " format, (reader)->name, line, (column) + 1, __VA_ARGS__)
#define REFUSE_CELL(reader, ...) REFUSE(reader, (reader)->line, (reader)->cell_count, __VA_ARGS__)

/* Past its LF, CR or CRLF. */
static const char *end_of_line(const char *line, const char *end) {
    while (line < end && *line != '\n' && *line != '\r') line++;
    return end - line >= 2 && memcmp(line, "\r\n", 2) == 0 ? line + 2 : line + (line < end);
}

static bool is_comment(const char *line, const char *end) {
    return *line == '#' && (line + 1 == end || strchr(" \r\n", line[1]));
}

/* The first of these that half of the lines have, outside quotes; or else a space. */
static char choose_separator(const struct text *text) {
    static const char choices[] = {'\t', ';', ','};
    long lines = 0, lines_with[sizeof choices] = {0};
    bool is_quoted = false;
    for (const char *line = text->start, *end; line < text->end; line = end) {
        end = end_of_line(line, text->end);
        if (!is_quoted && (is_comment(line, end) || *line == '\r' || *line == '\n')) continue;
        lines += !is_quoted;
        bool has[UCHAR_MAX + 1] = {false};
        for (; line < end; line++) {
            is_quoted ^= *line == '"';
            has[(unsigned char)*line] |= !is_quoted;
        }
        for (size_t i = 0; i < sizeof choices; i++) lines_with[i] += has[(int)choices[i]];
    }
    for (size_t i = 0; i < sizeof choices; i++)
        if (2 * lines_with[i] >= lines) return choices[i];
    return ' ';
}

/* 1,234 may be a thousand and more, or just over one. */
static bool parse_number(struct reader *reader, char *field, float *value) {
    char *comma = strchr(field, ','), *end;
    if (comma) *comma = '.';
    *value = strtof(field, &end);
    if (comma) *comma = ',';
    if (end == field || *end || strpbrk(field, "xXnN")) return false;
    if (comma && strspn(comma + 1, "0123456789") == 3 && reader->separator != ';')
        REFUSE_CELL(reader, "has '%s', which has two readings; write it without the comma, or with a point", field);
    reader->has_comma |= comma != NULL;
    reader->has_point |= strchr(field, '.') != NULL;
    if (reader->has_comma && reader->has_point)
        REFUSE_CELL(reader,
                    "has '%s', so numbers have both points and commas; use one for decimals, and none for thousands",
                    field);
    if (!(fabsf(*value) <= LARGEST_VALUE))
        REFUSE_CELL(reader, "has '%s', which is beyond the limit of %g", field, LARGEST_VALUE);
    return true;
}

/* What spreadsheets and statistics programs write for a value that is missing, or could not be computed. */
static bool is_no_value(const char *field) {
    static const char *const marks[] = {"#N/A", "N/A",  "NA",   "NaN",  "nan",  "-nan", "Inf",
                                        "inf",  "-Inf", "-inf", "NULL", "null", "?"};
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++)
        if (strcmp(field, marks[i]) == 0) return true;
    return field[0] == '#' && field[1] && strchr("!?#", field[strlen(field) - 1]);
}

static void add_value(struct reader *reader, float value) {
    if (reader->value_count == reader->room) {
        reader->room = 2 * reader->room + MOST_COLUMNS;
        reader->table.values = realloc(reader->table.values, reader->room * sizeof value);
        if (!reader->table.values) errx(EXIT_FAILURE, "out of memory");
    }
    reader->table.values[reader->value_count++] = value;
}

static void take_cell(void *bytes, size_t size, void *data) {
    struct reader *reader = data;
    char *field = bytes;
    if (size == 0 && reader->separator == ' ') return; /* the columns are lined up */
    if (reader->cell_count == MOST_COLUMNS) REFUSE_CELL(reader, "is beyond the limit of %d", MOST_COLUMNS);
    struct cell *cell = &reader->row[reader->cell_count];
    float value;
    *cell = (struct cell){.line = reader->line};
    memcpy(cell->text, field, size < SHOWN_BYTES ? size : SHOWN_BYTES);
    if (parse_number(reader, field, &value)) {
        cell->kind = NUMBER;
        add_value(reader, value);
    } else {
        cell->kind = size == 0 ? EMPTY : is_no_value(field) ? NO_VALUE : WORDS;
    }
    reader->cell_count++;
}

/* Empty rows are not, nor are those of words above the first point. */
static bool is_point(const struct reader *reader) {
    bool has[ABSENT + 1] = {false};
    for (int i = 0; i < reader->cell_count; i++) has[reader->row[i].kind] = true;
    return has[NUMBER] || has[NO_VALUE] || (has[WORDS] && reader->table.rows > 0);
}

static void count_cell(struct column *column, const struct cell *cell) {
    struct cell *first = cell->kind == NUMBER ? &column->first_number : &column->first_other;
    if (!first->line) *first = *cell;
    column->numbers += cell->kind == NUMBER;
    column->words += cell->kind == WORDS || cell->kind == ABSENT;
}

static void add_point(struct reader *reader) {
    if (reader->table.rows == INT_MAX / 2) errx(EXIT_FAILURE, "the limit is %d rows", INT_MAX / 2);
    if (reader->table.rows == 0) reader->first_line = reader->line;
    for (; reader->column_count < reader->cell_count; reader->column_count++)
        if (reader->table.rows > 0)
            reader->columns[reader->column_count] = (struct column){
                .words = reader->table.rows, .first_other = {.kind = ABSENT, .line = reader->first_line}};
    for (int i = 0; i < reader->column_count; i++) {
        struct cell *cell = &reader->row[i];
        if (i >= reader->cell_count) *cell = (struct cell){.kind = ABSENT, .line = reader->line};
        if (cell->kind == WORDS && strcasecmp(cell->text, "total") == 0)
            REFUSE(reader, cell->line, i, "has '%s', so the row seems to be no point; put '# ' before it", cell->text);
        count_cell(&reader->columns[i], cell);
    }
    reader->table.rows++;
}

static void take_row(int terminator, void *data) {
    (void)terminator;
    struct reader *reader = data;
    if (is_point(reader)) add_point(reader);
    reader->cell_count = 0;
    reader->is_in_row = false;
}

/* The library gets a line at a time, so that each cell's is known. */
static void read_rows(struct reader *reader, const struct text *text) {
    struct csv_parser parser;
    if (csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_APPEND_NULL | CSV_REPALL_NL) != 0)
        errx(EXIT_FAILURE, "out of memory");
    csv_set_delim(&parser, reader->separator);
    long row_line = 0;
    for (const char *line = text->start, *end; line < text->end; line = end) {
        end = end_of_line(line, text->end);
        reader->line++;
        if (!reader->is_in_row && is_comment(line, end)) continue;
        if (!reader->is_in_row) row_line = reader->line;
        reader->is_in_row = true;
        if (csv_parse(&parser, line, end - line, take_cell, take_row, reader) == (size_t)(end - line)) continue;
        if (csv_error(&parser) != CSV_EPARSE) errx(EXIT_FAILURE, "out of memory");
        REFUSE_CELL(reader, "has a stray %c; put the cell in quotes, and double each quote in it", CSV_QUOTE);
    }
    if (csv_fini(&parser, take_cell, take_row, reader) != 0)
        REFUSE(reader, row_line, reader->cell_count, "lacks its closing %c", CSV_QUOTE);
    csv_free(&parser);
}

/* In a column that has both numbers and something else, the first of the kind that does not belong; otherwise null. */
static const struct cell *bad_cell(const struct column *column) {
    if (!column->first_number.line || !column->first_other.line) return NULL;
    return column->words > column->numbers ? &column->first_number : &column->first_other;
}

static void refuse_first_bad_cell(const struct reader *reader) {
    const struct cell *bad = NULL;
    int index = 0;
    for (int i = 0; i < reader->column_count; i++) {
        const struct cell *cell = bad_cell(&reader->columns[i]);
        if (cell && (!bad || cell->line < bad->line)) {
            bad = cell;
            index = i;
        }
    }
    if (!bad) return;
    const struct column *column = &reader->columns[index];
    REFUSE(reader, bad->line, index,
           "has '%s', but line %ld has %s number there; mend the cell, or put '# ' before the row", bad->text,
           bad->kind == NUMBER ? column->first_other.line : column->first_number.line,
           bad->kind == NUMBER ? "no" : "a");
}

static bool starts_as_number(const char *field) { return strspn(field + strspn(field, "+-$(.'"), "0123456789") > 0; }

struct table parse_table(const struct text *text) {
    if (memchr(text->start, '\0', text->end - text->start)) errx(EXIT_FAILURE, "%s is not text", text->name);
    struct reader *reader = calloc(1, sizeof *reader);
    if (!reader) errx(EXIT_FAILURE, "out of memory");
    reader->name = text->name;
    reader->separator = choose_separator(text);
    read_rows(reader, text);
    refuse_first_bad_cell(reader);
    struct table table = reader->table;
    for (int i = 0; i < reader->column_count; i++) {
        const struct cell *other = &reader->columns[i].first_other;
        table.columns += !other->line;
        if (other->line && (other->kind == NO_VALUE || starts_as_number(other->text)))
            warnx("%s:%ld: column %d is left out, since '%s' is no plain number", text->name, other->line, i + 1,
                  other->text);
    }
    free(reader);
    if (!table.columns) errx(EXIT_FAILURE, "%s has no row of numbers; see --help", text->name);
    return table;
}
