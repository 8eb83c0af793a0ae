/* The clause private. */
/* { dg-spar-compare threads serial } */
#include "parts/uneven.h"
#include <stdio.h>
#include <stdlib.h>

struct message {
    int length;
    char text[20];
};

static char global_text[32];
static int *global_values;

__attribute__((spar_stage)) static void shout(char *text) {
    dawdle(text[5]);
    for (; *text; text++)
        if (*text >= 'a' && *text <= 'z') *text += 'A' - 'a';
}

__attribute__((spar_stage)) static void prefix_sums(int count, int *values) {
    dawdle(count);
    for (int k = 1; k < count; k++) values[k] += values[k - 1];
}

static void whole_variables(void) {
    char text[32];
    struct message message;
    int scalar;
#pragma spar stream private(text, global_text) private(message, scalar)
    for (int i = 0; snprintf(text, sizeof text, "item %d", i) < 8; i++) {
        message.length = sprintf(message.text, "note %d", i);
        sprintf(global_text, "word %d", i);
        if (i % 2) scalar = i;
        shout(text);
        shout(message.text);
        shout(global_text);
        printf("%s %s %d %s %d\n", text, message.text, message.length, global_text, i % 2 ? scalar : 0);
    }
}

static void elements(int count, int *parameter) {
    int *heap = malloc(count * 2 * sizeof *heap), *original = heap, array[count],
        (*rows)[count] = malloc(2 * sizeof *rows);
    global_values = malloc(count * sizeof *global_values);
#pragma spar stream private(heap[count * 2], parameter[count], array, global_values[count], rows[2])
    for (int i = 0; i < 50; i++) {
        for (int k = 0; k < count; k++)
            heap[k] = heap[count + k] = parameter[k] = array[k] = global_values[k] = rows[1][k] = i + k;
        prefix_sums(count * 2, heap);
        prefix_sums(count, parameter);
        prefix_sums(count, array);
        prefix_sums(count, global_values);
        prefix_sums(count, rows[1]);
        if (i == 40) {
            printf("last %d %zu\n", heap[count], sizeof array);
            break;
        }
        printf("%d %d %d\n", heap[2 * count - 1], parameter[count - 1] + array[count - 1],
               global_values[0] + rows[1][count - 1]);
    }
    printf("%d\n", heap == original);
    free(heap), free(rows), free(global_values);
}

static void no_elements(int count) {
    int *values = NULL;
#pragma spar stream private(values[count])
    for (int i = 0; i < 10; i++) prefix_sums(count, values);
    printf("%d\n", !values);
}

int main(void) {
    int space[300];
    whole_variables();
    elements(1, space);
    elements(300, space);
    no_elements(0);
}
