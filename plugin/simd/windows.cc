/* Fills and empties the buffers through which an inner loop sees memory; see struct window.  */
#include "gcc-compat.h"

#include "emit/code.h"
#include "simd/emitter.h"

/* Of each lane in a strip.  */
static const int64_t STRIP_BYTES = 256;

static int64_t element_count(const window *buffer, int64_t trips) {
    return absu_hwi(buffer->pace) * (trips - 1) + buffer->high - buffer->low + 1;
}

tree emitter::window_element(const route &way) {
    const window *buffer = way.buffer;
    open_window open = *windows.get(buffer);
    int64_t bytes = width() * buffer->size;
    tree fixed = plus(open.address, times(plus(open.first_element, ssize_int(way.offset)), bytes));
    return plus(fixed, times(value_of(buffer->loop->loop->counter).pieces[0], buffer->pace * bytes));
}

/* Only what the trips have written goes back.  */
void emitter::move_window(const window *buffer, tree first_trip, tree trips, bool is_back) {
    open_window open = *windows.get(buffer);
    tree last = minus(trips, size_one_node), span = times(last, absu_hwi(buffer->pace));
    tree lowest = times(buffer->pace > 0 ? first_trip : plus(first_trip, last), buffer->pace);
    if (!is_back)
        assign(open.first_element, minus(ssize_int(-buffer->low), lowest));
    if (!is_back && !buffer->is_read)
        return;
    int64_t low = is_back ? buffer->written : buffer->low, high = is_back ? buffer->written : buffer->high;
    tree stride = scalar_of(buffer->stride), shape_address = array(sizeof(spar_window_shape));
    tree fields[] = {plus(scalar_of(buffer->start), times(plus(lowest, ssize_int(low)), stride)),
                     scalar_of(buffer->start.slope(plan->lanes->counter)),
                     stride,
                     lane_count,
                     size_int(width()),
                     plus(span, ssize_int(high - low + 1)),
                     size_int(buffer->size)};
    static_assert(sizeof fields / sizeof *fields * sizeof(size_t) == sizeof(spar_window_shape),
                  "each member has its value");
    for (unsigned i = 0; i < ARRAY_SIZE(fields); i++)
        store(convert(sizetype, fields[i]), shape_address, i * sizeof(size_t));
    call(runtime_function(is_back ? RUNTIME_LANES_UNPACK : RUNTIME_LANES_PACK),
         {plus(open.address, ssize_int((low - buffer->low) * width() * buffer->size)), shape_address});
}

void emitter::fill_long_window(const window *buffer) {
    open_window open = {.address = variable(sizetype), .first_element = variable(sizetype)};
    windows.put(buffer, open);
    tree trips = trip_count(buffer->loop->loop), fewest = trips;
    for (const node *repeat : buffer->repeats)
        fewest = least(fewest, trip_count(repeat->loop));
    unsigned number = 0;
    while (plan->windows[number] != buffer)
        number++;
    only_if(GT_EXPR, fewest, size_zero_node, [&] {
        tree elements = plus(times(trips, absu_hwi(buffer->pace)), ssize_int(buffer->high - buffer->low));
        tree room =
            call(runtime_function(RUNTIME_LANES_ROOM), {size_int(number), times(elements, width() * buffer->size)});
        assign(open.address, convert(sizetype, room));
        in_scope([&] { move_window(buffer, size_zero_node, trips, false); });
    });
}

void emitter::prepare_for_loop(const node *loop) {
    for (const window *buffer : plan->windows)
        if (buffer->filled_before == loop && buffer->loop != loop)
            fill_long_window(buffer);
    for_each_place(nest, loop->body, [&](const memory_use *access) {
        const route &way = plan->route_of(access);
        if (way.kind != ROUTE_REMEMBERED || way.loop != loop)
            return;
        auto cleared = [&](tree type) { return spill(spread(build_zero_cst(type), type, BY_LANE), type, 0); };
        remembered.put(access, {.values = cleared(plain_type(TREE_TYPE(access->reference))),
                                .flags = cleared(plain_type(integer_type_node)),
                                .missing = copy_of(convert(sizetype, lane_count))});
    });
}

void emitter::emit_in_strips(const node *loop, tree trips) {
    auto_vec<const window *> strips;
    int64_t length = STRIP_BYTES;
    for (const window *buffer : plan->windows)
        if (buffer->loop == loop && buffer->filled_before == loop) {
            strips.safe_push(buffer);
            length = MIN(length, STRIP_BYTES / buffer->size / int64_t(absu_hwi(buffer->pace)));
        }
    if (strips.is_empty())
        return repeat(size_zero_node, trips, 1, [&](tree counter) { emit_trip(loop, counter); });
    for (const window *buffer : strips)
        windows.put(buffer,
                    {.address = convert(sizetype, array(element_count(buffer, length) * width() * buffer->size)),
                     .first_element = variable(sizetype)});
    repeat(size_zero_node, trips, length, [&](tree first) {
        tree count = least(minus(trips, first), ssize_int(length));
        in_scope([&] {
            for (const window *buffer : strips)
                move_window(buffer, first, count, false);
            repeat(first, plus(first, count), 1, [&](tree counter) { emit_trip(loop, counter); });
            for (const window *buffer : strips)
                if (buffer->is_written)
                    move_window(buffer, first, count, true);
        });
    });
}
