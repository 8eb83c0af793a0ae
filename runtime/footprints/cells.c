#include "footprints/cells.h"

#include "summaries/footprints.h"

static struct cell *cell_of(struct cells *cells, int32_t tag) {
    LIST_EACH (cell, &cells->all)
        if (cell->tag == tag)
            return cell;
    LIST_APPEND(&cells->all, (struct cell){.tag = tag});
    return &cells->all.items[cells->all.count - 1];
}

void store_in_cell(struct cells *cells, int32_t tag, struct value value) {
    if (tag == ANY_TAG) {
        cells->are_unsteady = true;
        LIST_EACH (cell, &cells->all)
            cells->has_misled |= cell->is_loaded;
        return;
    }
    struct cell *cell = cell_of(cells, tag);
    if (cell->is_stored && (cell->value.term != value.term || cell->value.flags != value.flags)) {
        cell->is_unsteady = true;
        cells->has_misled |= cell->is_loaded;
    }
    cell->is_stored = true;
    cell->may_be_shared |= value.may_be_shared;
    cell->value = value;
    cell->value.is_unseen = true;
}

struct value load_from_cell(struct cells *cells, int32_t tag) {
    struct cell *cell = cell_of(cells, tag);
    if (cells->are_unsteady || cell->is_unsteady || !cell->is_stored) {
        cells->has_lost_pointer |= cell->may_be_shared;
        return (struct value){0};
    }
    cell->is_loaded = true;
    return cell->value;
}

void restart_cells(struct cells *cells) {
    LIST_EACH (cell, &cells->all)
        *cell = (struct cell){.tag = cell->tag, .is_unsteady = cell->is_unsteady, .may_be_shared = cell->may_be_shared};
    cells->has_misled = false;
}
