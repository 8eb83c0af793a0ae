/* Strings for the kernel writer.  */
#include "gcc-compat.h"

#include "opencl/writer.h"

namespace opencl {

static vec<char *> live_texts;

static char *keep(char *string) {
    live_texts.safe_push(string);
    return string;
}

void release_texts() {
    while (!live_texts.is_empty())
        free(live_texts.pop());
}

const char *format(const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    char *string = xvasprintf(pattern, arguments);
    va_end(arguments);
    return keep(string);
}

/* The writer puts spaces around every binary operator, and around no other.  */
const char *tight(const char *expression) {
    int depth = 0;
    for (const char *c = expression; *c; c++) {
        depth += (*c == '(') - (*c == ')');
        if (depth == 0 && (*c == ' ' || (*c == '-' && c == expression)))
            return format("(%s)", expression);
    }
    return expression;
}

const char *quoted(const char *file_name) {
    text out;
    for (const char *c = file_name; *c; c++) {
        bool plain = ISPRINT(*c) && !strchr("\"\\?@*", *c);
        out.add(plain ? "%c" : "\\%03o", (unsigned char)*c);
    }
    return format("\"%s\"", out.string());
}

void text::add(const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    char *string = xvasprintf(pattern, arguments);
    va_end(arguments);
    for (const char *c = string; *c; c++)
        characters.safe_push(*c);
    free(string);
}

const char *text::string() const {
    return characters.is_empty() ? "" : format("%.*s", (int)characters.length(), characters.address());
}

} // namespace opencl
