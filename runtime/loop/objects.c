#include "loop/objects.h"

#include <stdio.h>
#include <unistd.h>

#include "core/names.h"
#include "core/peek.h"
#include "core/sizes.h"
#include "marshal/enclosing.h"
#include "marshal/heap.h"
#include "marshal/statics.h"
#include "memory/mappings.h"
#include "memory/table.h"

enum { ADDRESS_BITS = 56 };

uintptr_t start_of_object(uintptr_t address) {
    struct heap_block block;
    return find_live_block(address, &block) ? (uintptr_t)block.start : start_of_static(address);
}

bool may_lie_in_one_object(uintptr_t first, uintptr_t second) {
    return start_of_object(first) == start_of_object(second);
}

/* A pointer to the start of one variable may as well be the end of the one before.  */
static enum enclosure find_variable(uintptr_t pointer, struct variable own, struct byte_range *found) {
    struct variable before;
    *found = (struct byte_range){own.start, own.end};
    if (pointer == own.start && find_static_variable(pointer - 1, &before) && before.end)
        found->begin = before.start;
    return own.end ? LASTING_OBJECT : UNKNOWN_OBJECT;
}

/* The system lists a mapping in parts if they differ in their rights.  Its last pages may lie past the file's end.  */
static bool find_mapped_file(uintptr_t pointer, struct byte_range *found) {
    if (!mappings_update(!own_table || own_table->regions.count == 0))
        return false;
    struct mapping whole = {0};
    EACH_MAPPING (part, ((struct byte_range){1, UINTPTR_MAX})) {
        bool goes_on = part.range.begin == whole.range.end && part.inode == whole.inode &&
                       part.offset == whole.offset + bytes_in(whole.range);
        if (goes_on)
            whole.range.end = part.range.end;
        else if (whole.range.end <= pointer)
            whole = part;
    }
    *found = whole.range;
    size_t page = (size_t)getpagesize();
    return found->begin <= pointer && pointer < found->end && mapped_bytes(found->end - page, 1);
}

static bool find_stack(uintptr_t pointer, struct byte_range *found) {
    static _Thread_local struct object_finder finder;
    struct object_bounds bounds;
    NOTE_CALLERS_STACK(&finder);
    if (!is_on_callers_stack(&finder, (char *)pointer) ||
        !find_enclosing_object(&finder, (char *)pointer, &(struct memory){.kind = MEMORY_OTHER}, &bounds))
        return false;
    *found = (struct byte_range){(uintptr_t)bounds.start, (uintptr_t)bounds.end};
    return true;
}

/* What lies just past a block may be the pointer of an array that counts from 1, into the next.  */
enum enclosure find_object(uintptr_t pointer, struct byte_range *found) {
    struct heap_block block;
    struct variable variable;
    if (is_no_address(pointer) || pointer >> ADDRESS_BITS)
        return NO_OBJECT;
    if (heap_is_watched && heap_find((const void *)pointer, &block)) {
        *found = (struct byte_range){(uintptr_t)block.start, (uintptr_t)block.start + block.size};
        return (block.flags & HEAP_FREED) || block.size == 0 ? NO_OBJECT
               : pointer < found->end                        ? LASTING_OBJECT
                                                             : UNKNOWN_OBJECT;
    }
    if (find_static_variable(pointer, &variable))
        return find_variable(pointer, variable, found);
    if (find_stack(pointer, found))
        return STACK_OBJECT;
    return find_mapped_file(pointer, found) ? LASTING_OBJECT : mapped_bytes(pointer, 1) ? UNKNOWN_OBJECT : NO_OBJECT;
}

const char *explain_no_object(const char *name) {
    char text[256];
    snprintf(
        text, sizeof text,
        "'%.80s' points into no heap block, variable or mapped file that is known; give its length in an extent clause",
        name);
    return intern_name(text);
}
