#include "gcc-compat.h"

#include "emit/abi.h"
#include "simd/emitter.h"
#include "simd/guard.h"

namespace {

struct row {
    polynomial value;
    const nest_loop *loop;
    int64_t outer, size, table;
    bool is_loop;
};

struct guard_writer {
    loop_tree *nest;
    auto_vec<row> rows;
    auto_vec<spar_question> questions;
    hash_map<const nest_loop *, int64_t> loop_rows;

    int64_t row_of(const nest_loop *loop);
    int64_t add_row(const polynomial &value, const nest_loop *loop, int64_t size, int64_t table = SPAR_NO_ROW);
    int64_t row_of(const memory_use *access);
    void ask(spar_question_kind kind, int64_t first, int64_t second, int64_t low, int64_t high);
    void ask_about_region(lane_region *lanes);
};

int64_t guard_writer::row_of(const nest_loop *loop) {
    if (!loop)
        return SPAR_NO_ROW;
    if (int64_t *known = loop_rows.get(loop))
        return *known;
    bool is_known = loop->is_counted() && is_affine(nest, loop->distance);
    int64_t outer = row_of(loop->outer);
    rows.safe_push({.value = is_known ? loop->distance : 0,
                    .loop = loop->outer,
                    .outer = outer,
                    .size = is_known ? loop->step : 0,
                    .table = SPAR_NO_ROW,
                    .is_loop = true});
    loop_rows.put(loop, rows.length() - 1);
    return rows.length() - 1;
}

int64_t guard_writer::add_row(const polynomial &value, const nest_loop *loop, int64_t size, int64_t table) {
    row made = {.value = value, .loop = loop, .outer = row_of(loop), .size = size, .table = table, .is_loop = false};
    for (unsigned i = 0; i < rows.length(); i++)
        if (!rows[i].is_loop && rows[i].loop == loop && rows[i].size == size && rows[i].table == table &&
            rows[i].value == value)
            return i;
    rows.safe_push(made);
    return rows.length() - 1;
}

int64_t guard_writer::row_of(const memory_use *access) {
    bounded_address bounds;
    bool is_bounded = bound_address(nest, access, &bounds);
    gcc_assert(is_bounded);
    return add_row(bounds.affine + bounds.low, access->loop, access->size + bounds.high - bounds.low,
                   bounds.table ? row_of(bounds.table) : int64_t(SPAR_NO_ROW));
}

void guard_writer::ask(spar_question_kind kind, int64_t first, int64_t second, int64_t low, int64_t high) {
    spar_question asked = {
        .kind = kind, .first = MAX(first, second), .second = MIN(first, second), .low = low, .high = high};
    for (const spar_question &known : questions)
        if (!memcmp(&known, &asked, sizeof asked))
            return;
    questions.safe_push(asked);
}

void guard_writer::ask_about_region(lane_region *lanes) {
    for (const window *buffer : lanes->windows) {
        const nest_loop *loop = buffer->loop->loop;
        if (buffer->filled_before != buffer->loop)
            ask(SPAR_ASK_WITHIN, add_row(loop->distance, loop->outer, 0), SPAR_NO_ROW, INT64_MIN,
                LONGEST_WINDOW * loop->step);
    }
}

tree write_describer(const guard_writer &guard, tree model) {
    function *source = cfun;
    tree made = begin_function(model, "describe", NULL, 4), numbers = chain_index(3, DECL_ARGUMENTS(made));
    emitter out(guard.nest, source, NULL);
    for (unsigned i = 0; i < guard.rows.length(); i++) {
        polynomial rest = guard.rows[i].value;
        auto put = [&](unsigned column, const polynomial &value) {
            if (!value.equals(0))
                out.store(out.scalar_of(value), numbers, (i * SPAR_ROW_LENGTH + column) * sizeof(int64_t));
        };
        for (const nest_loop *loop = guard.rows[i].loop; loop; loop = loop->outer) {
            put(loop->depth, rest.slope(loop->counter));
            rest = rest.without(loop->counter);
        }
        put(0, rest);
    }
    finish_function(out.code);
    return made;
}

} // namespace

void write_guard(const schedule &plan, tree model, written_guard *result) {
    guard_writer guard;
    loop_tree *nest = guard.nest = plan.nest;
    lane_region *dearest = plan.regions[0];
    for (lane_region *lanes : plan.regions) {
        guard.ask_about_region(lanes);
        dearest = lanes->cost > dearest->cost ? lanes : dearest;
    }
    guard.ask(SPAR_ASK_REACHES, guard.row_of(dearest->lanes), SPAR_NO_ROW, 0, 0);
    for (const question &asked : plan.questions)
        guard.ask(SPAR_ASK_APART, guard.row_of(asked.first), guard.row_of(asked.second),
                  asked.fixed ? asked.fixed->depth : 0, asked.differing ? asked.differing->depth : 0);
    for (const assumed_range &range : nest->ranges)
        guard.ask(SPAR_ASK_WITHIN, guard.add_row(range.value, range.loop, 0), SPAR_NO_ROW, range.low, range.high);
    for (const nest_loop *loop : nest->loops)
        guard.row_of(loop);
    result->describe = write_describer(guard, model);
    for (const row &each : guard.rows)
        result->rows.safe_push(abi_constant<spar_row>({{&spar_row::is_loop, abi_number(each.is_loop)},
                                                       {&spar_row::loop, abi_number(each.outer)},
                                                       {&spar_row::size, abi_number(each.size)},
                                                       {&spar_row::table, abi_number(each.table)}}));
    for (const spar_question &asked : guard.questions)
        result->questions.safe_push(abi_constant<spar_question>({
            {&spar_question::kind, abi_number(asked.kind)},
            {&spar_question::first, abi_number(asked.first)},
            {&spar_question::second, abi_number(asked.second)},
            {&spar_question::low, abi_number(asked.low)},
            {&spar_question::high, abi_number(asked.high)},
        }));
}
