/* What the formats of printf and scanf do with the arguments that follow them. */
#include "gcc-compat.h"

#include "effects/calls/describe.h"

/* Null for a format that is not constant, is wide, or numbers its arguments. */
static const char *plain_format(const gcall *call, unsigned index, const call_description &description) {
    const char *text = description.arguments[index].is_string ? c_getstr(gimple_call_arg(call, index)) : NULL;
    for (const char *at = text; at && (at = strchr(at, '%')); at++)
        if (at[1 + strspn(at + 1, "0123456789.*")] == '$')
            return NULL;
    return text;
}

/* In a call of printf, nothing but %n has a use for the address of an int. */
static bool points_to_int(tree argument) {
    return TREE_CODE(argument) == ADDR_EXPR && TREE_TYPE(TREE_OPERAND(argument, 0)) == integer_type_node;
}

/* `letters` are the length modifiers. */
static tree size_of_number(const char *letters, size_t count, bool is_real) {
    char last = count ? letters[count - 1] : 0;
    bool is_longest = count > 1 || last == 'L' || last == 'q';
    if (is_real)
        return TYPE_SIZE_UNIT(is_longest ? long_double_type_node : count ? double_type_node : float_type_node);
    if (last == 'h')
        return TYPE_SIZE_UNIT(count > 1 ? char_type_node : short_integer_type_node);
    if (is_longest || last == 'j')
        return TYPE_SIZE_UNIT(long_long_integer_type_node);
    return TYPE_SIZE_UNIT(count ? long_integer_type_node : integer_type_node);
}

/* The fewest characters that a conversion gives.  `options` follow its percent sign. */
static unsigned long least_width(const char *options, char conversion) {
    char *rest;
    unsigned long width = strtoul(options + strspn(options, "0#+- 'I"), &rest, 10);
    unsigned long digits = *rest == '.' ? strtoul(rest + 1, NULL, 10) : 1;
    if (strchr("diouxX", conversion))
        return MAX(width, digits);
    return MAX(width, strchr("snm", conversion) ? 0 : 1);
}

unsigned least_printed_size(const gcall *call, unsigned index) {
    const char *text = c_getstr(gimple_call_arg(call, index));
    unsigned long size = 1;
    for (; text && *text; text++) {
        const char *options = text + 1;
        if (*text != '%') {
            size++;
            continue;
        }
        text = options + strspn(options, "0123456789#+- 'I.*$hlLqjzZt");
        if (!*text)
            break;
        size += memchr(options, '$', text - options) ? 0 : least_width(options, *text);
    }
    return MIN(size, INT_MAX);
}

void describe_printf_arguments(const gcall *call, unsigned index, call_description *result) {
    const char *text = plain_format(call, index++, *result);
    if (!text) {
        for (; index < gimple_call_num_args(call); index++) {
            if (!is_pointer_argument(call, index))
                continue;
            result->arguments[index].reads = true;
            result->arguments[index].writes = points_to_int(gimple_call_arg(call, index));
        }
        return;
    }
    while ((text = strchr(text, '%'))) {
        size_t options = strspn(++text, "0123456789#+- 'I.*");
        bool has_precision = memchr(text, '.', options);
        for (size_t i = 0; i < options; i++)
            index += text[i] == '*';
        const char *letters = text + options;
        size_t count = strspn(letters, "hlLqjzZt");
        char conversion = letters[count];
        text = letters + count + (conversion != 0);
        if (conversion == 'm')
            result->flags |= CALL_READS_ERRNO;
        if (!conversion || conversion == '%' || conversion == 'm')
            continue;
        if (is_pointer_argument(call, index)) {
            argument_use &use = result->arguments[index];
            use.writes = conversion == 'n';
            use.reads = !use.writes && conversion != 'p';
            use.is_string = conversion == 's' && !has_precision && !count;
            if (use.writes)
                use.size = size_of_number(letters, count, false);
        }
        index++;
    }
}

static tree size_of_scanned(char conversion, unsigned long width, const char *letters, size_t count) {
    if (strchr("diouxXn", conversion))
        return size_of_number(letters, count, false);
    if (strchr("aAeEfFgG", conversion))
        return size_of_number(letters, count, true);
    if (conversion == 'p')
        return TYPE_SIZE_UNIT(ptr_type_node);
    if (conversion == 'c' && !count)
        return size_int(MAX(width, 1));
    return strchr("s[", conversion) && width && !count ? size_int(width + 1) : NULL_TREE;
}

void describe_scanf_arguments(const gcall *call, unsigned index, call_description *result) {
    const char *text = plain_format(call, index++, *result);
    for (unsigned i = index; i < gimple_call_num_args(call); i++)
        result->arguments[i].writes = is_pointer_argument(call, i);
    while (text && (text = strchr(text, '%'))) {
        bool is_skipped = *++text == '*';
        text += strspn(text, "*'");
        unsigned long width = ISDIGIT(*text) ? strtoul(text, NULL, 10) : 0;
        text += strspn(text, "0123456789");
        bool allocates = *text == 'm';
        const char *letters = text + allocates;
        size_t count = strspn(letters, "hlLqjzt");
        char conversion = letters[count];
        if (!conversion)
            return;
        text = letters + count + 1;
        if (conversion == '[') {
            text += *text == '^';
            text = *text ? strchr(text + 1, ']') : NULL;
        }
        if (conversion == '%' || is_skipped)
            continue;
        if (is_pointer_argument(call, index)) {
            argument_use &use = result->arguments[index];
            use.size = allocates ? TYPE_SIZE_UNIT(ptr_type_node) : size_of_scanned(conversion, width, letters, count);
            use.stored.is_fresh = allocates;
            use.is_string = strchr("s[", conversion) && !allocates && !count;
        }
        index++;
    }
}
