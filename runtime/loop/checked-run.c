#include "loop/checked-run.h"

#include "check/check.h"
#include "loop/copies.h"
#include "loop/on-pool.h"

/* Each block of iterations may come with copies of its own.  */
static void run_twin(void *context, const uint64_t *begin, const uint64_t *end, void *record) {
    struct check *check = innermost_check;
    const struct spar_loop *loop = check->owner;
    check->own.count = 0;
    for (int64_t i = 0; i < loop->copy_count; i++)
        check_add_own(check, copy_address(&loop->copies[i], context), copy_size(&loop->copies[i], context));
    spar_runner *twin = (spar_runner *)twin_of(check->loop, (any_function *)loop->run);
    twin(context, begin, end, record);
    settle_pending_stores(check);
}

static bool run_checked(const struct spar_loop *loop, void *context, uint64_t iterations, bool makes_copies) {
    struct checked_loop *checked = find_checked_loop(loop->twins);
    if (!checked)
        return false;
    struct check *check = check_begin(checked, __builtin_frame_address(0), false);
    check->owner = (void *)loop;
    check->file = loop->file;
    check->line = loop->line;
    check->counts = context;
    check->dimensions = loop->dimensions;
    struct spar_loop followed = *loop;
    followed.run = run_twin;
    struct spar_errno_use errno_use;
    if (loop->errno_use) {
        errno_use = *loop->errno_use;
        errno_use.run = NULL; /* a twin's square roots set errno anyway */
        followed.errno_use = &errno_use;
    }
    if (makes_copies)
        run_on_workers(&followed, context, iterations, 1);
    else
        run_in_order(&followed, context, iterations);
    check_end(check);
    return true;
}

bool run_and_seek_clash(const struct spar_loop *loop, void *context, uint64_t iterations) {
    return run_checked(loop, context, iterations, true);
}

void run_in_order_and_seek_clash(const struct spar_loop *loop, void *context, uint64_t iterations) {
    if (!run_checked(loop, context, iterations, false))
        run_in_order(loop, context, iterations);
}
