#include "step.h"

#include <spar.h>

unsigned step(unsigned sum, unsigned item) { return sum * 31 + item; }

SPAR_VARIANT(step, "cpu_count>=1") unsigned step_wide(unsigned sum, unsigned item) { return item + sum * 31; }
SPAR_VARIANT(step, "x_never=1") unsigned step_other(unsigned sum, unsigned item) { return (sum << 5) - sum + item; }

unsigned (*chosen_step)(unsigned sum, unsigned item) = step_wide;

unsigned call_in_same_file(bool by_name, unsigned calls) {
    return by_name ? call_by_name(calls) : call_by_pointer(calls);
}
