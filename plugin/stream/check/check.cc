#include "gcc-compat.h"

#include "stream/check/check.h"
#include "stream/plan/offload.h"

bool check_stream(stream_plan *plan) {
    if (!check_variables(plan))
        return false;
    bool is_right = check_races(plan);
    is_right &= check_rules(plan);
    is_right &= check_readers(plan);
    find_handles_to_compare(plan);
    is_right = is_right && check_rewinding(plan) && (!remote_parts || remote_parts->check(plan));
    if (is_right)
        record_assumptions(plan);
    return is_right;
}
