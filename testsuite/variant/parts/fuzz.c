/* Usage: fuzz SEED ROUNDS.  Whatever parses must read back the same, and whatever does not must say why and where. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "assumptions/assumptions.h"
#include "platform/file.h"

extern const struct spar_toml_ops spar_toml_ops;

enum { ROOM = 1000 };

static const char *const samples[] = {
    "\xef\xbb\xbf# a\r\ncpu_count = 1_0\r\nmem_size = '1.5 GiB' # b\nacc_model = \"H100\"\nx_a = \"q\\\"\\\\\"\n",
    "acc_cudadriver = \"535.1.05\"\racc_cudacc = 9.0\n'x_b' = -2\ncpu_simd = avx2\ncpu_L1_latency = 1.5",
    "x_c = 1e3\nx_d = \"\\u00e9\"\nx_e = '''\nlong'''\ncpu_count = 0x10\n",
    "cpu_simd>=avx2, mem_size<=4G, x_a=b, acc_model>=a100, acc_cudatoolkit=12.4, acc_architecture<=hopper"};
static const char *const pieces[] = {"\"",
                                     "'",
                                     "\\",
                                     "=",
                                     ">=",
                                     ",",
                                     "#",
                                     "\n",
                                     "\r",
                                     "_",
                                     ".",
                                     "-",
                                     "[",
                                     "0",
                                     "G",
                                     " ",
                                     "x_",
                                     "99999999999999999999",
                                     "acc_manufacturer = amd\n",
                                     ", acc_count=0"};

#define ANY(array) array[(size_t)rand() % (sizeof array / sizeof *array)]

static size_t mutate(char *text, size_t size) {
    size_t at = (size_t)rand() % (size + 1), length = (size_t)rand() % (size - at + 1);
    const char *piece = ANY(pieces);
    char copy[ROOM];
    switch (rand() % 4) {
    case 0: length %= 8; return memmove(text + at, text + at + length, size - at - length), size - length;
    case 1: text[at] = (char)rand(); return size;
    case 2: piece = memcpy(copy, text + at, length); break;
    default: length = strlen(piece);
    }
    if (size + length >= ROOM) return size;
    memmove(text + at + length, text + at, size - at);
    memcpy(text + at, piece, length);
    return size + length;
}

static char *written(const struct platform *platform) {
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    for (int i = 0; i < USERS_NAME + platform->users_names; i++) {
        struct key key = i < USERS_NAME ? key_of_name(i) : platform->facts[i].key;
        if (platform->facts[i].value.form) write_fact(out, &key, &platform->facts[i].value);
    }
    fclose(out);
    return text;
}

static bool try_as_file(const char *text, size_t size) {
    struct platform first = {0}, second = {0};
    struct complaint complaint = {0};
    char *exact = memcpy(malloc(size + 1), text, size + 1);
    enum author author = guess_author(exact, size);
    int line = parse_platform(&spar_toml_ops, exact, size, &first, &complaint);
    free(exact);
    assert(line >= 0 && (size_t)line <= size + 1 && !line == !*complaint.text);
    if (line) return false;
    char *once = written(&first);
    assert(author != FOR_ANOTHER_TOOL || !*once);
    assert(parse_platform(&spar_toml_ops, once, strlen(once), &second, &complaint) == 0);
    char *twice = written(&second);
    assert(strcmp(once, twice) == 0);
    free(once), free(twice);
    return true;
}

static bool try_as_assumptions(const char *text) {
    struct assumptions parsed;
    struct complaint complaint = {0};
    bool is_right = parse_assumptions(text, &parsed, &complaint);
    assert(is_right ? implies(&parsed, &parsed) : *complaint.text);
    return is_right;
}

int main(int argc, char **argv) {
    assert(argc == 3);
    srand(atoi(argv[1]));
    int rounds = atoi(argv[2]), files = 0, assumptions = 0;
    for (int round = 0; round < rounds; round++) {
        char text[ROOM + 1];
        size_t size = strlen(strcpy(text, ANY(samples)));
        for (int changes = 1 + rand() % 4; changes--;) size = mutate(text, size);
        text[size] = '\0';
        files += try_as_file(text, size);
        assumptions += try_as_assumptions(text);
    }
    assert(files > rounds / 50 && assumptions > rounds / 1000);
}
