/* A copy no longer leads into its original once its pointers are replaced. */
/* { dg-spar-compare threads } */
#include "observe.h"
#include <spar.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct name {
    int number;
    char *text;
};

struct entry {
    struct name name;
    char *remark;
};

static struct entry *assigned(const struct entry *original) {
    struct entry *copy = malloc(sizeof *copy);
    if (!copy) return NULL;
    *copy = *original;
    copy->name.text = strdup(original->name.text);
    if (!copy->name.text) {
        free(copy);
        return NULL;
    }
    if (original->remark) copy->remark = strdup(original->remark);
    return copy;
}

static void copy_bytes(struct entry *copy, const struct entry *original) {
    memcpy(copy, original, sizeof *copy);
    copy->name.text = strdup(copy->name.text);
    if (copy->remark != NULL) copy->remark = strdup(copy->remark);
}

static struct entry by_value(struct entry entry) {
    struct entry copy = {{0, NULL}, NULL};
    memcpy(&copy.name, &entry.name, sizeof copy.name);
    copy.name.text = strdup(entry.name.text);
    return copy;
}

SPAR_STAGE static size_t weigh(int count, const struct entry *entries, const struct entry *last) {
    observe_meet(0, 2);
    size_t weight = strlen(last->name.text) + strlen(last->remark);
    for (int k = 0; k < count; k++)
        weight += entries[k].name.number * strlen(entries[k].name.text) + (entries[k].remark ? *entries[k].remark : 0);
    return weight;
}

static void release(struct entry *entry) {
    free(entry->name.text);
    free(entry->remark);
}

int main(void) {
    char text[32], remark[32];
    struct entry current = {{0, text}, remark};
#pragma spar stream
    for (int i = 0; i < 100; i++) {
        current.name.number = i;
        snprintf(text, sizeof text, "entry %d", i * i);
        snprintf(remark, sizeof remark, "%d", i);
        struct entry copies[4];
        copy_bytes(&copies[0], &current);
        copies[1] = by_value(current);
        for (int k = 2; k < 4; k++) {
            copies[k] = current;
            copies[k].name.text = strdup(text);
            copies[k].remark = NULL;
        }
        struct entry *last = assigned(&current);
        printf("%zu\n", weigh(4, copies, last));
        for (int k = 0; k < 4; k++) release(&copies[k]);
        release(last);
        free(last);
    }
}
