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

#define LIST_APPEND(list, ...) ((void)(*LIST_GROW(list) = __VA_ARGS__))

#define LIST_EACH(item, list)                                                                                          \
    for (__auto_type item = (list)->items; item && item < (list)->items + (list)->count; item++)

/* A new last item, which has no value yet.  */
#define LIST_GROW(list)                                                                                                \
    ((list)->count < (list)->room ? (void)(list)->count++ : (void)LIST_SPLICE(list, (list)->count, 0, 1),              \
     &(list)->items[(list)->count - 1])

void *list_splice(void *items, size_t size, size_t *count, size_t *room, size_t index, size_t removed, size_t added);

#endif
