#include "platform/file.h"

#include <stdlib.h>
#include <string.h>

#include "platform/migration.h"

/* toml++ recurses for each part of a dotted key. */
enum { MOST_DOTS_IN_LINE = 200 };

struct reading {
    struct platform *platform;
    struct complaint *complaint;
    int bad_line;
};

/* Reads the line up to its first word's end.  Quotes are passed over, and so are byte-order marks and UTF-16's nulls. */
static void read_first_word(const char **next, const char *end, char word[static LONGEST_TEXT + 1]) {
    size_t length = 0;
    for (; *next < end && length < LONGEST_TEXT; ++*next) {
        unsigned char byte = **next;
        if (byte == '\0' || byte > '~' || strchr(length ? "\"'" : "\"' \t", byte))
            continue;
        if (strchr(" \t\r\n=:#", byte))
            break;
        word[length++] = (char)byte;
    }
    word[length] = '\0';
}

enum author guess_author(const char *bytes, size_t size) {
    bool has_ours = false, has_others = false;
    for (const char *next = bytes, *end = bytes + size; next < end; next += next < end) {
        char word[LONGEST_TEXT + 1];
        read_first_word(&next, end, word);
        has_ours |= *word && (is_nearly_name(word) || starts_as_name(word));
        has_others |= *word && !is_nearly_name(word);
        while (next < end && *next != '\n' && *next != '\r')
            next++;
    }
    return !has_ours ? FOR_ANOTHER_TOOL : has_others ? FOR_EITHER : FOR_SPAR;
}

static bool has_control_character(const char *text, size_t size) {
    for (size_t i = 0; i < size; i++)
        if ((unsigned char)text[i] < ' ' && text[i] != '\t')
            return true;
    return false;
}

/* Returns the number of the line, or 0. */
static int find_binary_data(const char *bytes, size_t size, struct complaint *complaint) {
    int number = 1;
    for (const char *line = bytes; line < bytes + size; line = next_line(line), number++) {
        size_t length = strcspn(line, "\r\n");
        if (has_control_character(line, length) || (!line[length] && line + length < bytes + size)) {
            complain(complaint, "the file is UTF-16, or has a control character; save it as UTF-8 text");
            return number;
        }
    }
    return 0;
}

/* Likewise. */
static int find_deep_key(const char *document, struct complaint *complaint) {
    int number = 1, dots = 0;
    for (; *document && dots <= MOST_DOTS_IN_LINE; document++) {
        number += *document == '\n';
        dots = *document == '\n' ? 0 : dots + (*document == '.');
    }
    if (dots <= MOST_DOTS_IN_LINE)
        return 0;
    complain(complaint, "the limit is %d dots in a line; write each key at the top level", MOST_DOTS_IN_LINE);
    return number;
}

static bool parse_entry(const struct toml_entry *entry, const struct key *key, struct value *value,
                        struct complaint *complaint) {
    if (entry->kind == TOML_OTHER)
        return complain(complaint, "'%s' takes one text or number, not an array or a time", key->spelling);
    if (has_control_character(entry->text, entry->text_size))
        return complain(complaint, "the value of '%s' has a line break or a control character; remove it",
                        key->spelling);
    enum value_kind kind = kind_of_name(key->name);
    if (entry->kind == TOML_NUMBER && kind == KIND_VERSION && strchr(entry->text, '.'))
        return complain(complaint, "put the value of '%s' in quotes, since 12.10 and 12.1 are one number",
                        key->spelling);
    char *text = strdup(entry->text);
    if (!text)
        return complain(complaint, "out of memory");
    restore_bytes(text);
    bool is_parsed = parse_value(key, text, value, complaint);
    free(text);
    if (is_parsed && entry->kind == TOML_NUMBER && kind == KIND_USERS && value->form != VALUE_NUMBER)
        return complain(complaint, "'%s' is beyond the limits of 9e15 and 9 decimals; put it in quotes if it is a text",
                        key->spelling);
    return is_parsed;
}

static bool add_entry(const struct toml_entry *entry, struct platform *platform, struct complaint *complaint) {
    if (entry->kind == TOML_ERROR)
        return complain(complaint, "%s; write each name once, as name = value, with text in straight quotes",
                        entry->text);
    if (entry->kind == TOML_TABLE)
        return complain(complaint, "tables are not used; write each key at the top level");
    if (has_control_character(entry->key, entry->key_size))
        return complain(complaint, "the name has a control character; remove it");
    struct key key;
    struct value value;
    return parse_key(entry->key, &key, complaint) && parse_entry(entry, &key, &value, complaint) &&
           add_fact(platform, &key, &value, entry->line, complaint);
}

static bool take_entry(const struct toml_entry *entry, void *data) {
    struct reading *reading = data;
    if (!add_entry(entry, reading->platform, reading->complaint))
        reading->bad_line = entry->line;
    return !reading->bad_line;
}

int parse_platform(const struct spar_toml_ops *toml, const char *bytes, size_t size, struct platform *platform,
                   struct complaint *complaint) {
    struct reading reading = {.platform = platform, .complaint = complaint};
    reading.bad_line = find_binary_data(bytes, size, complaint);
    if (reading.bad_line)
        return reading.bad_line;
    char *document = migrate_platform(bytes);
    if (!document) {
        complain(complaint, "out of memory");
        return 1;
    }
    reading.bad_line = find_deep_key(document, complaint);
    if (!reading.bad_line)
        toml->read(document, strlen(document), take_entry, &reading);
    free(document);
    add_native_backend(platform);
    return reading.bad_line;
}

void write_fact(FILE *out, const struct key *key, const struct value *value) {
    const char *text = value->text;
    bool is_integer = value->form == VALUE_NUMBER && !text[strspn(text, "0123456789")] && (*text != '0' || !text[1]);
    fprintf(out, "%s = %s", key->spelling, is_integer ? "" : "\"");
    for (; *text; text++)
        fprintf(out, "%s%c", *text == '"' || *text == '\\' ? "\\" : "", *text);
    fputs(is_integer ? "\n" : "\"\n", out);
}
