/* A free in the loop keeps only the freed pointers from being put back after a jump.  */
/* { dg-spar-compare threads } */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { COUNT = 200, LAST = 20 };

struct reader {
    const char *cursor;
    char *line;
    char **names;
    long taken;
};

struct node {
    struct node *next;
    int value, mark;
};

struct queue {
    struct node *head;
    int taken;
};

static char text[COUNT + 1];

/* The source gets well ahead of the item that jumps.  */
__attribute__((spar_stage)) static int slow(int value) {
    if (value == LAST) usleep(20000);
    return value;
}

static void cursor_beside_item_buffers(struct reader *reader) {
#pragma spar stream
    for (int i = 0; *reader->cursor; i++) {
        reader->cursor++;
        int value = slow(i);
        char *copy = strdup("item");
        puts(copy);
        free(copy);
        if (value == LAST) break;
    }
}

static void counter_beside_freed_members(struct reader *reader) {
#pragma spar stream
    for (int i = 0; i < COUNT; i++) {
        reader->taken++;
        int value = slow(i);
        free(reader->names[i]);
        reader->names[i] = NULL;
        if (value == LAST) break;
    }
}

static void cursor_beside_regrown_line(void) {
    struct reader reader = {.cursor = text};
#pragma spar stream
    for (int i = 0; i < COUNT; i++) {
        free(reader.line);
        reader.line = strdup("line");
        reader.cursor++;
        if (slow(i) == LAST) break;
    }
    printf("%td %s\n", reader.cursor - text, reader.line);
    free(reader.line);
}

/* The head stays valid, and nothing is stored in a node that is gone.  */
static void freed_nodes(struct queue *queue) {
#pragma spar stream
    while (queue->head) {
        struct node *node = queue->head;
        int value = node->value;
        queue->head = node->next;
        queue->taken++;
        node->mark = 1;
        free(node);
        if (slow(value) == LAST) break;
    }
}

int main(void) {
    memset(text, 'x', COUNT);
    struct reader reader = {.cursor = text, .names = calloc(COUNT, sizeof(char *))};
    struct queue queue = {0};
    for (int i = COUNT; i-- > 0;) {
        reader.names[i] = strdup("name");
        struct node *node = malloc(sizeof *node);
        *node = (struct node){queue.head, i, 0};
        queue.head = node;
    }

    cursor_beside_item_buffers(&reader);
    counter_beside_freed_members(&reader);
    cursor_beside_regrown_line();
    freed_nodes(&queue);
    printf("%td %ld %d\n", reader.cursor - text, reader.taken, queue.taken);

    for (int i = 0; i < COUNT; i++) free(reader.names[i]);
    free(reader.names);
    for (struct node *next; queue.head; queue.head = next) {
        next = queue.head->next;
        free(queue.head);
    }
}
