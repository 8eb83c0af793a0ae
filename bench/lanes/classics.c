#include <math.h>

#include "lanes.h"

void mandelbrot(int side, int limit, int *turns) {
    MARK for (int row = 0; row < side; row++) for (int column = 0; column < side; column++) {
        float c_re = 2.5f * column / side - 2, c_im = 2.5f * row / side - 1.25f, re = 0, im = 0;
        int turn = 0;
        while (turn < limit && re * re + im * im <= 4) {
            float next = re * re - im * im + c_re;
            im = 2 * re * im + c_im;
            re = next;
            turn++;
        }
        turns[row * side + column] = turn;
    }
}

void gravity(int count, const struct body *bodies, struct body *forces) {
    MARK for (int own = 0; own < count; own++) {
        float x = 0, y = 0, z = 0;
        for (int other = 0; other < count; other++)
            if (other != own) {
                float dx = bodies[other].x - bodies[own].x, dy = bodies[other].y - bodies[own].y,
                      dz = bodies[other].z - bodies[own].z;
                float square = dx * dx + dy * dy + dz * dz, strength = 1 / (square * sqrtf(square));
                x += dx * strength;
                y += dy * strength;
                z += dz * strength;
            }
        forces[own] = (struct body){x, y, z};
    }
}

void nearest(int count, int means, int dimensions, const float *points, const float *centres, int *labels) {
    MARK for (int point = 0; point < count; point++) {
        float shortest = 1e30f;
        int best = 0;
        for (int mean = 0; mean < means; mean++) {
            float square = 0;
            for (int axis = 0; axis < dimensions; axis++) {
                float step = points[point * dimensions + axis] - centres[mean * dimensions + axis];
                square += step * step;
            }
            if (square < shortest) {
                shortest = square;
                best = mean;
            }
        }
        labels[point] = best;
    }
}

void convolve(int side, int reach, const float *picture, const float *weights, float *result) {
    MARK for (int row = 0; row < side - reach + 1; row++) for (int column = 0; column < side - reach + 1; column++) {
        float total = 0;
        for (int down = 0; down < reach; down++)
            for (int across = 0; across < reach; across++)
                total += picture[(row + down) * side + column + across] * weights[down * reach + across];
        result[row * side + column] = total;
    }
}
