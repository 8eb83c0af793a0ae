#define _POSIX_C_SOURCE 200809L
#include "table.h"

#include <err.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* The squares of larger distances would overflow a float. */
#define LARGEST_VALUE 1e17f

struct reader {
    const char *name;
    long line;
    char separator;
    bool has_point, has_comma; /* in numbers so far */
    char *fields[MOST_COLUMNS];
    int field_count, columns; /* on this line, and on the first with a number */
    bool is_numeric[MOST_COLUMNS];
    struct table table;
    size_t room;
};

#define REFUSE(reader, format, ...) errx(EXIT_FAILURE, "%s:%ld: " format, (reader)->name, (reader)->line, __VA_ARGS__)

static char choose_separator(const char *line) {
    static const char choices[] = "\t;, ";
    size_t best = sizeof choices - 2;
    for (bool is_quoted = false; *line; line++) {
        is_quoted ^= *line == '"';
        if (!is_quoted && memchr(choices, *line, best)) best = strchr(choices, *line) - choices;
    }
    return choices[best];
}

/* Cuts the line into fields without quotes or outer spaces, and drops empty ones at its end. */
static void split(struct reader *reader, char *next) {
    reader->field_count = 0;
    for (int count = 0; *(next += strspn(next, " ")); count++) {
        if (count == MOST_COLUMNS) REFUSE(reader, "the limit is %d columns", MOST_COLUMNS);
        char *field = reader->fields[count] = next, *end = next;
        for (bool is_quoted = false; *next && (is_quoted || *next != reader->separator); next++) {
            is_quoted ^= *next == '"';
            if (*next != '"') *end++ = *next;
        }
        next += *next != '\0';
        while (end > field && end[-1] == ' ') end--;
        *end = '\0';
        if (*field) reader->field_count = count + 1;
    }
}

/* 1,234 may be a thousand and more, or just over one. */
static bool parse_number(struct reader *reader, char *field, float *value) {
    char *comma = strchr(field, ','), *end;
    if (comma) *comma = '.';
    *value = strtof(field, &end);
    if (comma) *comma = ',';
    if (end == field || *end || strpbrk(field, "xXnN")) return false;
    if (comma && strspn(comma + 1, "0123456789") == 3 && reader->separator != ';')
        REFUSE(reader, "'%s' has two readings; write it without the comma, or with a point", field);
    if ((reader->has_comma |= comma != NULL) & (reader->has_point |= strchr(field, '.') != NULL))
        REFUSE(reader, "at '%s', numbers have both points and commas; use one for decimals, and none for thousands",
               field);
    if (!(fabsf(*value) <= LARGEST_VALUE)) REFUSE(reader, "'%s' is beyond the limit of %g", field, LARGEST_VALUE);
    return true;
}

static bool starts_as_number(const char *field) { return strspn(field + strspn(field, "+-$(.'"), "0123456789") > 0; }

/* The first line with a number decides which columns count. */
static void choose_columns(struct reader *reader) {
    float value;
    for (int i = 0; i < reader->field_count; i++)
        reader->table.columns += reader->is_numeric[i] = parse_number(reader, reader->fields[i], &value);
    if (reader->table.columns) reader->columns = reader->field_count;
    for (int i = 0; i < reader->columns; i++)
        if (!reader->is_numeric[i] && starts_as_number(reader->fields[i]))
            warnx("%s: column %d is left out, since '%s' is no plain number", reader->name, i + 1, reader->fields[i]);
}

static void add_row(struct reader *reader) {
    struct table *table = &reader->table;
    if (table->rows == INT_MAX / 2) REFUSE(reader, "the limit is %d rows", INT_MAX / 2);
    size_t used = (size_t)table->rows++ * table->columns;
    if (used + table->columns > reader->room) {
        reader->room = 2 * reader->room + MOST_COLUMNS;
        if (!(table->values = realloc(table->values, reader->room * sizeof(float))))
            errx(EXIT_FAILURE, "out of memory");
    }
    for (int i = 0; i < reader->columns || i < reader->field_count; i++) {
        char none[] = "", *field = i < reader->field_count ? reader->fields[i] : none;
        float value;
        if (parse_number(reader, field, &value) != reader->is_numeric[i])
            REFUSE(reader, "column %d has '%s', but %s in the first row; give every row numbers in the same columns",
                   i + 1, field, reader->is_numeric[i] ? "a number" : "no number");
        if (strcasecmp(field, "total") == 0) REFUSE(reader, "'%s' seems to be no point; put # before the line", field);
        if (reader->is_numeric[i]) table->values[used++] = value;
    }
}

static void read_line(struct reader *reader, char *line) {
    if (*line == '#') return;
    if (!reader->columns) reader->separator = choose_separator(line);
    split(reader, line);
    if (!reader->columns) choose_columns(reader);
    if (reader->columns && reader->field_count) add_row(reader);
}

struct table parse_table(const struct text *text) {
    static struct reader reader;
    reader = (struct reader){.name = text->name};
    char *copy = strndup(text->start, text->end - text->start);
    if (!copy) errx(EXIT_FAILURE, "out of memory");
    if (copy + strlen(copy) != copy + (text->end - text->start)) errx(EXIT_FAILURE, "%s is not text", text->name);
    for (char *line = copy, *next; *line; line = next) {
        char *end = line + strcspn(line, "\r\n");
        next = end + (strncmp(end, "\r\n", 2) == 0 ? 2 : *end != '\0');
        *end = '\0';
        reader.line++;
        read_line(&reader, line);
    }
    free(copy);
    if (!reader.table.rows) errx(EXIT_FAILURE, "%s has no row of numbers; see --help", text->name);
    return reader.table;
}
