/* C++: an item's objects are destroyed once, also if the item is not needed; and its exceptions go with it. */
#ifndef SPAR_STREAM_LOWER_OBJECTS_H
#define SPAR_STREAM_LOWER_OBJECTS_H

#include "stream/lower/writer.h"

/* A copy of a refilled object, or one that `private` names. */
bool is_made_by_stream(const stream_plan *plan, const stream_variable *variable);

/* Gives each object in the frame a flag, and keeps that up to date in the host's blocks. */
void place_objects(stream_plan *plan, stream_layout *layout);
void track_objects(stream_plan *plan, stream_layout *layout);

/* As the source begins an item, and as the sink or the epilogue ends it. */
void begin_objects(part_writer *writer);
void end_objects(part_writer *writer);

/* Once for each call of a part; where an item leaves it; and where one enters. */
void note_exceptions(part_writer *writer);
void park_exceptions(part_writer *writer, edge step);
void resume_exceptions(part_writer *writer, basic_block target);

/* For spar_stream::abandon; null if there is nothing to do. */
tree outline_abandonment(stream_plan *plan, const stream_layout *layout);

tree address_in_frame(const part_writer *writer, const frame_object &made);
void destroy_if_alive(part_writer *writer, const frame_object &made);

/* abandonment.cc.  Whether the destructor can neither be left out, as it has shared effects, nor be undone. */
bool must_await_construction(stream_plan *plan, const frame_object &made);

/* Where an item leaves its part because a constructor has thrown in `new`.  The epilogue, which would free the block, may never run. */
void free_unconstructed(part_writer *writer, edge step);

#endif
