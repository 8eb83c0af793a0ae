/* The object around a pointer whose reach is not proven: a heap block, a static variable, a file mapping, or the
   caller's stack, whose variables nothing tells apart. */
#ifndef SPAR_MARSHAL_ENCLOSING_H
#define SPAR_MARSHAL_ENCLOSING_H

#include "marshal/traversal.h"

struct object_bounds {
    char *start, *end;
};

/* Starts zeroed. */
struct object_finder {
    bool (*find_static)(const char *address, struct object_bounds *found);
    char *stack_pointer; /* of the thread that runs the loop: its variables lie above */
    char *thread;        /* that thread's own data, which may lie above those */
    char *stack_end;     /* null until it is needed */
};

/* Call on the thread that runs the loop. */
#define NOTE_CALLERS_STACK(finder) note_callers_stack(finder, __builtin_frame_address(0))
void note_callers_stack(struct object_finder *finder, void *stack_pointer);

bool is_on_callers_stack(struct object_finder *finder, const char *address);

/* For memory other than the frame's.  False if nothing says where the object ends. */
bool find_enclosing_object(struct object_finder *finder, char *address, const struct memory *memory,
                           struct object_bounds *found);

/* Shortens the bounds so that they hold `address`, and nothing of `other`, which lies to one side of it. */
void leave_out(struct object_bounds *bounds, const char *address, struct object_bounds other);

#endif
