/* Structs, unions and short arrays from outside a marked loop that its body uses as temporaries, member by member:

       gap.x = at[i].x - centre.x;
       gap.y = at[i].y - centre.y;
       far[i] = gap.x * gap.x + gap.y * gap.y;

   No iteration reads what another has stored, so each may have its own. */
#ifndef SPAR_LOOP_PLAN_MEMBERS_H
#define SPAR_LOOP_PLAN_MEMBERS_H

#include "effects/region.h"

struct stored_member {
    tree reference; /* with constant subscripts only */
    bool is_always_stored;
};

struct member_usage {
    auto_vec<stored_member> stored; /* together they hold all that the body changes */
    bool reads_others;              /* the body also reads members that it never stores */
};

/* Whether the body uses VARIABLE in that way, as far as the statements that name it show.  */
bool is_memberwise_temporary(const region &body, tree variable, member_usage *result);

#endif
