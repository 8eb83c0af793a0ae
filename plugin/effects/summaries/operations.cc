/* Writes operations, each of them once. */
#include "gcc-compat.h"

#include "effects/points-to/pointers.h"
#include "effects/summaries/writer.h"

/* A second access of the same bytes, on another line, says nothing new. */
static operation identity_of(operation made) {
    made.result = 0;
    made.line = 0;
    made.file = 0;
    return made;
}

hashval_t operation_hasher::hash(const operation &made) {
    return mix_key(mix_key(made.code + (made.symbol << 4), made.value + (uint64_t(made.other) << 32)), made.offset) >>
           32;
}

bool operation_hasher::equal(const operation &first, const operation &second) {
    operation left = identity_of(first), right = identity_of(second);
    return !memcmp(&left, &right, sizeof left);
}

int new_value(body_writer *writer) {
    return ++writer->value_count;
}

void append(body_writer *writer, operation made) {
    made.part = writer->part;
    if (made.code == OP_CALL && writer->is_quiet)
        made.flags |= OP_IS_QUIET;
    writer->operations.safe_push(made);
}

static bool is_access(const operation &made) {
    return made.code == OP_READ || made.code == OP_WRITE || made.code == OP_FREE;
}

int compute(body_writer *writer, operation made) {
    made.part = writer->part;
    operation *slot = writer->known.find_slot(made, INSERT);
    if (!operation_hasher::is_empty(*slot))
        return slot->result;
    if (is_access(made) || made.code == OP_PARAMETER)
        locate(&made, writer->location);
    if (!is_access(made) && made.code != OP_STORE)
        made.result = new_value(writer);
    *slot = made;
    writer->operations.safe_push(made);
    return made.result;
}

static operation through(operation_code code, int value, HOST_WIDE_INT offset) {
    operation made = {};
    made.code = code;
    made.value = value;
    made.offset = absu_hwi(offset) < FARTHEST_BYTE ? offset : HOST_WIDE_INT(FARTHEST_BYTE);
    return made;
}

void set_picks(operation *made, const index_form &index) {
    const HOST_WIDE_INT FARTHEST_SHIFT = 1000;
    HOST_WIDE_INT shift = index.shift;
    if (index.stride)
        shift += floor_quotient(index.constant, absu_hwi(index.stride)) * (index.stride < 0 ? -1 : 1);
    made->picks = index.mask;
    if (!index.mask || !shift)
        return;
    made->shift = MAX(MIN(shift, FARTHEST_SHIFT), -FARTHEST_SHIFT);
    made->shifted = index.shift ? index.shifted : index.mask;
}

int moved_value(body_writer *writer, int value, unsigned flags, const index_form &index) {
    operation move = through(OP_MOVE, value, 0);
    move.flags = flags;
    set_picks(&move, index);
    return value ? compute(writer, move) : 0;
}

int next_element(body_writer *writer, int value) {
    index_form next = {};
    next.mask = PICKS_NEXT;
    return moved_value(writer, value, 0, next);
}

void merge_into(body_writer *writer, int result, int value) {
    operation move = through(OP_MOVE, value, 0);
    move.result = result;
    if (value && value != result)
        append(writer, move);
}

int new_memory(body_writer *writer, unsigned flags) {
    operation made = {};
    made.code = OP_NEW;
    made.result = new_value(writer);
    made.flags = flags;
    append(writer, made);
    return made.result;
}

/* Any part may use stderr, and each item has its own errno. */
int state_address(body_writer *writer, const char *state) {
    if (!strcmp(state, "stderr") || !strcmp(state, "errno"))
        return 0;
    operation made = {};
    made.code = OP_ADDRESS;
    made.symbol = state_symbol(state);
    return compute(writer, made);
}

int address_of_place(body_writer *writer, const memory_place &place) {
    int value = place.value;
    if (value && (place.member_offset || place.member_size)) {
        operation move = through(OP_MOVE, value, place.member_offset);
        move.size = place.member_size < FARTHEST_BYTE ? place.member_size : -1;
        value = compute(writer, move);
    }
    return value && place.offset ? compute(writer, through(OP_MOVE, value, place.offset)) : value;
}

static operation at_place(operation_code code, const memory_place &place) {
    return through(code, place.value, place.member_offset + place.offset);
}

int load_from(body_writer *writer, const memory_place &place, tree type, unsigned flags, unsigned picks) {
    operation load = at_place(OP_LOAD, place);
    load.type = type_number(type);
    load.flags = flags;
    load.picks = picks;
    return place.value ? compute(writer, load) : 0;
}

void store_to(body_writer *writer, const memory_place &place, int value, tree type) {
    operation store = at_place(OP_STORE, place);
    store.other = value;
    store.flags = points_to_const(type) ? OP_IS_CONST : 0;
    if (place.value && value)
        compute(writer, store);
}

static memory_place place_of_pointer(body_writer *writer, memory_place whole, const pointer_member &member) {
    whole.member_offset += whole.offset + member.bytes.low;
    whole.member_size = member.bytes.high - member.bytes.low;
    whole.offset = 0;
    if (member.offset != UNKNOWN_OFFSET)
        return whole;
    return place_at(moved_value(writer, address_of_place(writer, whole), OP_IS_SOMEWHERE));
}

static bool is_replaced(const body_writer *writer, const pointer_member &member) {
    if (writer->region)
        for (const replaced_member &each : writer->region->replaced)
            if (each.statement == writer->statement && each.offset == member.offset)
                return true;
    return false;
}

void copy_pointers(body_writer *writer, const memory_place &target, const memory_place &source, tree type) {
    if (!target.value || !source.value)
        return;
    auto_vec<pointer_member, 8> members;
    collect_pointer_members(type, &members);
    for (const pointer_member &member : members) {
        if (is_replaced(writer, member))
            continue;
        int value = load_from(writer, place_of_pointer(writer, source, member), member.type);
        store_to(writer, place_of_pointer(writer, target, member), value, member.type);
    }
}

void access_place(body_writer *writer, operation_code code, const memory_place &place, tree size, unsigned flags,
                  tree callee) {
    bool fills_copy = code == OP_WRITE && writer->region && writer->statement &&
                      writer->region->stand_ins.contains(writer->statement);
    if (!place.value || writer->lock == RUNS_ONCE || writer->is_quiet || fills_copy)
        return;
    bool has_size = size && tree_fits_shwi_p(size) && tree_to_shwi(size) > 0 && tree_to_shwi(size) < FARTHEST_BYTE;
    /* An access of unknown size ends with the member that it is in. */
    operation access = at_place(code, has_size ? place : place_at(address_of_place(writer, place)));
    access.size = has_size ? tree_to_shwi(size) : 0;
    access.flags = flags;
    if (flags & OP_SETS_CONSTANT)
        access.other = iterative_hash_expr(gimple_assign_rhs1(writer->statement), 0) % UINT16_MAX;
    access.symbol = callee ? decl_symbol(callee) : 0;
    compute(writer, access);
}
