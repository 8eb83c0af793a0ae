#include "core/stacks.h"

#include <pthread.h>
#include <signal.h>

#include "core/registers.h"

static uintptr_t secret;

__attribute__((constructor, noinline)) static void learn_secret(void) {
    static jmp_buf buffer;
    uintptr_t stack_pointer;
    _setjmp(buffer);
    READ_STACK_POINTER(stack_pointer);
    secret = hidden_stack_pointer(buffer) ^ stack_pointer;
}

/* For the main thread this reads a file, so it is kept. */
static uintptr_t end_of_own_stack(void) {
    static _Thread_local void *end;
    pthread_attr_t attributes;
    size_t bytes = 0;
    if (!end && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        if (pthread_attr_getstack(&attributes, &end, &bytes) != 0)
            end = NULL;
        pthread_attr_destroy(&attributes);
    }
    return (uintptr_t)end;
}

static bool is_on_signal_stack(uintptr_t address) {
    stack_t stack;
    return sigaltstack(NULL, &stack) == 0 && address - (uintptr_t)stack.ss_sp < stack.ss_size;
}

bool jump_stays_below(const jmp_buf target, const void *frame) {
    uintptr_t place = hidden_stack_pointer(target) ^ secret, top = (uintptr_t)frame;
    if (place < top && place >= end_of_own_stack())
        return true;
    return !place || is_on_signal_stack(place);
}
