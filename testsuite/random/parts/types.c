/* The types of generated variables. */
#include "generator.h"

static const struct type types[] = {
    {"unsigned", "$", "@", "@ = @ * 3 + $"},
    {"unsigned char", "(unsigned char)$", "(unsigned)@", "@ += (unsigned char)$"},
    {"short", "(short)$", "(unsigned)@", "@ ^= (short)$"},
    {"bool", "mix($) % 2", "(unsigned)@", "@ ^= mix($) % 2"},
    {"unsigned long", "$ * 0x100000001ul", "(unsigned)(@ >> 7)", "@ = @ * 7 + $"},
    {"unsigned __int128", "(unsigned __int128)$ << 50", "(unsigned)(@ >> 55)", "@ += (unsigned __int128)$ << 60"},
    {"float", "$ % 1000 / 4.0f", "(unsigned)(@ * 4)", "@ = ((unsigned)@ + $) % 999"},
    {"double", "$ % 1000 / 8.0", "(unsigned)(@ * 8)", "@ += $ % 16"},
    {"long double", "$ % 1000 / 2.0L", "(unsigned)@", "@ += $ % 16"},
    {"double complex", "CMPLX($ % 1000, 2)", "(unsigned)(creal(@) + cimag(@))", "__imag__ @ += $ % 16"},
    {"vector", "(vector){$, 1, 2, 3}", "(@[0] + @[2])", "@[2] += $"},
    {"const unsigned *", "constants + $ % LENGTH", "*@", "@ = constants + (*@ + $) % LENGTH"},
    {"struct pair", "(struct pair){$, 7}", "(@.first + @.second)", "@.first += $"},
    {"struct bits", "(struct bits){.low = mix($), .high = 9}", "(@.flag ? (unsigned)@.middle : (unsigned)@.low)",
     "@.middle += mix($) % 8, @.flag ^= 1"},
    {"struct large", "(struct large){.head = $}", "(weigh(@) + @.tail)", "stir(&@.tail, $)"},
    {"union word", "(union word){$}", "(@.whole + @.half)", "@.half += (unsigned short)$"},
    {"aligned", "$", "@", "stir(&@, $)"},
    {"unsigned", "$", "@", "stir(&@, $)"},
};

static const struct type array = {"unsigned", "", "digest(@, LENGTH)", "@[mix($) % LENGTH] += 3"};

const struct type *const UNSIGNED = &types[0], *const ARRAY = &array;

const struct type *random_type(void) { return chance(30) ? UNSIGNED : &types[below(sizeof types / sizeof *types)]; }
