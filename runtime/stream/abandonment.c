#include "stream/abandonment.h"

#include <assert.h>
#include <errno.h>

#include "core/pool.h"
#include "core/sanitizer.h"
#include "spar/abi-claims.h"
#include "spar/abi-cxx.h"
#include "stream/call-stack.h"
#include "stream/catcher.h"
#include "stream/run.h"

/* More failed calls than this are a loop that tries again. */
enum { MOST_FAILURES = 1000 };

/* Of the frames from the caller of libspar up to the part's function. */
struct survey {
    bool has_frames, has_tables, has_clean_ups;
    bool starts_in_library; /* which takes the call not to throw, unless it is declared to */
    bool terminates;
};

static _Unwind_Reason_Code survey_frame(struct _Unwind_Context *frame, void *data) {
    struct survey *survey = data;
    enum frame_owner owner = owner_of_frame(frame);
    if (owner == FRAME_OF_RUNTIME && survey->has_frames)
        return _URC_NORMAL_STOP;
    if (owner == FRAME_OF_RUNTIME || owner == FRAME_OF_SANITIZER)
        return _URC_NO_REASON;
    enum frame_action action = action_of_frame(frame);
    survey->has_frames = true;
    survey->starts_in_library |= owner == FRAME_OF_LIBRARY && !survey->has_tables;
    survey->has_tables |= action != FRAME_HAS_NO_TABLE;
    survey->has_clean_ups |= action == FRAME_CLEANS_UP;
    survey->terminates |= action == FRAME_TERMINATES;
    return _URC_NO_REASON;
}

static struct survey survey_stack(void) {
    struct survey survey = {0};
    if (unwinder.backtrace)
        unwinder.backtrace(survey_frame, &survey);
    return survey;
}

/* A caller of a function that cannot throw shows no clean-up for that call. */
static bool may_have_objects(struct survey survey) {
    return survey.has_clean_ups || survey.terminates || (survey.starts_in_library && survey.has_tables);
}

bool item_has_clean_ups(void) {
    return survey_stack().has_tables;
}

bool is_being_abandoned(void) {
    return exit_catcher && exit_catcher->abandonment.has_begun;
}

/* The exit of an item behind the one that leaves is cancelled. */
void abandon_item(void) {
    assert(exit_is_caught());
    exit_catcher->abandonment.is_jumping = true;
    leave_handlers_since(exit_catcher->handlers);
    exit_resume((struct exit_call){.function = BY_EXIT});
}

/* The unwinder calls this for each frame, before that frame's clean-ups.  It starts again after each of those. */
static _Unwind_Reason_Code stop_at_runtime(int version, _Unwind_Action actions, _Unwind_Exception_Class class,
                                           struct _Unwind_Exception *exception, struct _Unwind_Context *frame,
                                           void *data) {
    (void)version;
    (void)class;
    (void)exception;
    struct abandonment *abandonment = data;
    if (actions & _UA_END_OF_STACK || action_of_frame(frame) == FRAME_TERMINATES)
        abandon_item();
    enum frame_owner owner = owner_of_frame(frame);
    if (owner == FRAME_OF_RUNTIME && abandonment->has_passed_runtime)
        abandon_item();
    abandonment->has_passed_runtime |= owner == FRAME_OF_PROGRAM || owner == FRAME_OF_LIBRARY;
    return _URC_NO_REASON;
}

static void after_handler(_Unwind_Reason_Code reason, struct _Unwind_Exception *exception);

/* A destructor may use memory that the item has claimed, and objects that a marked loop's helpers still use. */
static _Noreturn void unwind(void) {
    struct abandonment *abandonment = &exit_catcher->abandonment;
    abandonment->call = NULL;
    spar_item_await_claims();
    pool_abandon_gangs_below(exit_catcher);
    abandonment->has_begun = true;
    abandonment->is_thrown = true;
    abandonment->has_passed_runtime = false;
    abandonment->exception =
        (struct _Unwind_Exception){.exception_class = SPAR_ABANDONMENT, .exception_cleanup = after_handler};
    announce_unwinding();
    unwinder.forced_unwind(&abandonment->exception, stop_at_runtime, abandonment);
    abandon_item();
}

/* A `catch (...)` has ended without throwing it on. */
static void after_handler(_Unwind_Reason_Code reason, struct _Unwind_Exception *exception) {
    (void)reason;
    (void)exception;
    exit_catcher->abandonment.is_thrown = false;
    if (!exit_catcher->abandonment.is_jumping && !survey_stack().terminates)
        unwind();
}

static void count_failure(void) {
    exit_catcher->abandonment.has_begun = true;
    if (++exit_catcher->abandonment.failures > MOST_FAILURES)
        abandon_item();
    errno = ECANCELED;
}

static bool can_start_unwinding(struct survey survey) {
    const struct abandonment *abandonment = &exit_catcher->abandonment;
    return !abandonment->is_thrown &&
           (!survey.starts_in_library || (abandonment->call && abandonment->call->may_throw));
}

/* Returns if the item is better off running on. */
static void try_to_unwind(void) {
    struct survey survey = survey_stack();
    if (!may_have_objects(survey))
        abandon_item();
    /* libstdc++ terminates if a `catch (...)` takes a foreign exception while it handles another. */
    bool may_terminate = survey.terminates || (current_handlers().handled && exit_catcher->abandonment.call);
    if (can_start_unwinding(survey) && !may_terminate)
        unwind();
}

/* As a last resort, the frames are unwound up to the one that would terminate. */
void abandon_from_call(void) {
    try_to_unwind();
    struct fallible_call *call = exit_catcher->abandonment.call;
    if (call) {
        count_failure();
        __builtin_longjmp(call->resume, 1);
    }
    if (can_start_unwinding(survey_stack()))
        unwind();
    abandon_item();
}

void spar_item_abandon(int may_throw) {
    if (may_throw)
        abandon_from_call();
    abandon_item();
}

void spar_item_skips_call(int may_throw) {
    if (may_throw)
        try_to_unwind();
    count_failure();
}

bool begin_fallible_call(struct fallible_call *call, bool may_throw) {
    if (!current_call || !exit_catcher || exit_catcher->abandonment.call)
        return false;
    call->may_throw = may_throw;
    exit_catcher->abandonment.call = call;
    return true;
}

void end_fallible_call(struct fallible_call *call) {
    if (exit_catcher && exit_catcher->abandonment.call == call)
        exit_catcher->abandonment.call = NULL;
}
