/* What the first release generated for `for (i = 0; i < n; i++) x[i] += i`, with that release's structs.  */
#include <stdint.h>
#include <stdio.h>

struct context {
    uint64_t count[3];
    int *x;
};

static const struct {
    const char *name;
    const void *address;
    int64_t source, passing, size, base, offset, object_size;
} arguments[] = {{"x", NULL, 0, 2, 8, -1, 24, 0}};

/* 1, 4, x, the counter, and x + 4 * counter.  */
static const int64_t formulas[][4] = {{0, 1}, {0, 4}, {1, 0}, {2, 0}, {7, 3, 1}, {5, 2, 4}};
static const int64_t accesses[][5] = {{0, 1 | 4, 0, 5, 1}, {0, 2 | 4, 0, 5, 1}};

static const struct {
    const char *name, *source;
    const void *arguments, *formulas, *accesses;
    int64_t argument_count, formula_count, access_count, needs, record_per_iteration;
    char whatever_follows[8];
} kernel = {"add",
            "__kernel void add(ulong start0, uint size0, __global uchar *buffer, long offset, ulong host) {"
            "    if (get_global_id(0) < size0) ((__global int *)(buffer + offset))[get_global_id(0)] += get_global_id(0);"
            "}",
            arguments, formulas, accesses, 1, 6, 2, 0, 0, "garbage"};

static void run(void *context, const uint64_t *begin, const uint64_t *end, void *record) {
    for (uint64_t i = *begin; i < *end; i++) ((struct context *)context)->x[i] += i;
}

static const struct {
    int64_t version;
    const char *function, *file;
    int64_t line, dimensions;
    void (*run)(void *, const uint64_t *, const uint64_t *, void *);
    const void *results;
    int64_t result_count, record_size;
    const void *kernel;
    char whatever_follows[32];
} loop = {1, "main", "old.c", 1, 1, run, NULL, 0, 0, &kernel, "garbage garbage garbage garbage"};

void spar_loop_run(const void *loop, void *context);

int main(void) {
    static int x[1000];
    for (int round = 0; round < 3; round++) {
        spar_loop_run(&loop, &(struct context){{1000, 1, 1}, x});
        x[999]++;
    }
    printf("%d\n", x[999]);
}
