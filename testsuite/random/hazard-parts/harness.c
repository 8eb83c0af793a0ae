/* The part of each program of hazards.py that is built without the plugin. */
#include "prelude.h"

#include <dirent.h>
#include <sys/resource.h>
#include <sys/wait.h>

enum { MOST_SECONDS = 10 };

unsigned cells[4 * ROOM], bins[ITEMS], scattered[ITEMS], grid[ITEMS][4], *rows[ITEMS];
double reals[KEYS];
int keys[ITEMS], permutation[ITEMS];
struct account accounts[ITEMS];
struct node nodes[ITEMS];
unsigned *volatile nowhere;

static unsigned mix(unsigned x) {
    x = (x ^ x >> 15) * 0x2c1b3c6du + 1;
    return x ^ x >> 13;
}

unsigned linger(unsigned x) {
    if (mix(x) % 12 == 0) usleep(50);
    return mix(x + 1);
}

static unsigned digest(const void *bytes, size_t size) {
    unsigned result = 0;
    for (size_t i = 0; i < size; i++) result = mix(result + ((const unsigned char *)bytes)[i]);
    return result;
}

void print_memory(void) {
    unsigned values = 0;
    for (int i = 0; i < ITEMS; i++) values = mix(values + nodes[i].value);
#define PRINT(array) printf(#array " %08x\n", digest(array, sizeof array))
    PRINT(cells), PRINT(bins), PRINT(scattered), PRINT(grid), PRINT(reals), PRINT(accounts);
    printf("nodes %08x\n", values);
}

/* All different, different but for one pair, in runs, or few. */
static int key_of(unsigned seed, int i) {
    switch (mix(seed) % 4) {
    case 0: return permutation[i];
    case 1: return permutation[i == 1 + (int)(seed % 20) ? i - 1 : i];
    case 2: return i / 3;
    default: return mix(seed + i) % KEYS;
    }
}

static void fill_memory(unsigned seed) {
    for (int i = 0; i < 4 * ROOM; i++) cells[i] = mix(seed + i);
    for (int i = 0; i < ITEMS; i++) {
        int other = mix(seed * 7 + i) % (i + 1);
        permutation[i] = permutation[other];
        permutation[other] = i;
    }
    for (int i = 0; i < ITEMS; i++) {
        keys[i] = key_of(seed, i);
        bins[i] = mix(seed + i) % 1000;
        rows[i] = grid[keys[i]];
        nodes[i] = (struct node){.next = i + 1 < ITEMS ? &nodes[i + 1] : NULL,
                                 .previous = &nodes[i ? i - 1 : 0],
                                 .owner = &accounts[keys[i]],
                                 .value = mix(seed ^ i)};
    }
    srand(seed);
}

/* `input` has more numbers than any loop reads.  A seed that needs a file for each item makes those itself. */
static void write_input(unsigned seed) {
    FILE *input = fopen("input", "w");
    assert(input);
    for (int i = 0; i < 2 * ITEMS; i++) fprintf(input, "%07u\n", mix(seed + i) % 10000000);
    fclose(input);
}

static void print_and_remove_files(void) {
    struct dirent **entries;
    int count = scandir(".", &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (name[0] != '.') {
            char text[4096];
            int file = open(name, O_RDONLY);
            ssize_t size = read(file, text, sizeof text);
            close(file);
            printf("file %s %zd %08x\n", name, size, digest(text, size > 0 ? size : 0));
            remove(name);
        }
        free(entries[i]);
    }
    free(entries);
}

int run_trials(const struct trial *trials, int count) {
    char folder[] = "trial-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder)) return perror(folder), 1;
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    for (int i = 0; i < count; i++) {
        write_input(trials[i].seed);
        printf("seed %u\n", trials[i].seed);
        fprintf(stderr, "seed %u\n", trials[i].seed);
        fflush(stdout);
        if (fork() == 0) {
            setvbuf(stdout, NULL, _IOLBF, 0); /* so that a fault loses no line */
            alarm(MOST_SECONDS);
            fill_memory(trials[i].seed);
            trials[i].run();
            exit(0);
        }
        int status;
        if (wait(&status) < 0) return perror("wait"), 1;
        printf("%s %d\n", WIFEXITED(status) ? "status" : "signal",
               WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status));
        print_and_remove_files();
    }
    return chdir("..") || rmdir(folder);
}
