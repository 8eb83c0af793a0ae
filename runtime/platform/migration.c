#include "platform/migration.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define BARE "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ" DIGITS "_-+."
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Byte N is this character plus N.  In UTF-8 that is the prefix, 0xb8 plus N's top two bits, and 0x80 plus the rest. */
enum { FIRST_PRIVATE_CHARACTER = 0x10fe00 };
#define PRIVATE_PREFIX "\xf4\x8f"

struct token {
    const char *start, *end; /* with its quotes */
};

const char *first_line(const char *bytes) {
    size_t mark = strlen(BYTE_ORDER_MARK);
    return strncmp(bytes, BYTE_ORDER_MARK, mark) == 0 ? bytes + mark : bytes;
}

const char *next_line(const char *line) {
    line += strcspn(line, "\r\n");
    return strncmp(line, "\r\n", 2) == 0 ? line + 2 : line + (*line != '\0');
}

static const char *after_spaces(const char *text) {
    return text + strspn(text, " \t");
}

static bool is_rest_blank(const char *text) {
    return strchr("#\r\n", *after_spaces(text));
}

static bool is_quoted(struct token token) {
    return *token.start == '"' || *token.start == '\'';
}

/* A bare word, or a string with no escapes but \" and \\.  Moves *NEXT past it. */
static bool read_token(const char **next, struct token *token) {
    const char *at = token->start = after_spaces(*next);
    if (is_quoted(*token)) {
        for (at++; *at != *token->start; at++) {
            bool is_escape = *token->start == '"' && *at == '\\';
            at += is_escape;
            if (strchr("\r\n", *at) || (is_escape && *at != '"' && *at != '\\'))
                return false;
        }
        at++;
    } else {
        at += strspn(at, BARE);
    }
    *next = token->end = at;
    return at > token->start;
}

static bool read_setting(const char *line, struct token *name, struct token *value) {
    if (!read_token(&line, name) || *after_spaces(line) != '=')
        return false;
    line = after_spaces(line) + 1;
    return read_token(&line, value) && is_rest_blank(line);
}

/* Moves *NEXT past some DIGITS, which single underscores may part. */
static bool skip_digits(const char **next, const char *digits) {
    for (size_t length; (length = strspn(*next, digits)) > 0; ++*next) {
        *next += length;
        if (**next != '_')
            return true;
    }
    return false;
}

/* Whether TOML takes it for a number with a base or an exponent. */
static bool is_new_number(struct token token) {
    const char *at = token.start;
    if (at[0] == '0' && at[1] && strchr("xob", at[1])) {
        const char *digits = at[1] == 'x' ? DIGITS "abcdefABCDEF" : at[1] == 'o' ? "01234567" : "01";
        at += 2;
        return skip_digits(&at, digits) && at == token.end;
    }
    at += *at == '+' || *at == '-';
    if (*at == '0')
        at++;
    else if (!skip_digits(&at, DIGITS))
        return false;
    if (*at == '.') {
        at++;
        if (!skip_digits(&at, DIGITS))
            return false;
    }
    if (*at != 'e' && *at != 'E')
        return false;
    at++;
    at += *at == '+' || *at == '-';
    return skip_digits(&at, DIGITS) && at == token.end;
}

/* Plain decimals are quoted too, since their spelling may count: 12.10 is a later version than 12.9. */
static void write_as_string(FILE *out, struct token token) {
    fputc('"', out);
    for (const char *at = token.start + is_quoted(token); at < token.end - is_quoted(token); at++) {
        unsigned char byte = *at;
        if (byte > '~')
            fprintf(out, "\\U%08X", FIRST_PRIVATE_CHARACTER + byte);
        else if (*token.start == '\'' && (byte == '"' || byte == '\\'))
            fprintf(out, "\\%c", byte);
        else
            fputc(byte, out);
    }
    fputc('"', out);
}

/* Comments go, since format 1 has them in any encoding.  Returns false if the line is not of that format. */
static bool migrate_line(FILE *out, const char *line) {
    if (is_rest_blank(line))
        return true;
    struct token name, value;
    if (!read_setting(line, &name, &value))
        return false;
    fprintf(out, "%.*s = ", (int)(name.end - name.start), name.start);
    if (is_new_number(value))
        fwrite(value.start, 1, value.end - value.start, out);
    else
        write_as_string(out, value);
    return true;
}

char *migrate_platform(const char *bytes) {
    char *document;
    size_t size;
    FILE *out = open_memstream(&document, &size);
    if (!out)
        return NULL;
    bool may_be_in_string = false; /* of several lines, which only TOML has */
    for (const char *line = first_line(bytes); *line; line = next_line(line)) {
        if (may_be_in_string || !migrate_line(out, line)) {
            size_t length = strcspn(line, "\r\n");
            may_be_in_string |= memmem(line, length, "\"\"\"", 3) || memmem(line, length, "'''", 3);
            fwrite(line, 1, length, out);
        }
        fputc('\n', out);
    }
    bool failed = ferror(out);
    if (fclose(out) == 0 && !failed)
        return document;
    free(document);
    return NULL;
}

void restore_bytes(char *text) {
    size_t prefix = strlen(PRIVATE_PREFIX);
    char *to = text;
    for (const char *from = text; *from;) {
        if (strncmp(from, PRIVATE_PREFIX, prefix) == 0 && (from[prefix] & 0xfc) == 0xb8 && from[prefix + 1]) {
            *to++ = (char)((from[prefix] & 0x03) << 6 | (from[prefix + 1] & 0x3f));
            from += prefix + 2;
        } else {
            *to++ = *from++;
        }
    }
    *to = '\0';
}
