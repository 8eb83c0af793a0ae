/* Each item reads what the one before it has written, through another pointer. */
#include <stdio.h>
#include <unistd.h>

__attribute__((spar_stage)) static void add_one(const int *in, int *out) {
    usleep(100);
    *out = *in + 1;
}

void add_all(const int *in, int *out, int count) {
#pragma spar stream
    for (int i = 0; i < count; i++) add_one(&in[i], &out[i]);
}

int main(void) {
    static int numbers[101];
    add_all(numbers, numbers + 1, 100);
    printf("%d\n", numbers[100]);
}
