// The loops of classics.c in ISPC.  Each function does a stretch of the outer loop, which ispc.c hands out.
struct body {
    float x, y, z;
};

export void mandelbrot_part(uniform int first, uniform int end, uniform int side, uniform int limit, uniform int turns[]) {
    for (uniform int row = first; row < end; row++)
        foreach (column = 0 ... side) {
            float c_re = 2.5f * column / side - 2, c_im = 2.5f * row / side - 1.25f, re = 0, im = 0;
            int turn = 0;
            while (and(turn < limit, re * re + im * im <= 4)) {
                unmasked {
                    float next = re * re - im * im + c_re;
                    im = 2 * re * im + c_im;
                    re = next;
                }
                turn++;
            }
            turns[row * side + column] = turn;
        }
}

export void gravity_part(uniform int first, uniform int end, uniform int count, const uniform body bodies[], uniform body forces[]) {
    foreach (own = first ... end) {
        float x = 0, y = 0, z = 0, own_x = bodies[own].x, own_y = bodies[own].y, own_z = bodies[own].z;
        for (uniform int other = 0; other < count; other++)
            if (other != own) {
                float dx = bodies[other].x - own_x, dy = bodies[other].y - own_y, dz = bodies[other].z - own_z;
                float square = dx * dx + dy * dy + dz * dz;
                float strength = 1 / (square * sqrt(square));
                x += dx * strength;
                y += dy * strength;
                z += dz * strength;
            }
        forces[own].x = x;
        forces[own].y = y;
        forces[own].z = z;
    }
}

// Points have at most 64 dimensions, and each is gathered once.
export void nearest_part(uniform int first, uniform int end, uniform int means, uniform int dimensions, const uniform float points[],
                         const uniform float centres[], uniform int labels[]) {
    foreach (point = first ... end) {
        float own[64], shortest = 1e30f;
        int best = 0;
        for (uniform int axis = 0; axis < dimensions; axis++)
            own[axis] = points[point * dimensions + axis];
        for (uniform int mean = 0; mean < means; mean++) {
            float square = 0;
            for (uniform int axis = 0; axis < dimensions; axis++) {
                float step = own[axis] - centres[mean * dimensions + axis];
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

export void convolve_part(uniform int first, uniform int end, uniform int side, uniform int reach, const uniform float picture[],
                          const uniform float weights[], uniform float result[]) {
    for (uniform int row = first; row < end; row++)
        foreach (column = 0 ... side - reach + 1) {
            float total = 0;
            for (uniform int down = 0; down < reach; down++)
                for (uniform int across = 0; across < reach; across++)
                    total += picture[(row + down) * side + column + across] * weights[down * reach + across];
            result[row * side + column] = total;
        }
}
