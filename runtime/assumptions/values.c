#include "assumptions/values.h"

#include <stdint.h>
#include <string.h>

/* Doubles hold every whole number up to here. */
#define LARGEST_NUMBER 9e15

enum { VERSION_PARTS = 3, VERSION_BASE = 10000, MOST_DECIMALS = 9 };

static bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

/* Appends digits, which single underscores may part, to *number.  Returns how many. */
static int read_digits(const char **next, double *number) {
    int count = 0;
    for (; is_digit(**next) || (count && **next == '_' && is_digit((*next)[1])); ++*next)
        if (**next != '_' && ++count && *number <= LARGEST_NUMBER)
            *number = *number * 10 + (**next - '0');
    return count;
}

/* Leaves *next at the unit, if there is one. */
static bool read_decimal(const char **next, double *number, int *decimals) {
    *number = *decimals = 0;
    *next += **next == '+';
    if (!read_digits(next, number))
        return false;
    if (**next == '.') {
        ++*next;
        *decimals = read_digits(next, number);
        if (!*decimals)
            return false;
    }
    if (*number > LARGEST_NUMBER || *decimals > MOST_DECIMALS)
        return false;
    double divisor = 1;
    for (int i = 0; i < *decimals; i++)
        divisor *= 10;
    *number /= divisor;
    *next += strspn(*next, " ");
    return true;
}

static bool apply_size_unit(const char *unit, double *number) {
    static const char prefixes[] = "KMGTkmgt";
    const char *prefix = *unit ? strchr(prefixes, *unit) : NULL;
    if (!prefix)
        return !*unit || is_same_text(unit, "B");
    *number *= (double)(UINT64_C(1) << 10 * ((prefix - prefixes) % 4 + 1));
    return *number <= LARGEST_NUMBER && (!unit[1] || is_same_text(unit + 1, "B") || is_same_text(unit + 1, "iB"));
}

static bool parse_number(enum value_kind kind, const char *text, double *number) {
    int decimals;
    bool is_negative = kind == KIND_USERS && *text == '-';
    text += is_negative;
    if (!read_decimal(&text, number, &decimals))
        return false;
    switch (kind) {
    case KIND_COUNT:
        return !*text && *number == (double)(uint64_t)*number;
    case KIND_TIME:
        return !*text || is_same_text(text, "ns");
    case KIND_CAPABILITY:
        if (decimals)
            *number = (double)(uint64_t)(*number * 10 + 0.5);
        return !*text && decimals <= 1 && *number >= 10;
    default:
        if (!apply_size_unit(text, number))
            return false;
        if (is_negative)
            *number = -*number;
        return true;
    }
}

static bool parse_version(const char *text, struct value *value) {
    bool has_ended = false;
    for (int part = 0; part < VERSION_PARTS; part++) {
        double number = 0;
        if (!has_ended && (!read_digits(&text, &number) || number >= VERSION_BASE))
            return false;
        value->least = value->least * VERSION_BASE + number;
        value->most = value->most * VERSION_BASE + (has_ended ? VERSION_BASE - 1 : number);
        has_ended = *text != '.' || part == VERSION_PARTS - 1;
        text += !has_ended;
    }
    return !*text;
}

struct value value_of_word(int word) {
    struct value value = {.form = VALUE_WORD, .word = word};
    strcpy(value.text, spelling_of_word(word));
    return value;
}

bool parse_value(const struct key *key, const char *text, struct value *value, struct complaint *complaint) {
    static const char *const forms[] = {[KIND_COUNT] = "a whole number, such as 16",
                                        [KIND_SIZE] = "a size, such as 512K, 32M or 1.5G",
                                        [KIND_TIME] = "nanoseconds, such as 1.5",
                                        [KIND_CAPABILITY] = "a compute capability, such as 90 or 9.0",
                                        [KIND_VERSION] = "a version, such as 12.4"};
    if (!*text)
        return complain(complaint, "'%s' lacks a value", key->spelling);
    if (strlen(text) > LONGEST_TEXT)
        return complain(complaint, "the value of '%s' is over the limit of %d bytes", key->spelling, LONGEST_TEXT);
    enum value_kind kind = kind_of_name(key->name);
    *value = (struct value){.form = VALUE_NUMBER};
    strcpy(value->text, text);
    if (kind == KIND_WORD) {
        int word = find_word(key->name, text);
        if (word != NO_WORD) {
            *value = value_of_word(word);
            return true;
        }
        return complain(complaint, "unknown word '%s' for '%s'; did you mean '%s'?", text, key->spelling,
                        nearest_word(key->name, text));
    }
    if (kind == KIND_VERSION ? parse_version(text, value)
                             : kind != KIND_TEXT && parse_number(kind, text, &value->least)) {
        if (kind != KIND_VERSION)
            value->most = value->least;
        return true;
    }
    value->form = VALUE_TEXT;
    return kind == KIND_TEXT || kind == KIND_USERS ||
           complain(complaint, "'%s' takes %s, not '%s'", key->spelling, forms[kind], text);
}
