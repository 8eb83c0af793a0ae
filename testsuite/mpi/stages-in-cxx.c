/* A stage that is defined in C++ gets its globals and its item's members, or else stays on rank 0. */
/* { dg-spar-compare mpi } */
/* { dg-additional-sources "parts/prices.cc" } */
/* { dg-options "-Wl,--no-as-needed -lstdc++" } */
/* { dg-output {spar: [^\n]*'deque' is a C\+\+ object} } */
#include "parts/common.h"
#include "parts/prices.h"

SPAR_STAGE long price(const order *placed);
SPAR_STAGE int discount(int count);

int main(void) {
    open_shop(7);
#pragma spar stream
    for (int i = 0; i < 20; i++) {
        int count = i;
        order placed = {numbered("pear", 10 * i), &count};
        printf("%ld\n", price(&placed));
        free(placed.product);
    }
#pragma spar stream
    for (int i = 0; i < 20; i++) printf("%d\n", discount(i));
}
