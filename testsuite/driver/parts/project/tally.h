#ifndef TALLY_H
#define TALLY_H

#ifdef __cplusplus
extern "C" {
#endif

/* Prints a line for each number below `count`.  The number `fatal` ends the program with status 3. */
unsigned long tally(int count, int fatal);
long sum_of_cubes(int count);
void print_result(const char *name, unsigned long value);

#ifdef __cplusplus
}
#endif

#endif
