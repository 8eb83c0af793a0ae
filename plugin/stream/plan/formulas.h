/* Reads a stream's operands as formulas of what is known before the loop, or at an earlier place in the item. */
#ifndef SPAR_STREAM_PLAN_FORMULAS_H
#define SPAR_STREAM_PLAN_FORMULAS_H

#include "effects/footprints/footprints.h"
#include "effects/points-to/pointers.h"
#include "stream/plan/plan.h"

class stream_reader : public expression_reader {
  public:
    explicit stream_reader(stream_plan *plan) : expression_reader(&plan->analysis->flow), plan(plan) {}

    bool is_certain(basic_block) override {
        return true;
    }

  protected:
    bool can_load(tree) override {
        return true;
    }
    bool is_beyond_reach(gimple *statement) override {
        return stream_of(flow, statement) != plan->mark;
    }

    stream_plan *plan;
};

/* Goes back to the values from before the loop, and to the item's number. */
class whole_reader : public stream_reader {
  public:
    explicit whole_reader(stream_plan *plan) : stream_reader(plan) {
        item_loop = plan->next ? plan->next->loop_father : NULL;
    }

  protected:
    tree given(tree variable, gimple *use) override;
    tree opaque(tree variable, gimple *use) override;
};

/* Stops at the variables that have the same value at `place`, which is in `segment`. */
class local_reader : public stream_reader {
  public:
    local_reader(stream_plan *plan, gimple *place, unsigned segment)
        : stream_reader(plan), place(place), segment(segment) {}

    tree given(tree variable, gimple *use) override;

    /* An expression of the statement's, without the loads that may find something else at `place`. */
    tree settled(tree expression, gimple *statement, bool ignores_guesses = false);
    bool may_be_stale(tree load, gimple *statement, bool ignores_guesses = false);

  protected:
    bool is_beyond_reach(gimple *statement) override;

  private:
    gimple *place;
    unsigned segment;

    bool is_before_place(gimple *statement);
};

/* A whole_reader's footprint, in which a load that the stream may change is another value for each item. */
footprint settled_by_item(stream_plan *plan, const footprint &made);

/* One call uses all its arguments at one location, so their variables must tell them apart. */
bool may_be_at(const use &made, tree address);

template <typename test> bool has_writer(stream_plan *plan, const use &read, test counts) {
    HOST_WIDE_INT distance;
    for (const use &made : plan->uses)
        if (is_write(made) && made.kind != ACCESS_FREE && counts(made) &&
            may_share(made.base, made.bytes, read.base, read.bytes, false, &distance))
            return true;
    return false;
}

#endif
