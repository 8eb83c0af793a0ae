/* C++ has no variable-length arrays, so the oneTBB peer reaches the cells through this. */
#ifndef ROWS_H
#define ROWS_H

void update_rows(int width, int height, void *is_solid, void *from, void *to, int first, int end);

#endif
