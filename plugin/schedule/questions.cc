#include "gcc-compat.h"

#include "emit/abi.h"
#include "schedule/questions.h"

int64_t question_table::row_of(const nest_loop *loop) {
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

int64_t question_table::add_row(const polynomial &value, const nest_loop *loop, int64_t size, int64_t table) {
    asked_row made = {
        .value = value, .loop = loop, .outer = row_of(loop), .size = size, .table = table, .is_loop = false};
    for (unsigned i = 0; i < rows.length(); i++)
        if (!rows[i].is_loop && rows[i].loop == loop && rows[i].size == size && rows[i].table == table &&
            rows[i].value == value)
            return i;
    rows.safe_push(made);
    return rows.length() - 1;
}

int64_t question_table::row_of(const memory_use *access) {
    bounded_address bounds;
    bool is_bounded = bound_address(nest, access, &bounds);
    gcc_assert(is_bounded);
    return add_row(bounds.affine + bounds.low, access->loop, access->size + bounds.high - bounds.low,
                   bounds.table ? row_of(bounds.table) : int64_t(SPAR_NO_ROW));
}

void question_table::ask(spar_question_kind kind, int64_t first, int64_t second, int64_t low, int64_t high) {
    spar_question asked = {
        .kind = kind, .first = MAX(first, second), .second = MIN(first, second), .low = low, .high = high};
    for (const spar_question &known : questions)
        if (!memcmp(&known, &asked, sizeof asked))
            return;
    questions.safe_push(asked);
}

void question_table::ask_all(const question_list &asked) {
    for (const question &each : asked) {
        bounded_address bounds;
        if (bound_address(nest, each.first, &bounds) && bound_address(nest, each.second, &bounds))
            ask(SPAR_ASK_APART, row_of(each.first), row_of(each.second), each.fixed ? each.fixed->depth : 0,
                each.differing ? each.differing->depth : 0);
        else
            needs_arguments_apart = true;
    }
    gcc_assert(nest->is_kernel || !needs_arguments_apart);
    for (const assumed_range &range : nest->ranges)
        ask(SPAR_ASK_WITHIN, add_row(range.value, range.loop, 0), SPAR_NO_ROW, range.low, range.high);
}

void question_table::describe(vec<tree> *row_constants, vec<tree> *question_constants) const {
    for (const asked_row &each : rows)
        row_constants->safe_push(abi_constant<spar_row>({{&spar_row::is_loop, abi_number(each.is_loop)},
                                                         {&spar_row::loop, abi_number(each.outer)},
                                                         {&spar_row::size, abi_number(each.size)},
                                                         {&spar_row::table, abi_number(each.table)}}));
    for (const spar_question &asked : questions)
        question_constants->safe_push(abi_constant<spar_question>({
            {&spar_question::kind, abi_number(asked.kind)},
            {&spar_question::first, abi_number(asked.first)},
            {&spar_question::second, abi_number(asked.second)},
            {&spar_question::low, abi_number(asked.low)},
            {&spar_question::high, abi_number(asked.high)},
        }));
}
