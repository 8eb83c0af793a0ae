/* Working ahead makes no open and no malloc fail. */
/* { dg-spar-compare threads } */
/* { dg-require unsanitized } */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum { ITEMS = 600, BLOCK_BYTES = 40 << 20 };

__attribute__((spar_stage)) static int count_byte(FILE *in, int number) {
    usleep(number % 200 == 199 ? 20000 : 0);
    return in && getc(in) == 0;
}

/* The sink's own open could not wait for what later items hold. */
static void open_in_source_and_sink(void) {
    int done = 0;
#pragma spar stream window(200)
    for (int i = 0; i < ITEMS; i++) {
        FILE *in = fopen("/dev/zero", "r");
        int count = count_byte(in, i), out = open("/dev/null", O_WRONLY);
        done += count + (close(out) == 0);
        if (in) fclose(in);
    }
    printf("%d\n", done);
}

__attribute__((spar_stage("replicate(16)"))) static int hold_pipes(void) {
    int ends[6], made = 0;
    while (made < 6 && pipe(ends + made) == 0) made += 2;
    usleep(500);
    for (int i = 0; i < made; i++) close(ends[i]);
    return made;
}

static void open_in_stage(void) {
    int made = 0;
#pragma spar stream
    for (int i = 0; i < ITEMS / 10; i++) made += hold_pipes();
    printf("%d\n", made);
}

__attribute__((spar_stage)) static int has_room_beside(const char *block) {
    char *volatile other = calloc(1, BLOCK_BYTES);
    usleep(2000);
    int result = block && other;
    free(other);
    return result;
}

static void allocate_in_source_and_stage(void) {
    int done = 0;
#pragma spar stream
    for (int i = 0; i < 20; i++) {
        char *block = malloc(BLOCK_BYTES);
        done += has_room_beside(block);
        free(block);
    }
    printf("%d\n", done);
}

int main(void) {
    struct rlimit before;
    getrlimit(RLIMIT_AS, &before);
    setrlimit(RLIMIT_AS, &(struct rlimit){.rlim_cur = 6 * BLOCK_BYTES, .rlim_max = before.rlim_max});
    allocate_in_source_and_stage();
    setrlimit(RLIMIT_AS, &before);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){.rlim_cur = 32, .rlim_max = 32});
    open_in_source_and_sink();
    open_in_stage();
}
