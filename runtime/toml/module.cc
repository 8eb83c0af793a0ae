/* libspar-toml.so: toml++ behind platform/toml-ops.h. */
#define TOML_HEADER_ONLY 1
#define TOML_EXCEPTIONS 0
#define TOML_ENABLE_FORMATTERS 0
/* The library asserts things that a malformed document can make false, and then goes on to report that document. */
#define TOML_ASSERT(condition) static_cast<void>(0)
#undef NDEBUG
#include <toml++/toml.h>

#include <algorithm>
#include <charconv>
#include <string>
#include <vector>

#include "platform/toml-ops.h"

namespace {

struct setting {
    toml_kind kind;
    int line;
    std::string key, text;
};

std::string in_decimals(double number) {
    char digits[400]; /* enough for any double */
    return std::string(digits, std::to_chars(digits, std::end(digits), number, std::chars_format::fixed).ptr);
}

setting describe(const toml::key &key, const toml::node &value) {
    setting described;
    described.kind = value.is_number() ? TOML_NUMBER : TOML_TEXT;
    described.line = key.source().begin.line;
    described.key = key.str();
    if (value.is_string())
        described.text = value.as_string()->get();
    else if (value.is_boolean())
        described.text = value.as_boolean()->get() ? "true" : "false";
    else if (value.is_integer())
        described.text = std::to_string(value.as_integer()->get());
    else if (value.is_floating_point())
        described.text = in_decimals(value.as_floating_point()->get());
    else
        described.kind = value.is_table() || value.is_array_of_tables() ? TOML_TABLE : TOML_OTHER;
    return described;
}

std::vector<setting> parse(std::string_view document) {
    toml::parse_result result = toml::parse(document);
    std::vector<setting> settings;
    if (!result) {
        setting mistake;
        mistake.kind = TOML_ERROR;
        mistake.line = std::max<int>(result.error().source().begin.line, 1);
        mistake.text = result.error().description();
        return {mistake};
    }
    for (const auto &[key, value] : result.table())
        settings.push_back(describe(key, value));
    std::sort(settings.begin(), settings.end(), [](const setting &a, const setting &b) { return a.line < b.line; });
    return settings;
}

void read_document(const char *document, size_t size, toml_entry_taker *take, void *data) {
    for (const setting &each : parse({document, size})) {
        toml_entry entry = {.kind = each.kind,
                            .line = each.line,
                            .key = each.key.c_str(),
                            .text = each.text.c_str(),
                            .key_size = each.key.size(),
                            .text_size = each.text.size()};
        if (!take(&entry, data))
            return;
    }
}

} // namespace

extern "C" const struct spar_toml_ops spar_toml_ops = {.version = SPAR_ABI_VERSION, .read = read_document};
