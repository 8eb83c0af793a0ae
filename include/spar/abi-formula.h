/* Formulas: the integer expressions that the plugin leaves for libspar to evaluate.  They give the addresses that a
   marked loop touches (abi-loop.h), and the lengths of the arrays that go to other ranks (abi-ranks.h).

   Formulas lie in an array, each after its operands.  `4 * (n + 1)`, where n is argument 0, is

       0: SPAR_ARGUMENT 0    1: SPAR_CONSTANT 1    2: SPAR_ADD 0 1    3: SPAR_CONSTANT 4    4: SPAR_MULTIPLY 2 3

   Operands a, b and c are such indices unless said otherwise.  Arithmetic is exact; only SPAR_WRAP wraps.  A condition
   is a formula that is not zero.  */
#ifndef SPAR_ABI_FORMULA_H
#define SPAR_ABI_FORMULA_H

#include <stdint.h>

enum spar_operation {
    SPAR_CONSTANT, /* the number a */
    SPAR_ARGUMENT, /* the value of argument a (a number), which is signed if b is not 0 */
    SPAR_ADD,
    SPAR_SUBTRACT,
    SPAR_MULTIPLY,
    SPAR_DIVIDE,      /* rounds towards zero */
    SPAR_SHIFT_LEFT,  /* a * 2^b */
    SPAR_SHIFT_RIGHT, /* a / 2^b, rounded down */
    SPAR_MASK,        /* a & b */
    SPAR_WRAP,        /* a, converted to an integer type of b bits (a number), which is signed if c is not 0 */
    SPAR_LESS,
    SPAR_EQUAL,
    SPAR_SELECT, /* a ? b : c */

    /* These vary within a loop, so a length has none.  */
    SPAR_COUNTER, /* the counter of level a (a number) */
    SPAR_TRIP,    /* how often inner loop b (a number) has gone round: anything from 0 to a */
    SPAR_ANY,     /* depends on data: anything from 0 to a */

    /* A loop has none of these: its memory may be on a device, so it fetches such values as arguments.  */
    SPAR_ADDRESS, /* the address a of a static variable */
    SPAR_LOAD     /* the unsigned integer of c bytes at a + b, or 0 behind a null pointer; b and c are numbers */
};

/* How many of a, b and c are formulas.  They come first.  */
static inline int spar_operand_count(int64_t operation) {
    switch (operation) {
    case SPAR_CONSTANT:
    case SPAR_ARGUMENT:
    case SPAR_COUNTER:
    case SPAR_ADDRESS:
        return 0;
    case SPAR_TRIP:
    case SPAR_ANY:
    case SPAR_WRAP:
    case SPAR_LOAD:
        return 1;
    case SPAR_SELECT:
        return 3;
    default:
        return 2;
    }
}

struct spar_formula {
    int64_t operation, a, b, c;
};

#endif
