#include "rows.h"

#include "lattice-boltzmann/cell.h"

void update_rows(int width, int height, void *is_solid, void *from, void *to, int first, int end) {
    for (int y = first; y < end; y++)
        for (int x = 0; x < width; x++) update_cell(width, height, is_solid, from, to, y, x);
}
