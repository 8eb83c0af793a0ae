#include "gcc-compat.h"

#include "file-prefix-map.h"

#include "effects/calls.h"
#include "effects/summaries/note.h"
#include "effects/summaries/types.h"
#include "roots.h"

namespace {

/* One of the note's lists. */
struct note_list {
    vec<unsigned char> bytes;
    unsigned count;
};

} // namespace

static note_list regions, files, symbols, pairs, bodies, places;
static vec<tree> decls; /* by symbol, from 0 */

static void put_number(vec<unsigned char> *bytes, uint64_t number) {
    for (; number >= 0x80; number >>= 7)
        bytes->safe_push(number | 0x80);
    bytes->safe_push(number);
}

static void put_bytes(vec<unsigned char> *bytes, const void *data, size_t size) {
    size_t start = bytes->length();
    bytes->safe_grow(start + size);
    if (size)
        memcpy(bytes->address() + start, data, size);
}

static int add_symbol(uint64_t key, symbol_kind kind, unsigned flags, const char *name, tree decl) {
    put_number(&symbols.bytes, key);
    put_number(&symbols.bytes, kind);
    put_number(&symbols.bytes, flags);
    put_bytes(&symbols.bytes, name, strlen(name) + 1);
    decls.safe_push(decl);
    return ++symbols.count;
}

static symbol_kind kind_of(tree decl) {
    if (TREE_CODE(decl) == FUNCTION_DECL)
        return SYMBOL_FUNCTION;
    if (DECL_THREAD_LOCAL_P(decl))
        return SYMBOL_THREAD_LOCAL;
    return TREE_READONLY(decl) ? SYMBOL_CONSTANT : SYMBOL_VARIABLE;
}

int decl_symbol(tree decl) {
    static hash_map<tree, int> numbers;
    bool existed;
    int &number = numbers.get_or_insert(decl, &existed);
    if (existed)
        return number;
    unsigned flags = TREE_PUBLIC(decl) ? 0 : SYMBOL_IS_STATIC;
    if (VAR_P(decl) && may_contain_pointers(TREE_TYPE(decl)))
        flags |= SYMBOL_HOLDS_POINTERS;
    uint64_t key = TREE_PUBLIC(decl) ? key_of_symbol(decl) : 0;
    const char *name = TREE_CODE(decl) == FUNCTION_DECL ? shown_name(decl) : name_of(decl);
    number = add_symbol(key, kind_of(decl), flags, name, keep(decl));
    return number;
}

int placed_symbol(tree variable) {
    static hash_set<tree> placed;
    int number = decl_symbol(variable);
    if (placed.add(variable))
        return number;
    const char *name =
        TREE_PUBLIC(variable)
            ? targetm.strip_name_encoding(IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(variable)))
            : ACONCAT((lbasename(main_input_filename), "/",
                       lang_GNU_CXX() ? IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(variable)) : name_of(variable), NULL));
    const int64_t distance = 0;
    put_number(&places.bytes, number);
    put_number(&places.bytes, VAR_P(variable) ? MAX(int_size_in_bytes(TREE_TYPE(variable)), 0) : 0);
    put_bytes(&places.bytes, name, strlen(name) + 1);
    put_bytes(&places.bytes, &distance, sizeof distance);
    places.count++;
    return number;
}

/* For a symbol that its key alone tells from the others. */
static int keyed_symbol(uint64_t key, symbol_kind kind, const char *name) {
    static hash_map<int_hash<uint64_t, 0, 2>, int> numbers;
    gcc_assert(key & 1);
    bool existed, is_label = kind == SYMBOL_LABEL;
    int &number = numbers.get_or_insert(key, &existed);
    if (!existed)
        number = add_symbol(is_label ? 0 : key, kind, is_label ? SYMBOL_IS_STATIC : 0, name, NULL_TREE);
    return number;
}

uint64_t key_of_symbol(tree decl) {
    return key_of_name(targetm.strip_name_encoding(IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(decl))));
}

int variable_symbol(const char *name) {
    return keyed_symbol(key_of_name(name), SYMBOL_VARIABLE, name);
}

int state_symbol(const char *name) {
    return keyed_symbol(key_of_name(ACONCAT(("state ", name, NULL))), SYMBOL_STATE, name);
}

int signature_symbol(uint64_t signature) {
    return keyed_symbol(signature | 1, SYMBOL_SIGNATURE, "a function pointer");
}

int label_symbol(const char *text) {
    return keyed_symbol(key_of_name(ACONCAT(("label ", text, NULL))), SYMBOL_LABEL, text);
}

int site_symbol(uint64_t key) {
    return keyed_symbol(key, SYMBOL_FUNCTION, "a loop");
}

tree decl_of_symbol(int number) {
    return decls[number - 1];
}

void add_pair(pair_kind kind, int first, int second) {
    static hash_set<int_hash<uint64_t, 0, 1>> known;
    if (known.add(uint64_t(first) << 32 | second))
        return;
    put_number(&pairs.bytes, kind);
    put_number(&pairs.bytes, first);
    put_number(&pairs.bytes, second);
    pairs.count++;
}

static int file_number(const char *name) {
    static hash_map<const void *, int> numbers;
    bool existed;
    int &number = numbers.get_or_insert(name, &existed);
    if (!existed) {
        const char *shown = remap_macro_filename(name);
        put_bytes(&files.bytes, shown, strlen(shown) + 1);
        number = ++files.count;
    }
    return number;
}

void locate(operation *made, location_t location) {
    expanded_location place = expand_location(location);
    if (!place.file)
        return;
    int file = file_number(place.file);
    made->file = file == 1 ? 0 : file;
    made->line = place.line;
}

static void put_operation(vec<unsigned char> *bytes, const operation &made) {
    int32_t fields[OPERATION_FIELDS];
    memcpy(fields, &made, sizeof fields);
    unsigned mask = 0;
    for (unsigned i = 0; i < OPERATION_FIELDS; i++)
        mask |= (fields[i] != 0) << i;
    put_number(bytes, mask);
    for (int32_t field : fields)
        if (field)
            put_number(bytes, uint32_t(field) << 1 ^ -uint32_t(field < 0));
}

/* The same source may be compiled twice into one program, with other macros. */
static uint64_t region_key(const vec<unsigned char> &code) {
    uint64_t key = key_of_name(remap_macro_filename(main_input_filename)) + regions.count;
    for (unsigned char byte : code)
        key = mix_key(key, byte);
    return key;
}

uint64_t site_key(const vec<operation> &operations) {
    auto_vec<unsigned char, 1024> code;
    for (const operation &made : operations)
        put_operation(&code, made);
    code.safe_splice(symbols.bytes);
    return mix_key(region_key(code), bodies.count) | 1;
}

uint64_t add_body(const body_heading &heading, const vec<operation> &operations) {
    auto_vec<unsigned char, 1024> code;
    for (const operation &made : operations)
        put_operation(&code, made);
    for (uint64_t number :
         {uint64_t(heading.kind), uint64_t(heading.flags), uint64_t(heading.symbol), uint64_t(heading.parameter_count),
          heading.const_parameters, uint64_t(heading.value_count), uint64_t(code.length())})
        put_number(&bodies.bytes, number);
    put_bytes(&bodies.bytes, code.address(), code.length());
    bodies.count++;
    if (heading.kind != BODY_REGION)
        return 0;
    uint64_t key = region_key(code);
    put_number(&regions.bytes, key);
    regions.bytes.safe_grow_cleared(regions.bytes.length() + REGION_ANSWER_BYTES);
    regions.count++;
    return key;
}

void write_note(vec<unsigned char> *bytes) {
    for (note_list *list : {&regions, &files, &symbols, &pairs, &bodies, &places}) {
        put_number(bytes, list->count);
        put_bytes(bytes, list->bytes.address(), list->bytes.length());
    }
}

static void put_text(vec<unsigned char> *text, const char *more) {
    put_bytes(text, more, strlen(more));
}

static void put_quoted(vec<unsigned char> *text, const unsigned char *bytes, size_t count) {
    put_text(text, "\t.ascii \"");
    text->reserve(4 * count);
    for (const unsigned char *byte = bytes; byte < bytes + count; byte++) {
        if (ISPRINT(*byte) && *byte != '"' && *byte != '\\') {
            text->quick_push(*byte);
            continue;
        }
        text->quick_push('\\');
        for (int shift : {6, 3, 0})
            text->quick_push('0' + (*byte >> shift & 7));
    }
    put_text(text, "\"\n");
}

static vec<const char *> labels;

void define_in_note(const char *symbol) {
    labels.safe_push(symbol);
}

/* LTO may put the notes of several files in one assembly file. */
static void put_labels(vec<unsigned char> *text) {
    for (const char *label : labels) {
        char *lines =
            xasprintf(".ifndef %1$s\n\t.weak %1$s\n\t.type %1$s, %%object\n\t.size %1$s, 1\n%1$s:\n.endif\n", label);
        put_text(text, lines);
        free(lines);
    }
}

void emit_note() {
    const unsigned BYTES_PER_LINE = 256;
    if (!bodies.count && !pairs.count)
        return;
    auto_vec<unsigned char> bytes, text;
    write_note(&bytes);
    char heading[160];
    snprintf(heading, sizeof heading,
             "\t.pushsection %s,\"a\",%%note\n\t.balign 4\n\t.long %d, %u, %d\n\t.asciz \"%s\"\n\t.balign 4\n",
             SUMMARY_SECTION, int(sizeof SUMMARY_OWNER), bytes.length(), SUMMARY_VERSION, SUMMARY_OWNER);
    put_text(&text, heading);
    put_labels(&text);
    for (unsigned start = 0; start < bytes.length(); start += BYTES_PER_LINE)
        put_quoted(&text, &bytes[start], MIN(BYTES_PER_LINE, bytes.length() - start));
    put_text(&text, "\t.balign 4\n\t.popsection");
    symtab->finalize_toplevel_asm(build_string(text.length(), reinterpret_cast<const char *>(text.address())));
}
