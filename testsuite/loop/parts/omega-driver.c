/* Compares the Omega test with a search of every point, on random systems in a small box.  */
#include <stdio.h>
#include <stdlib.h>

#include "integers/omega.h"

enum { SYSTEMS = 20000, UNKNOWNS = 3, SIDE = 7, LARGEST_COEFFICIENT = 12 };

static int between(int low, int high) { return low + rand() % (high - low + 1); }

static bool has_point(const struct system *system) {
    for (int point = 0; point < SIDE * SIDE * SIDE; point++) {
        bool fits = true;
        LIST_EACH (row, &system->rows) {
            wide value = row->constant;
            for (int v = 0, rest = point; v < UNKNOWNS; v++, rest /= SIDE) value += row->coefficient[v] * (rest % SIDE);
            fits &= value >= 0;
        }
        if (fits) return true;
    }
    return false;
}

/* Thin slabs have real points and often no integer one.  */
static void add_slab(struct system *system) {
    struct constraint row = {.constant = between(-40, 40)}, facing = {.constant = between(0, 8) - row.constant};
    for (int v = 0; v < UNKNOWNS; v++) {
        row.coefficient[v] = between(-LARGEST_COEFFICIENT, LARGEST_COEFFICIENT);
        facing.coefficient[v] = -row.coefficient[v] + (rand() % 8 == 0);
    }
    LIST_APPEND(&system->rows, row);
    LIST_APPEND(&system->rows, facing);
}

int main(void) {
    int counts[UNDECIDED + 1] = {0};
    for (int n = 0; n < SYSTEMS; n++) {
        struct system system = {.unknown_count = UNKNOWNS};
        for (int v = 0; v < UNKNOWNS; v++) {
            struct constraint low = {.constant = 0}, high = {.constant = SIDE - 1};
            low.coefficient[v] = 1;
            high.coefficient[v] = -1;
            LIST_APPEND(&system.rows, low);
            LIST_APPEND(&system.rows, high);
        }
        for (int slabs = between(1, 3); slabs > 0; slabs--) add_slab(&system);
        long effort = 1 << 20;
        enum solutions found = solve_in_integers(&system, &effort);
        if (found != UNDECIDED && (found == SOME_SOLUTION) != has_point(&system)) {
            printf("system %d is judged wrongly\n", n);
            return 1;
        }
        counts[found]++;
        free(system.rows.items);
    }
    printf("%d without a solution, %d with one, %d undecided\n", counts[NO_SOLUTION], counts[SOME_SOLUTION],
           counts[UNDECIDED]);
    return counts[NO_SOLUTION] < SYSTEMS / 10 || counts[SOME_SOLUTION] < SYSTEMS / 10 ||
           counts[UNDECIDED] > SYSTEMS / 1000;
}
