#include <math.h>

#include "lanes.h"

void collatz(int count, int *steps) {
    MARK for (int i = 0; i < count; i++) {
        int taken = 0;
        for (uint64_t n = i + 1; n != 1; taken++) n = n % 2 ? 3 * n + 1 : n / 2;
        steps[i] = taken;
    }
}

static uint32_t rotate(uint32_t word, int bits) { return word << bits | word >> (32 - bits); }

void cipher(int blocks, uint32_t *words) {
    MARK for (int block = 0; block < blocks; block++) {
        uint32_t state[4];
        for (int i = 0; i < 4; i++) state[i] = words[4 * block + i];
        for (int round = 0; round < 40; round++) {
            state[0] += state[1];
            state[3] = rotate(state[3] ^ state[0], 16);
            state[2] += state[3] + round;
            state[1] = rotate(state[1] ^ state[2], 7);
        }
        for (int i = 0; i < 4; i++) words[4 * block + i] = state[i];
    }
}

void cube_roots(int count, const double *values, double *roots) {
    MARK for (int i = 0; i < count; i++) {
        double root = 1, last;
        do {
            last = root;
            root = (2 * root + values[i] / (root * root)) / 3;
        } while (fabs(root - last) > 1e-12);
        roots[i] = root;
    }
}

void polynomial(int count, int degree, const double *factors, const double *at, double *values) {
    MARK for (int i = 0; i < count; i++) {
        double value = factors[degree];
        for (int power = degree - 1; power >= 0; power--) value = value * at[i] + factors[power];
        values[i] = value;
    }
}

void search(int count, int length, const int *sorted, const int *keys, int *places) {
    MARK for (int i = 0; i < count; i++) {
        int low = 0, high = length;
        while (low < high) {
            int middle = (low + high) / 2;
            if (sorted[middle] < keys[i])
                low = middle + 1;
            else
                high = middle;
        }
        places[i] = low;
    }
}

static float uniform(uint32_t *seed) {
    *seed = *seed * 1664525 + 1013904223;
    return (*seed >> 8) / 16777216.f;
}

long count_hits(int count, int throws) {
    long hits = 0;
    MARK_SUMMING(hits) for (int i = 0; i < count; i++) {
        uint32_t seed = i;
        for (int turn = 0; turn < throws; turn++) {
            float x = uniform(&seed), y = uniform(&seed);
            if (x * x + y * y < 1) hits++;
        }
    }
    return hits;
}

void oscillate(int count, int steps, const float *starts, float *ends) {
    MARK for (int i = 0; i < count; i++) {
        float place = starts[i], speed = 0;
        for (int step = 0; step < steps; step++) {
            speed += 0.01f * (1.5f * (1 - place * place) * speed - place);
            place += 0.01f * speed;
            if (place < -1.5f) speed = -0.8f * speed, place = -1.5f;
        }
        ends[i] = place;
    }
}

void filter(int count, int taps, const double *signal, const double *weights, double *filtered) {
    MARK for (int i = 0; i < count; i++) {
        filtered[i] = 0;
        for (int tap = 0; tap < taps && tap <= i; tap++) filtered[i] += weights[tap] * signal[i - tap];
    }
}
