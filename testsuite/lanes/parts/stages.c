/* Streams whose stages may run in lanes.  With an argument, one item follows a null pointer.  */
#include <stdio.h>

enum { ITEMS = 200000, BAD_ITEM = 150007 };

struct particle {
    float place, speed;
    int bounces;
};

__attribute__((spar_stage)) static int collatz_steps(unsigned n) {
    int steps = 0;
    for (; n > 1 && steps < 60; steps++) n = n % 2 ? 3 * n + 1 : n / 2;
    return steps;
}

/* It changes the item in place, so doing it twice would show.  */
__attribute__((spar_stage)) static void fly(struct particle *particle, const float *pull) {
    struct particle now = *particle;
    for (int step = 0; step < 30; step++) {
        now.speed -= 0.1f;
        now.place += now.speed;
        if (now.place < 0) now.speed *= -0.9f, now.place = 0, now.bounces++;
    }
    *particle = now;
    particle->speed += *pull;
}

__attribute__((spar_stage)) static void store(int *place, int n) { *place = collatz_steps(n); }

int main(int argc, char **argv) {
    (void)argv;
    setvbuf(stdout, NULL, _IOLBF, 0);
    unsigned long digest = 0;
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) {
        if (i % 7 == 3) continue;
        digest = digest * 31 + collatz_steps(i);
    }
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) {
        int steps = collatz_steps(i);
        if (i > 1000 && steps < 11) break;
        digest = digest * 31 + steps;
    }
    static int table[ITEMS];
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) store(&table[i], i);
    static float pulls[] = {0.25f, 0.5f};
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) {
        struct particle particle = {i % 11, i % 5, 0};
        const float *pull = argc > 1 && i == BAD_ITEM ? NULL : &pulls[i % 2];
        fly(&particle, pull);
        digest = digest * 31 + particle.bounces + (int)(1000 * particle.speed) + table[i];
        if (i % 10000 == 0 || (i > BAD_ITEM - 300 && i < BAD_ITEM + 300)) printf("%d %lx\n", i, digest);
    }
}
