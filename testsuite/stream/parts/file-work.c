/* The stages of files-ahead.c that stand in another file. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void convert_or_exit(int number, int last) {
    char original[32], result[32];
    sprintf(original, "work/old-%d", number);
    sprintf(result, "work/converted-%d", number);
    FILE *out = fopen(result, "w");
    fprintf(out, "from %s", original);
    usleep(number == last ? 20000 : 100);
    if (number == last) exit(0);
    fclose(out);
    unlink(original);
}
