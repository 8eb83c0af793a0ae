#include "gcc-compat.h"

#include "loop/loop.h"

void prepare_marked_loop(tree, tree *, annotation *mark) {
    sorry_at(mark->location, "marked loops are not supported yet");
}
void lower_marked_loops() {}
void finish_marked_loops() {}
