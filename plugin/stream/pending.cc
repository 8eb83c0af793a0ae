#include "gcc-compat.h"

#include "stream/stream.h"

void prepare_stream(tree *, annotation *mark) { sorry_at(mark->location, "streams are not supported yet"); }
void note_late_stage(tree) {}
void lower_streams() {}
