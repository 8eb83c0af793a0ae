#include <stdlib.h>
#include <unistd.h>

struct reader {
    int count, *values;
};

struct reader *open_reader(void) {
    return calloc(1, sizeof(struct reader));
}

int next_value(struct reader *reader) {
    reader->values = realloc(reader->values, ++reader->count * sizeof(int));
    return reader->values[reader->count - 1] = reader->count % 100;
}

long sum_so_far(const struct reader *reader) {
    long sum = 0;
    for (int i = 0; i < reader->count; i++) sum += reader->values[i];
    return sum;
}

void close_reader(struct reader *reader) {
    free(reader->values);
    free(reader);
}

int next_global_value(void) {
    static struct reader reader;
    return next_value(&reader);
}

int spell(char *text, int n) {
    usleep(n == 20 ? 5000 : 0);
    for (unsigned rest = n * n + 1; rest; rest /= 2) *text++ = '0' + rest % 2;
    return n == 20;
}
