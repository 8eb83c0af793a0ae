/* After a jump, rand and drand48 go on from where the sequential loop left them. */
#include <stdlib.h>
#include <string.h>

#include "interpose/items/hooks.h"
#include "stream/input-log.h"

/* random.  Its state is a word for the type and the position, then a table: entry i is the sum of two earlier ones.
   That can be run backwards, so draws are only counted. */

enum { RANDOM_TYPES = 5 };

static const struct {
    unsigned degree, separation;
} random_types[RANDOM_TYPES] = {{1, 0}, {7, 3}, {15, 1}, {31, 3}, {63, 1}};

/* The smallest type is the congruence x * 1103515245 + 12345, modulo 2^31. */
#define CONGRUENCE_INVERSE UINT32_C(0xeeb9eb65)
enum { CONGRUENCE_INCREMENT = 12345 };

/* Has the library put its state aside, until setstate gives it back. */
static uint32_t *borrow_random_state(uint32_t stand_in[2]) {
    return (uint32_t *)setstate((char *)stand_in);
}

static void step_random_back(uint32_t *state) {
    unsigned type = state[0] % RANDOM_TYPES, degree = random_types[type].degree;
    uint32_t *table = state + 1;
    if (type == 0) {
        table[0] = ((table[0] - CONGRUENCE_INCREMENT) * CONGRUENCE_INVERSE) & INT32_MAX;
        return;
    }
    unsigned rear = (state[0] / RANDOM_TYPES + degree - 1) % degree;
    table[(rear + random_types[type].separation) % degree] -= table[rear];
    state[0] = rear * RANDOM_TYPES + type;
}

static void undo_random_draws(const struct input_entry *entry) {
    uint32_t stand_in[2] = {0}, *state = borrow_random_state(stand_in);
    for (int64_t i = 0; i < entry->amount; i++)
        step_random_back(state);
    setstate((char *)state);
}

static void undo_random_seed(const struct input_entry *entry) {
    uint32_t stand_in[2] = {0}, *state = borrow_random_state(stand_in);
    memcpy(state, entry->data, entry->bytes);
    setstate((char *)state);
}

static struct call *drawing_call(void) {
    struct call *call = logging_call();
    return call && !is_in_driver() ? call : NULL;
}

static void count_draw(input_undo *undo) {
    struct call *call = drawing_call();
    if (!call)
        return;
    struct input_entry *entry = input_entry_in_hand(call, undo, NO_HANDLE);
    (entry ? entry : input_entry_add(call, undo, NO_HANDLE))->amount++;
}

static int hook_rand(void) {
    count_draw(undo_random_draws);
    return rand();
}

static long hook_random(void) {
    count_draw(undo_random_draws);
    return random();
}

static void hook_srandom(unsigned seed) {
    struct call *call = drawing_call();
    if (call) {
        uint32_t stand_in[2] = {0}, *state = borrow_random_state(stand_in);
        input_entry_add(call, undo_random_seed, NO_HANDLE);
        input_entry_append(call, state, (1 + random_types[state[0] % RANDOM_TYPES].degree) * sizeof *state);
        setstate((char *)state);
    }
    srandom(seed);
}

/* The new state is the program's memory, which may be gone when the loop is left. */
static char *hook_setstate(char *state) {
    if (drawing_call())
        before_irreversible("setstate");
    return setstate(state);
}

static char *hook_initstate(unsigned seed, char *state, size_t size) {
    if (drawing_call())
        before_irreversible("initstate");
    return initstate(seed, state, size);
}

/* drand48: x * a + c, modulo 2^48.  lcong48 takes all three, in 16-bit pieces. */

enum { PIECES = 3, PARAMETERS = 2 * PIECES + 1 };

static uint64_t from_pieces(const unsigned short *pieces) {
    return pieces[0] | (uint64_t)pieces[1] << 16 | (uint64_t)pieces[2] << 32;
}

static void to_pieces(uint64_t value, unsigned short *pieces) {
    for (int i = 0; i < PIECES; i++)
        pieces[i] = (unsigned short)(value >> 16 * i);
}

/* The library shows a and c only by what it makes of 0 and 1. */
static void get_factors(uint64_t *multiplier, uint64_t *increment) {
    unsigned short zero[PIECES] = {0}, one[PIECES] = {1};
    (void)jrand48(zero);
    (void)jrand48(one);
    *increment = from_pieces(zero);
    *multiplier = from_pieces(one) - *increment;
}

/* It shows x only as it takes a new seed, which also resets the other two. */
static void get_congruence(unsigned short parameters[PARAMETERS]) {
    uint64_t multiplier, increment;
    get_factors(&multiplier, &increment);
    to_pieces(multiplier, parameters + PIECES);
    parameters[2 * PIECES] = (unsigned short)increment;
    memcpy(parameters, seed48((unsigned short[PIECES]){0}), PIECES * sizeof *parameters);
    lcong48(parameters);
}

static void undo_congruence(const struct input_entry *entry) {
    unsigned short parameters[PARAMETERS];
    memcpy(parameters, entry->data, sizeof parameters);
    lcong48(parameters);
}

static void save_congruence(void) {
    struct call *call = drawing_call();
    if (!call || input_entry_in_hand(call, undo_congruence, NO_HANDLE))
        return;
    unsigned short parameters[PARAMETERS];
    get_congruence(parameters);
    input_entry_add(call, undo_congruence, NO_HANDLE);
    input_entry_append(call, parameters, sizeof parameters);
}

static double hook_drand48(void) {
    save_congruence();
    return drand48();
}

static long hook_lrand48(void) {
    save_congruence();
    return lrand48();
}

static long hook_mrand48(void) {
    save_congruence();
    return mrand48();
}

static void hook_srand48(long seed) {
    save_congruence();
    srand48(seed);
}

/* The seed may be what the last call returned, which saving the state overwrites. */
static unsigned short *hook_seed48(unsigned short seed[PIECES]) {
    unsigned short copy[PIECES];
    memcpy(copy, seed, sizeof copy);
    save_congruence();
    return seed48(copy);
}

static void hook_lcong48(unsigned short parameters[PARAMETERS]) {
    save_congruence();
    lcong48(parameters);
}

// clang-format off
#define GENERATORS(X)                                                                                                  \
    X(rand, hook_rand) X(random, hook_random) X(srand, hook_srandom) X(srandom, hook_srandom)                          \
    X(setstate, hook_setstate) X(initstate, hook_initstate) X(drand48, hook_drand48) X(lrand48, hook_lrand48)          \
    X(mrand48, hook_mrand48) X(srand48, hook_srand48) X(seed48, hook_seed48) X(lcong48, hook_lcong48)
// clang-format on
DEFINE_HOOKS(generator_hooks, GENERATORS)
