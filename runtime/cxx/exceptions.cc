/* Carries C++ exceptions between threads, by the Itanium C++ ABI. */
#include <cxxabi.h>
#include <exception>
#include <pthread.h>
#include <unwind.h>

#include "spar/abi-cxx.h"

extern "C" {
#include "core/sanitizer.h"
#include "core/unwinder.h"
}

extern "C" void spar_item_will_exit(int may_throw);

namespace {

/* The start of __cxa_exception. */
struct handled_exception {
    void *type, *destructor, *unexpected_handler, *terminate_handler;
    handled_exception *next;
};

/* __cxa_eh_globals. */
struct thread_exceptions {
    handled_exception *handled;
    unsigned in_flight;
};

pthread_mutex_t kept_lock = PTHREAD_MUTEX_INITIALIZER;

thread_exceptions *own() {
    return reinterpret_cast<thread_exceptions *>(abi::__cxa_get_globals());
}

_Unwind_Exception *header(void *exception) {
    return static_cast<_Unwind_Exception *>(exception);
}

__attribute__((constructor)) void offer_unwinder() {
    const spar_unwinder linked = SPAR_LINKED_UNWINDER;
    spar_offer_unwinder(&linked);
}

} // namespace

/* The unwinder keeps a forced unwinding's stop function in the first private word. */
void spar_exception_caught(void *exception) {
    if (header(exception)->exception_class == SPAR_ABANDONMENT)
        spar_item_abandon(false);
    if (!header(exception)->private_1)
        return;
    announce_unwinding();
    _Unwind_Resume(header(exception));
}

void spar_exception_raise(void *exception) {
    _Unwind_RaiseException(header(exception));
    spar_exception_terminate(exception);
}

void spar_exception_terminate(void *exception) {
    spar_item_will_exit(false);
    abi::__cxa_begin_catch(exception);
    std::terminate();
}

void spar_exception_keep(spar_kept_exception *kept, void *exception, size_t order) {
    own()->in_flight--;
    pthread_mutex_lock(&kept_lock);
    if (!kept->exception || order < kept->order) {
        exception = __atomic_exchange_n(&kept->exception, exception, __ATOMIC_RELAXED);
        kept->order = order;
    }
    pthread_mutex_unlock(&kept_lock);
    if (exception)
        _Unwind_DeleteException(header(exception));
}

int spar_exception_precedes(const spar_kept_exception *kept, size_t order) {
    if (!__atomic_load_n(&kept->exception, __ATOMIC_RELAXED))
        return false;
    pthread_mutex_lock(&kept_lock);
    const bool precedes = kept->order < order;
    pthread_mutex_unlock(&kept_lock);
    return precedes;
}

void spar_exception_raise_kept(spar_kept_exception *kept) {
    own()->in_flight++;
    spar_exception_raise(kept->exception);
}

void spar_exceptions_note(spar_exceptions *before) {
    *before = {own()->handled, own()->in_flight, nullptr};
}

/* The link that ends the list at `end`. */
static handled_exception **last_link(handled_exception **link, const void *end) {
    while (*link != end)
        link = &(*link)->next;
    return link;
}

void spar_exceptions_park(spar_exceptions *item, const spar_exceptions *before, void *newest) {
    thread_exceptions *thread = own();
    *last_link(&thread->handled, before->handled) = nullptr;
    *item = {thread->handled, thread->in_flight - before->in_flight, newest};
    *thread = {static_cast<handled_exception *>(before->handled), unsigned(before->in_flight)};
}

void spar_exceptions_resume(spar_exceptions *item) {
    thread_exceptions *thread = own();
    handled_exception *first = static_cast<handled_exception *>(item->handled);
    *last_link(&first, nullptr) = thread->handled;
    *thread = {first, unsigned(thread->in_flight + item->in_flight)};
    *item = {};
}

void spar_exceptions_drop(spar_exceptions *item) {
    const thread_exceptions before = *own();
    void *newest = item->in_flight ? item->newest : nullptr;
    spar_exceptions_resume(item);
    while (own()->handled != before.handled)
        abi::__cxa_end_catch();
    if (newest)
        _Unwind_DeleteException(header(newest));
    own()->in_flight = before.in_flight;
}
