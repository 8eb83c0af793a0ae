/* Arrays that grow.  */
#ifndef SPAR_CORE_LISTS_H
#define SPAR_CORE_LISTS_H

#include <stddef.h>

/* Starts zeroed; its owner frees `items`.  */
#define LIST_OF(type)                                                                                                  \
    struct {                                                                                                           \
        type *items;                                                                                                   \
        size_t count, room;                                                                                            \
    }

/* Replaces `removed` items, from `index` on, with `added` ones that have no value yet.  Ends the program if memory is
   short.  */
#define LIST_SPLICE(list, index, removed, added)                                                                       \
    ((list)->items =                                                                                                   \
         list_splice((list)->items, sizeof *(list)->items, &(list)->count, &(list)->room, index, removed, added))

#define LIST_APPEND(list, ...)                                                                                         \
    (LIST_SPLICE(list, (list)->count, 0, 1), (void)((list)->items[(list)->count - 1] = __VA_ARGS__))

void *list_splice(void *items, size_t size, size_t *count, size_t *room, size_t index, size_t removed, size_t added);

#endif
