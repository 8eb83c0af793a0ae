/* Linked data keeps its shape on the way to another rank, and on the way back. */
/* { dg-spar-compare mpi } */
#include "parts/common.h"

#ifndef LONG_LIST
#define LONG_LIST 1000000
#endif

struct node {
    long value;
    struct node *left, *right;
};

static struct node *new_tree(int depth, long value) {
    if (depth == 0) return NULL;
    return NEW(struct node, value, new_tree(depth - 1, 2 * value),
               value % 3 ? new_tree(depth - 1, 2 * value + 1) : NULL);
}

/* Swaps children, and frees the even leaves. */
static struct node *mirror_tree(struct node *node) {
    if (!node) return NULL;
    if (!node->left && !node->right && node->value % 2 == 0) return free(node), NULL;
    struct node *left = mirror_tree(node->left);
    node->left = mirror_tree(node->right), node->right = left;
    return node;
}

SPAR_STAGE static struct node *mirror(struct node *root) {
    observe_remote();
    return mirror_tree(root);
}

static unsigned long consume_tree(struct node *node) {
    if (!node) return 1;
    unsigned long digest = mix(mix(node->value, consume_tree(node->left)), consume_tree(node->right));
    free(node);
    return digest;
}

static void trees(void) {
#pragma spar stream
    for (int depth = 0; depth < 12; depth++) printf("%lx\n", consume_tree(mirror(new_tree(depth, depth))));
}

/* Both pointers of each node lead to the next, so the ladder has 2^60 paths. */
SPAR_STAGE static int climb(struct node *top, struct node *second) {
    observe_remote();
    int joined = top->left == second;
    for (struct node *node = top; node->left; node = node->right)
        joined += node->left == node->right, node->left->value++;
    return joined;
}

static void shared_nodes(void) {
#pragma spar stream
    for (int i = 0; i < 8; i++) {
        struct node *top = NULL;
        for (int k = 0; k <= 60; k++) top = NEW(struct node, i * k, top, top);
        struct node *second = top->left;
        int joined = climb(top, second);
        printf("%d %d %ld\n", joined, top->right == second, second->value);
        for (struct node *next; top; top = next) next = top->left, free(top);
    }
}

static void insert_after(struct node *node, long value) {
    struct node *fresh = NEW(struct node, value, node, node->right);
    node->right->left = fresh, node->right = fresh;
}

SPAR_STAGE static void splice(struct node *head) {
    observe_remote();
    long length = 1;
    for (struct node *node = head->left; node != head; node = node->left) length++;
    insert_after(head, -length);
    if (length % 2) return;
    struct node *last = head->left;
    last->left->right = head, head->left = last->left;
    free(last);
}

/* The head of each ring is on the stack. */
static void rings(void) {
#pragma spar stream
    for (int i = 0; i < 10; i++) {
        struct node head = {0, &head, &head};
        for (int k = 0; k < i; k++) insert_after(&head, k);
        splice(&head);
        for (struct node *node = head.right; node != &head; node = node->right)
            printf("%ld/%d ", node->value, node->right->left == node);
        for (struct node *node = head.right, *next; node != &head; node = next) next = node->right, free(node);
        puts("");
    }
}

/* The link comes first, so that following it is no tail call. */
struct link {
    struct link *next;
    char *note;
    int value;
};

SPAR_STAGE static struct link *reverse(struct link *list, int more) {
    observe_remote();
    struct link *reversed = NULL;
    for (struct link *next; list; list = next) next = list->next, list->next = reversed, reversed = list;
    while (more--) reversed = NEW(struct link, reversed, reversed ? reversed->note : NULL, more);
    return reversed;
}

/* One long list is made on the root, and one in the stage. */
static void long_lists(void) {
#pragma spar stream
    for (int i = 0; i < 2; i++) {
        struct link *list = NULL;
        for (int k = 0; k < (i ? 0 : LONG_LIST); k++) list = NEW(struct link, list, NULL, k);
        list = reverse(list, i * LONG_LIST);
        unsigned long digest = 0;
        for (struct link *next; list; list = next) next = list->next, digest = mix(digest, list->value), free(list);
        printf("%lx\n", digest);
    }
}

int main(void) {
    trees();
    shared_nodes();
    rings();
    long_lists();
}
