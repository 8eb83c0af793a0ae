/* Updates through pointers that the iterations load.  Nothing here need run in order.  */
/* { dg-spar-compare threads } */
/* { dg-output {^[^:]*$} } */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 60000, NODES = 50, LISTS = 200 };

struct node {
    long degree;
    double weight;
};

struct edge {
    struct node *from, *to;
};

struct list {
    int length, *items;
    double *sums;
};

static int *histogram;

static int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

int main(void) {
    static struct edge edges[N];
    struct node *nodes[NODES];
    for (int i = 0; i < NODES; i++) nodes[i] = calloc(1, sizeof **nodes);
    for (int i = 0; i < N; i++) edges[i] = (struct edge){nodes[i % 7], nodes[i * 13 % NODES]};
    histogram = calloc(N, sizeof *histogram);
#pragma spar gpu
    for (int i = 0; i < N; i++) {
        edges[i].from->degree++;
        edges[i].to->degree += 2;
        histogram[edges[i].to - edges[i].from == 0 ? i : i % 3]++;
    }
#pragma spar gpu
    for (int i = 0; i < NODES; i++) nodes[i * 7 % NODES]->weight += i / 3.0;
    for (int i = 0; i < NODES; i++) printf("%ld %a %d\n", nodes[i]->degree, nodes[i]->weight, histogram[i]);

    /* Each iteration's own memory, old and new.  */
    static struct list lists[LISTS];
    static char *words[LISTS];
    for (int i = 0; i < LISTS; i++) {
        lists[i] = (struct list){i, calloc(i + 1, sizeof(int)), NULL};
        words[i] = strdup(i % 2 ? "odd" : "even one");
    }
#pragma spar gpu
    for (int i = 0; i < LISTS; i++)
        for (int k = 0; k < lists[i].length; k++) lists[i].items[k] += k * 17 % 10;
#pragma spar gpu
    for (int i = 0; i < LISTS; i++) {
        int *seen = calloc(10, sizeof *seen);
        lists[i].sums = calloc(10, sizeof(double));
        for (int k = 0; k < lists[i].length; k++) lists[i].sums[lists[i].items[k]] += 1.0 / ++seen[lists[i].items[k]];
        free(seen);
    }
#pragma spar gpu
    for (int i = 0; i < LISTS; i++) qsort(lists[i].items, lists[i].length, sizeof(int), compare);
#pragma spar gpu
    for (int i = 0; i < LISTS; i++)
        for (char *letter = words[i]; *letter; letter++) *letter = toupper(*letter);
    for (int i = 0; i < LISTS; i++) {
        printf("%d %a %s\n", lists[i].items[i / 2], lists[i].sums[3], words[i]);
        free(lists[i].items), free(lists[i].sums), free(words[i]);
    }
    for (int i = 0; i < NODES; i++) free(nodes[i]);
    free(histogram);
}
