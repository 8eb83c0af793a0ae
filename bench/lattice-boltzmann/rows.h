/* The peers' vectorised rows.  The arrays have no type here because C++ has no variable-length ones. */
#ifndef ROWS_H
#define ROWS_H

void update_rows(int width, int height, void *is_solid, void *from, void *to, int first, int end);

#endif
