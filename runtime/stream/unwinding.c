#include "stream/unwinding.h"

#include "core/pool.h"
#include "core/sanitizer.h"
#include "core/signal-mask.h"
#include "core/unwinder.h"
#include "spar/abi-claims.h"
#include "spar/abi-cxx.h"
#include "stream/catcher.h"
#include "stream/homes.h"
#include "stream/speculation.h"
#include "stream/turn.h"

#pragma weak _Unwind_ForcedUnwind
#pragma weak _Unwind_GetIP
#pragma weak _Unwind_GetLanguageSpecificData
#pragma weak _Unwind_GetRegionStart

/* DWARF's encodings of a pointer. */
enum { OMITTED = 0xff, ULEB128 = 0x01 };

/* The linker puts these around libspar's code. */
extern const char __ehdr_start[] __attribute__((visibility("hidden"))), _etext[] __attribute__((visibility("hidden")));

/* Its members are null if the program has loaded no libgcc_s. */
static struct spar_unwinder unwinder = SPAR_LINKED_UNWINDER;

void spar_offer_unwinder(const struct spar_unwinder *offered) {
    if (!unwinder.forced_unwind)
        unwinder = *offered;
}

static uintptr_t read_uleb128(const unsigned char **next) {
    uintptr_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
        unsigned char byte = *(*next)++;
        value |= (uintptr_t)(byte & 0x7f) << shift;
        if (!(byte & 0x80))
            return value;
    }
}

/* A function's table has the base of its landing pads, the place of the types that it catches, and then its call sites.
   Those in a `noexcept` function are left out.  A table in another form than GCC's is not trusted. */
static bool would_terminate(struct _Unwind_Context *frame, uintptr_t call) {
    const unsigned char *next = unwinder.get_table(frame);
    if (!next)
        return false;
    if (*next++ != OMITTED)
        return true;
    if (*next++ != OMITTED)
        read_uleb128(&next);
    if (*next++ != ULEB128)
        return true;
    uintptr_t bytes = read_uleb128(&next), offset = call - unwinder.get_start(frame);
    for (const unsigned char *end = next + bytes; next < end;) {
        uintptr_t start = read_uleb128(&next);
        uintptr_t length = read_uleb128(&next);
        read_uleb128(&next); /* the landing pad */
        read_uleb128(&next); /* the action */
        if (offset - start < length)
            return false;
    }
    return true;
}

/* The unwinder calls this for each frame, before that frame's clean-ups. */
static _Unwind_Reason_Code stop_at_runtime(int version, _Unwind_Action actions, _Unwind_Exception_Class class,
                                           struct _Unwind_Exception *exception, struct _Unwind_Context *frame,
                                           void *data) {
    (void)version;
    (void)class;
    (void)exception;
    struct abandonment *abandonment = data;
    uintptr_t call = unwinder.get_ip(frame) - 1;
    bool is_in_runtime = is_between((const void *)call, __ehdr_start, _etext);
    if (actions & _UA_END_OF_STACK || (is_in_runtime && abandonment->has_left_runtime) || would_terminate(frame, call))
        abandon_item();
    abandonment->has_left_runtime |= !is_in_runtime;
    return _URC_NO_REASON;
}

/* A `catch (...)` has ended.  Unless it has thrown something else, the unwinding goes on from there. */
static void after_handler(_Unwind_Reason_Code reason, struct _Unwind_Exception *exception) {
    (void)reason;
    (void)exception;
    exit_catcher->abandonment.is_thrown = false;
    if (!exit_catcher->abandonment.is_jumping && current_handlers().in_flight == exit_catcher->handlers.in_flight)
        unwind_item();
}

/* A destructor may use memory that the item has claimed, and objects that a marked loop's helpers still use. */
void unwind_item(void) {
    struct abandonment *abandonment = &exit_catcher->abandonment;
    if (abandonment->is_thrown || !unwinder.forced_unwind)
        abandon_item();
    abandonment->call = NULL;
    abandonment->is_thrown = true;
    abandonment->has_left_runtime = false;
    abandonment->exception =
        (struct _Unwind_Exception){.exception_class = SPAR_ABANDONMENT, .exception_cleanup = after_handler};
    spar_item_await_claims();
    pool_abandon_gangs_below(exit_catcher);
    announce_unwinding();
    unwinder.forced_unwind(&abandonment->exception, stop_at_runtime, abandonment);
    abandon_item();
}

/* An unordered stream lets later items pass, so there it only looks. */
bool is_exit_cancelled(void) {
    if (!current_call || !exit_is_caught() || is_in_signal_handler())
        return false;
    bool is_unordered = current_call->run->stream->unordered;
    return (is_unordered ? wait_for_turn(NULL, 0) : wait_without_locks(NULL)) == TURN_NEVER_COMES;
}

void spar_item_before_exit(void) {
    if (is_exit_cancelled())
        unwind_item();
}

void spar_item_before_first_use(void) {
    if (current_call && exit_is_caught() && !wait_for_first_use())
        unwind_item();
}
