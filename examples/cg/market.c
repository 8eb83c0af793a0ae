#define _POSIX_C_SOURCE 200809L
#include <math.h>
#include <stdbool.h>
#include <strings.h>

#include "matrix.h"
#include "numeric.h"

enum { LONGEST_LINE = 1024, MOST_ENTRIES = INT_MAX / 2 };

struct reader {
    const struct text *text;
    const char *next;
    long number;
    char line[LONGEST_LINE + 1];
};

struct entry {
    int row, column;
    double value;
};

static _Noreturn void refuse(const struct reader *reader, const char *problem) {
    errx(EXIT_FAILURE, "%s:%ld: %s", reader->text->name, reader->number, problem);
}

/* Skips empty lines, and comments but for the banner.  Returns false at the end. */
static bool read_line(struct reader *reader, bool wants_banner) {
    while (reader->next < reader->text->end) {
        const char *start = reader->next, *end = start;
        while (end < reader->text->end && *end != '\n' && *end != '\r') end++;
        reader->next =
            end + (reader->text->end - end >= 2 && end[0] == '\r' && end[1] == '\n' ? 2 : end < reader->text->end);
        reader->number++;
        while (start < end && (*start == ' ' || *start == '\t')) start++;
        if (start == end || (*start == '%' && !wants_banner)) continue;
        if (end - start > LONGEST_LINE) refuse(reader, "the line is over the format's limit of 1024 bytes");
        memcpy(reader->line, start, end - start);
        /* cppcheck-suppress arrayIndexOutOfBoundsCond ; refuse does not return */
        reader->line[end - start] = '\0';
        return true;
    }
    return false;
}

/* Returns whether only one triangle is stored. */
static bool read_banner(struct reader *reader) {
    char words[5][32];
    if (!read_line(reader, true) ||
        sscanf(reader->line, "%31s %31s %31s %31s %31s", words[0], words[1], words[2], words[3], words[4]) != 5 ||
        strcasecmp(words[0], "%%MatrixMarket") != 0 || strcasecmp(words[1], "matrix") != 0)
        refuse(reader, "a Matrix Market file must start as in '%%MatrixMarket matrix coordinate real symmetric'");
    if (strcasecmp(words[2], "coordinate") != 0) refuse(reader, "save the matrix in the sparse format, 'coordinate'");
    if (strcasecmp(words[3], "real") != 0 && strcasecmp(words[3], "integer") != 0)
        refuse(reader, "the values must be 'real' or 'integer'");
    if (strcasecmp(words[4], "symmetric") != 0 && strcasecmp(words[4], "general") != 0)
        refuse(reader, "the matrix must be 'symmetric' or 'general'");
    return strcasecmp(words[4], "symmetric") == 0;
}

static void parse_three(const struct reader *reader, double numbers[3], const char *problem) {
    const char *next = reader->line;
    for (int i = 0; i < 3; i++) {
        char *end;
        numbers[i] = strtod(next, &end);
        if (end == next || !strchr(" \t", *end) || !isfinite(numbers[i])) refuse(reader, problem);
        next = end;
    }
    if (next[strspn(next, " \t")]) refuse(reader, problem);
}

static bool is_count(double number, double most) { return number >= 1 && number <= most && number == floor(number); }

static struct matrix sort_into_rows(int rows, const struct entry *entries, int count) {
    struct matrix matrix = allocate_matrix(rows, count);
    for (int i = 0; i < count; i++) matrix.start[entries[i].row]++;
    for (int row = 0; row < rows; row++) matrix.start[row + 1] += matrix.start[row];
    for (int i = count; i--;) {
        int place = --matrix.start[entries[i].row];
        matrix.column[place] = entries[i].column;
        matrix.value[place] = entries[i].value;
    }
    return matrix;
}

struct matrix parse_matrix(const struct text *text) {
    struct reader reader = {text, text->start, .number = text->start == text->end};
    bool is_triangle = read_banner(&reader), has_side[2] = {false, false};
    double size[3], numbers[3];
    if (!read_line(&reader, false)) refuse(&reader, "the line of sizes is missing");
    parse_three(&reader, size, "this line must have the numbers of rows, columns and entries");
    if (size[0] != size[1]) refuse(&reader, "the matrix must be square");
    if (!is_count(size[2], MOST_ENTRIES)) refuse(&reader, "the limit is 1 to 1073741823 entries");
    if (!is_count(size[0], size[2])) refuse(&reader, "a positive definite matrix has rows, and an entry in each");
    if (size[2] > text->end - reader.next) refuse(&reader, "the file is too short for so many entries");
    struct entry *entries = allocate((size_t)size[2] * 2, sizeof *entries);
    int count = 0;
    for (int i = 0; i < size[2]; i++) {
        if (!read_line(&reader, false)) refuse(&reader, "the file ends before its last entry");
        parse_three(&reader, numbers,
                    "an entry must be a row, a column and a finite number, with a point for decimals");
        if (!is_count(numbers[0], size[0]) || !is_count(numbers[1], size[0]))
            refuse(&reader, "the entry lies outside the matrix; rows and columns count from 1");
        struct entry entry = entries[count++] = (struct entry){numbers[0] - 1, numbers[1] - 1, numbers[2]};
        if (!is_triangle || entry.row == entry.column) continue;
        entries[count++] = (struct entry){entry.column, entry.row, entry.value};
        has_side[entry.row > entry.column] = true;
        if (has_side[0] && has_side[1])
            refuse(&reader, "a 'symmetric' file holds one triangle; call this one 'general'");
    }
    if (read_line(&reader, false)) refuse(&reader, "the file has more entries than its line of sizes says");
    struct matrix matrix = sort_into_rows(size[0], entries, count);
    free(entries);
    return matrix;
}
