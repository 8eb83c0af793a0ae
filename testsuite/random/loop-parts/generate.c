/* Usage: generate FIRST-SEED COUNT.  Writes a program with one random marked loop for each seed, to stdout.

   No expression has undefined behaviour or makes a NaN, and an iteration writes only its own elements of `out`, so the
   program must print the same wherever its loops run.  */
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define COUNT(array) (int)(sizeof(array) / sizeof *(array))

enum { VARIABLES = 6, DEEPEST = 3 };

static uint64_t state;
static int labels, loop_depth, has_clauses;

static int below(int limit) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (int)(state >> 33) % limit;
}

#define ONE_OF(...) ((const char *[]){__VA_ARGS__})[below(COUNT(((const char *[]){__VA_ARGS__})))]

static void integer(int depth);
static void real(int depth);
static void statements(int depth, int count);
static void integer_place(int depth);

/* In PATTERN, I is an integer expression, R a real one, P an integer lvalue and S some statements.  */
static void emit(int depth, const char *pattern, ...) {
    char text[512];
    va_list arguments;
    va_start(arguments, pattern);
    vsnprintf(text, sizeof text, pattern, arguments);
    va_end(arguments);
    for (const char *c = text; *c; c++) switch (*c) {
        case 'I': integer(depth + 1); break;
        case 'R': real(depth + 1); break;
        case 'P': integer_place(depth + 1); break;
        case 'S': statements(depth + 1, 1 + below(3)); break;
        default: putchar(*c);
        }
}

static const char *integer_type(void) {
    return ONE_OF("i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "char", "_Bool");
}

static void integer_place(int depth) {
    switch (below(depth < DEEPEST ? 9 : 5)) {
    case 0:
    case 1: emit(depth, "v%d", below(VARIABLES)); break;
    case 2:
        emit(depth, "own.%s", ONE_OF("small", "wide", "bits", "signed_bits", "flag", "both.word", "both.bytes[2]"));
        break;
    case 3:
        emit(depth, "mine->%s", ONE_OF("small", "wide", "bits", "signed_bits", "flag", "both.word", "both.bytes[1]"));
        break;
    case 4: emit(depth, "*%s", ONE_OF("cursor", "local", "mine->list")); break;
    case 5:
    case 6: emit(depth, "%s[I & 3]", ONE_OF("local", "mine->list", "own.list")); break;
    case 7: emit(depth, "%s.both.bytes[I & 3]", ONE_OF("own", "(*mine)")); break;
    default: emit(depth, "(I & 1 ? %s : %s)[1]", ONE_OF("local", "mine->list"), ONE_OF("own.list", "mine->list + 2"));
    }
}

static void integer_leaf(int depth) {
    switch (below(7)) {
    case 0:
        emit(depth, "%s",
             ONE_OF("0", "1", "-1", "7", "255", "-128", "65536", "0x7fffffff", "0x80000000u", "-0x123456789abl"));
        break;
    case 1: emit(depth, "%s", ONE_OF("at", "seed", "global")); break;
    case 2: emit(depth, "in[at + %d].%s", below(5), ONE_OF("small", "wide", "bits", "signed_bits", "list[3]")); break;
    case 3: emit(depth, "(at > %d ? in[at - %d].wide : 3)", 2, below(3)); break;
    default: integer_place(depth);
    }
}

static void integer(int depth) {
    if (depth >= DEEPEST + 1) {
        integer_leaf(depth);
        return;
    }
    const char *type = integer_type();
    switch (below(16)) {
    case 0:
    case 1: emit(depth, "(%s)((%s)I %s (u32)I)", type, ONE_OF("u32", "u64"), ONE_OF("+", "-", "*")); break;
    case 2: emit(depth, "(I %s I)", ONE_OF("&", "|", "^")); break;
    case 3: emit(depth, "(I %s I)", ONE_OF("<", "<=", "==", "!=", "&&", "||")); break;
    case 4: emit(depth, "((%s)I %s ((I & 1023) + 1))", type, ONE_OF("/", "%")); break;
    case 5: emit(depth, below(2) ? "((%s)I >> (I & 7))" : "(%s)((u64)I << (I & 63))", type); break;
    case 6: emit(depth, "(I ? I : I)"); break;
    case 7: emit(depth, "(%s)%sI", type, ONE_OF("~(u64)", "!", "-(u32)", "")); break;
    case 8: emit(depth, "(R %s R)", ONE_OF("<", ">=", "==")); break;
    case 9: emit(depth, "(%s)(i64)R", type); break;
    case 10:
        emit(depth, "__builtin_%s((u64)I | 4)",
             ONE_OF("popcountll", "clzll", "ctz", "bswap32", "bswap64", "parity", "ffsll"));
        break;
    case 11: emit(depth, "%s[I & 7]", ONE_OF("table", "changing", "\"letters\"", "(at & 2 ? table : changing)")); break;
    case 12: emit(depth, "in[(u32)I %% length].list[I & 3]"); break;
    case 13: emit(depth, "%s(I, I)", ONE_OF("mix", "larger", "operations[at & 1]", "given")); break;
    default: integer_leaf(depth);
    }
}

static void real(int depth) {
    const char *type = ONE_OF("float", "double");
    switch (depth >= DEEPEST + 1 ? below(3) : below(10)) {
    case 0: emit(depth, "%s", ONE_OF("0.1f", "-2.5", "1e-42f", "3e-310", "1000.0f", "0.0", "0x1.fffffep0f")); break;
    case 1:
        emit(depth, "%s", ONE_OF("f", "d", "own.single", "mine->whole", "in[at].single", "in[at + 1].whole"));
        break;
    case 2: emit(depth, "(%s)(i16)I", type); break;
    case 3:
    case 4: emit(depth, "tame_%s((%s)R %s R)", type, type, ONE_OF("+", "-", "*")); break;
    case 5: emit(depth, "(R / (fabsf(R) + 1))"); break;
    case 6: emit(depth, below(2) ? "sqrtf(fabsf(R))" : "sqrt(fabs(R))"); break;
    case 7: emit(depth, "%s(R)", ONE_OF("floor", "ceilf", "rint", "truncf", "round", "-", "(float)")); break;
    case 8: emit(depth, "(I ? R : R)"); break;
    default: emit(depth, "tame_%s((%s)(%s)I)", type, type, integer_type());
    }
}

static void inner_loop(int depth) {
    int number = labels++;
    loop_depth++;
    switch (below(3)) {
    case 0:
        emit(depth, "for (int k%d = 0; k%d < %d; k%d++) { local[k%d & 3] ^= k%d; S }\n", number, number, below(6),
             number, number, number);
        break;
    case 1: emit(depth, "for (int k%d = I & 7; k%d-- > 0;) { S }\n", number, number); break;
    default: emit(depth, "{ int k%d = 0; do { S } while (++k%d < 3 && I); }\n", number, number);
    }
    loop_depth--;
}

static void statement(int depth) {
    int label;
    switch (below(depth < 2 ? 17 : 11)) {
    case 0:
    case 1:
    case 2: emit(depth, "{ u64 value = I; P %s value; }\n", ONE_OF("=", "=", "+=", "^=", "*=", "|=")); break;
    case 3:
    case 4: emit(depth, "%s = R;\n", ONE_OF("f", "d", "own.single", "mine->single", "mine->whole")); break;
    case 5:
        emit(depth, "%s\n",
             ONE_OF("own = *mine;", "*mine = own;", "own = in[at + 2];", "own = turned(own);",
                    "*mine = turned(in[at]);"));
        break;
    case 6:
        emit(depth, "%s\n",
             ONE_OF("memcpy(local, mine->list, sizeof local);", "memset(mine->list + 1, at, 2 * sizeof(int));",
                    "memmove(local + 1, local, (at & 3) * sizeof(int));", "memcpy(&own.both.word, &f, 4);"));
        break;
    case 7: emit(depth, "cursor = %s + (I & 3);\n", ONE_OF("local", "mine->list", "own.list")); break;
    case 8: emit(depth, "swap(%s, %s);\n", ONE_OF("cursor", "local + 2"), ONE_OF("&mine->list[2]", "own.list")); break;
    case 9:
        if (has_clauses)
            emit(depth,
                 ONE_OF("sum += (u64)I;\n", "bins[I & 7] += (u32)I;\n", "top = larger(top, (i64)I);\n", "last = I;\n"));
        break;
    case 10:
        if (loop_depth) emit(depth, "if (I & 1) %s;\n", ONE_OF("break", "continue"));
        break;
    case 11:
    case 12: emit(depth, below(2) ? "if (I) { S }\n" : "if (I & 1) { S } else { S }\n"); break;
    case 13:
    case 14: inner_loop(depth); break;
    case 15: emit(depth, "switch (I & 7) { case 0: S case 1: break; case 2 ... 4: S break; default: S }\n"); break;
    default: label = labels++, emit(depth, "if (I & 2) goto skip%d; S skip%d:;\n", label, label);
    }
}

static void statements(int depth, int count) {
    while (count--) statement(depth);
}

static void loop_header(void) {
    const char *type = ONE_OF("int", "long", "unsigned", "short", "unsigned long");
    int shape = below(4);
    printf("#pragma spar gpu%s%s\n", shape == 3 ? " collapse(2)" : "",
           has_clauses ? " reduce(+: sum, bins) reduce(max: top)" : "");
    if (shape == 0) printf("for (%s i = 0; i < n; i++) { int at = i;\n", type);
    if (shape == 1) printf("for (%s i = n; i > 0; i--) { int at = i - 1;\n", type);
    if (shape == 2) printf("for (%s i = 3; i <= n; i += 3) { int at = i - 2;\n", type);
    if (shape == 3) printf("for (%s y = 0; y < n / 7; y++) for (int x = 0; x < 7; x++) { int at = y * 7 + x;\n", type);
}

static void function(long seed) {
    state = (uint64_t)seed * 0x9e3779b97f4a7c15u + 1;
    labels = 0;
    has_clauses = below(3) == 0;
    printf("static void seed_%ld(int n, int seed, const struct cell in[length], struct cell out[length], binary "
           "*given) {\n",
           seed);
    printf("u64 sum = 1; u32 bins[8] = {2}; i64 top = -5, last = 9;\n");
    loop_header();
    printf("struct cell own = in[at], *mine = &out[at]; int local[4] = {1, at, seed}, *cursor = local;\n");
    printf("float f = in[at].single; double d = at / 3.0;\n");
    for (int i = 0; i < VARIABLES; i++) printf("%s v%d = in[at + %d].wide;\n", integer_type(), i, i % 3);
    statements(0, 3 + below(8));
    printf("mine->digest = mix(digest_of(&own), mix(mix(local[0], local[1]), mix(local[2], local[3])));\n");
    for (int i = 0; i < VARIABLES; i++) printf("mine->digest = mix(mine->digest, v%d);\n", i);
    printf("mine->digest = mix(mine->digest, mix(bits_of(f), bits_of(d)));\n}\n");
    printf("report(%ld, out, mix(mix(sum, top), mix(last, bins[0] + 3 * bins[5])));\n}\n\n", seed);
}

int main(int argc, char **argv) {
    if (argc != 3) return fprintf(stderr, "usage: %s FIRST-SEED COUNT\n", argv[0]), 2;
    long first = atol(argv[1]), end = first + atol(argv[2]);
    printf("#include \"prelude.h\"\n\n");
    for (long seed = first; seed < end; seed++) function(seed);
    printf("int main(void) {\n");
    for (long seed = first; seed < end; seed++)
        printf("fill(%ld), seed_%ld(%ld, %ld, inputs, outputs, %s);\n", seed, seed, 40 + seed % 61, seed,
               seed % 2 ? "mix" : "larger");
    printf("}\n");
}
