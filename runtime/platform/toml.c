#include "platform/toml.h"

#include <string.h>

#define BARE "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+."
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct line {
    const char *next, *end;
    struct complaint *complaint;
};

/* One byte more than is allowed, so that the next step can say so. */
struct token {
    size_t length;
    char text[LONGEST_TEXT + 2];
};

static int peek(const struct line *line) {
    return line->next < line->end ? (unsigned char)*line->next : EOF;
}

static bool is_at_end(struct line *line) {
    while (peek(line) == ' ' || peek(line) == '\t')
        line->next++;
    return peek(line) == EOF || peek(line) == '#';
}

static void append(struct token *token, int byte) {
    if (token->length < sizeof token->text - 1)
        token->text[token->length++] = (char)byte;
}

static bool read_string(struct line *line, struct token *token) {
    char quote = *line->next++;
    for (; peek(line) != quote; line->next++) {
        if (peek(line) == EOF)
            return complain(line->complaint, "the closing %c is missing", quote);
        bool is_escape = quote == '"' && peek(line) == '\\';
        line->next += is_escape;
        if (is_escape && peek(line) != '"' && peek(line) != '\\')
            return complain(line->complaint, "only \\\" and \\\\ may be escaped; write other characters as they are");
        append(token, peek(line));
    }
    line->next++;
    return true;
}

/* TOML has no bare words as values, but their meaning is plain. */
static bool read_token(struct line *line, struct token *token, const char *expected) {
    *token = (struct token){0};
    if (is_at_end(line))
        return complain(line->complaint, "%s is missing; write name = value", expected);
    if (peek(line) == '"' || peek(line) == '\'')
        return read_string(line, token);
    for (; peek(line) != EOF && strchr(BARE, peek(line)); line->next++)
        append(token, peek(line));
    int shown = line->end - line->next < LONGEST_TEXT ? (int)(line->end - line->next) : LONGEST_TEXT;
    return token->length ||
           complain(line->complaint, "%s cannot start as in '%.*s'; write a word, a number, or text in straight quotes",
                    expected, shown, line->next);
}

static bool parse_line(struct line *line, int number, struct platform *platform) {
    struct complaint *complaint = line->complaint;
    for (const char *byte = line->next; byte < line->end; byte++)
        if ((unsigned char)*byte < ' ' && *byte != '\t')
            return complain(complaint, "the file is UTF-16, or has a control character; save it as UTF-8 text");
    if (is_at_end(line))
        return true;
    if (peek(line) == '[')
        return complain(complaint, "tables are not used; remove this line, and keep the keys below it");
    struct token name, text;
    struct key key;
    struct value value;
    if (!read_token(line, &name, "a name") || !parse_key(name.text, &key, complaint))
        return false;
    if (is_at_end(line) || *line->next++ != '=')
        return complain(complaint, "= must follow '%s'", name.text);
    if (!read_token(line, &text, "the value"))
        return false;
    if (!is_at_end(line))
        return complain(complaint, "more follows the value of '%s'; put it all in quotes, or # before a comment",
                        name.text);
    return parse_value(&key, text.text, &value, complaint) && add_fact(platform, &key, &value, number, complaint);
}

int parse_platform(const char *bytes, size_t size, struct platform *platform, struct complaint *complaint) {
    const char *end = bytes + size;
    size_t mark = strlen(BYTE_ORDER_MARK);
    if (size >= mark && memcmp(bytes, BYTE_ORDER_MARK, mark) == 0)
        bytes += mark;
    for (int number = 1; bytes < end; number++) {
        struct line line = {.next = bytes, .end = bytes, .complaint = complaint};
        while (line.end < end && *line.end != '\n' && *line.end != '\r')
            line.end++;
        if (!parse_line(&line, number, platform))
            return number;
        bytes = line.end + (end - line.end >= 2 && memcmp(line.end, "\r\n", 2) == 0 ? 2 : line.end < end);
    }
    add_native_backend(platform);
    return 0;
}

void write_fact(FILE *out, const struct key *key, const struct value *value) {
    const char *text = value->text;
    bool is_integer = value->form == VALUE_NUMBER && !text[strspn(text, "0123456789")] && (*text != '0' || !text[1]);
    fprintf(out, "%s = %s", key->spelling, is_integer ? "" : "\"");
    for (; *text; text++)
        fprintf(out, "%s%c", *text == '"' || *text == '\\' ? "\\" : "", *text);
    fputs(is_integer ? "\n" : "\"\n", out);
}
