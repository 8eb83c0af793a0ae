#include "footprints/contests.h"

static bool may_meet(const struct member_use *a, const struct member_use *b) {
    bool overlap = (a->overlapping_parts >> b->part | b->overlapping_parts >> a->part) & 1;
    uint64_t common =
        (a->members.written & (b->members.read | b->members.written)) | (a->members.read & b->members.written);
    return a->type == b->type && a->part != b->part && overlap && common;
}

bool is_contested(const member_uses *uses, uint32_t part, int32_t type) {
    LIST_EACH (walk, uses)
        for (size_t i = 0; walk->is_walked && walk->part == part && walk->type == type && i < uses->count; i++)
            if (may_meet(walk, &uses->items[i]))
                return true;
    return false;
}
