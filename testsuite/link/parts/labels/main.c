#include <spar.h>
#include <stdio.h>

int label_length(int id);

SPAR_STAGE static int measure(int id) { return label_length(id * id); }

int main(void) {
#pragma spar stream
    for (int i = 0; i < 1000; i++) printf("%d\n", measure(i));
}
