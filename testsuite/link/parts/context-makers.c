#include "contexts.h"
#include <stdlib.h>

PAY(far_, )

void stir_row(unsigned *cells, int width, int y, int slot) {
    struct strip strip = {0};
    strip.cells = cells;
    strip.width = width;
    strip.y = y;
    stir(&strip, slot);
}

void stir_begun_row(unsigned *cells, int width, int y, int slot) {
    struct strip strip;
    begin_strip(&strip, cells, width, y);
    stir(&strip, slot);
}
