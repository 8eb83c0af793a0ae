/* Programs whose types say less than they do. */
/* { dg-spar-compare mpi } */
#include "parts/common.h"

enum { ITEMS = 60, WIDTH = 40 };

struct verdict {
    int count;
    char *words[8];
};

/* The other words are never set, and the stack still has the last item's. */
SPAR_STAGE static struct verdict judge(int x) {
    observe_remote();
    struct verdict verdict;
    verdict.count = x * 5 % 9;
    for (int k = 0; k < verdict.count; k++) verdict.words[k] = numbered("word", x + k);
    return verdict;
}

static void unset_results(void) {
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) {
        struct verdict verdict = judge(i);
        for (int k = 0; k < verdict.count; k++) puts(verdict.words[k]), free(verdict.words[k]);
    }
}

struct window {
    int count;
    const int *values SPAR_LEN("count");
};

SPAR_STAGE static int add_up(const struct window *window) {
    observe_remote();
    int sum = 0;
    for (int k = 0; k < window->count; k++) sum += window->values[k];
    return sum;
}

static void reshaped_between_stages(void) {
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) {
        int *values = malloc(WIDTH * sizeof *values);
        for (int k = 0; k < WIDTH; k++) values[k] = i * k + 1;
        struct window window = {2, values + 1};
        int first = add_up(&window);
        window.count = 9;
        int second = add_up(&window);
        window.values += 20;
        printf("%d %d %d\n", first, second, add_up(&window));
        free(values);
    }
}

SPAR_STAGE static void draw(int y, int width, char *row) {
    observe_remote();
    for (int x = 0; x < width; x++) row[x] = (char)(x * y % 5 ? 'a' + x % 26 : 0);
}

SPAR_STAGE static int weigh(int width, const char *row) {
    observe_remote();
    int sum = 0;
    for (int x = 0; x < width; x++) sum += row[x] * x;
    return sum;
}

SPAR_STAGE static void exclaim(char *text) {
    observe_remote();
    size_t length = strlen(text);
    for (int k = 0; k < 30; k++) text[length++] = '!';
    text[length] = '\0';
}

static void characters_that_are_no_string(void) {
    char *picture = calloc(ITEMS, WIDTH), lines[ITEMS][WIDTH];
#pragma spar stream
    for (int y = 0; y < ITEMS; y++) draw(y, WIDTH, picture + y * WIDTH);
#pragma spar stream
    for (int y = 0; y < ITEMS; y++) printf("%d\n", weigh(WIDTH, picture + y * WIDTH));
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) {
        snprintf(lines[i], WIDTH, "%d", i);
        exclaim(lines[i]);
        puts(lines[i]);
    }
    free(picture);
}

struct old_style {
    int count;
    long values[1] SPAR_LEN("count");
};

SPAR_STAGE static long last_of(const struct old_style *list) {
    observe_remote();
    const long *values = list->values;
    return values[list->count - 1];
}

static void array_of_one(void) {
#pragma spar stream
    for (int i = 1; i < ITEMS; i++) {
        struct old_style *list = calloc(1, sizeof *list + i * sizeof(long));
        long *values = list->values;
        values[(list->count = i) - 1] = i * i;
        printf("%ld\n", last_of(list));
        free(list);
    }
}

int main(void) {
    unset_results();
    reshaped_between_stages();
    characters_that_are_no_string();
    array_of_one();
}
