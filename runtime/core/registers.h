/* What libspar reads of saved registers.  On a processor that is not listed here, each answer is zero. */
#ifndef SPAR_CORE_REGISTERS_H
#define SPAR_CORE_REGISTERS_H

#include <errno.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

#include "core/float-environment.h"

#if defined __x86_64__ && defined __LP64__

static inline uintptr_t stack_pointer_of(const ucontext_t *context) {
    return (uintptr_t)context->uc_mcontext.gregs[REG_RSP];
}

static inline uintptr_t program_counter_of(const ucontext_t *context) {
    return (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
}

/* Whether the signal has cut a system call short.  That instruction leaves its return address in rcx. */
static inline bool was_asleep(const ucontext_t *context) {
    const greg_t *registers = context->uc_mcontext.gregs;
    return registers[REG_RAX] == -EINTR && registers[REG_RCX] == registers[REG_RIP];
}

/* setjmp hides the stack pointer: it takes an exclusive or with the process's secret, and rotates that. */
static inline uintptr_t hidden_stack_pointer(const jmp_buf buffer) {
    uintptr_t word = (uintptr_t)buffer->__jmpbuf[6];
    return word >> 17 | word << (64 - 17);
}

/* The kernel gives a handler the default floating-point modes, which a longjmp out of it would keep. */
static inline void load_interrupted_modes(const ucontext_t *context) {
    const struct _libc_fpstate *state = context->uc_mcontext.fpregs;
    if (state && state->cwd) /* Valgrind saves none */
        load_float_environment(&(struct float_environment){.sse = state->mxcsr, .x87 = state->cwd});
}

#define READ_STACK_POINTER(variable) __asm__ volatile("mov %%rsp, %0" : "=r"(variable))

#elif defined __aarch64__

static inline uintptr_t stack_pointer_of(const ucontext_t *context) {
    return context->uc_mcontext.sp;
}

static inline uintptr_t program_counter_of(const ucontext_t *context) {
    return context->uc_mcontext.pc;
}

static inline bool was_asleep(const ucontext_t *context) {
    const uint32_t system_call = 0xd4000001, *next = (const uint32_t *)context->uc_mcontext.pc;
    return (long long)context->uc_mcontext.regs[0] == -EINTR && next[-1] == system_call;
}

static inline uintptr_t hidden_stack_pointer(const jmp_buf buffer) {
    return buffer->__jmpbuf[13];
}

#define load_interrupted_modes(context) ((void)(context))
#define READ_STACK_POINTER(variable) __asm__ volatile("mov %0, sp" : "=r"(variable))

#else

#define stack_pointer_of(context) ((void)(context), (uintptr_t)0)
#define program_counter_of(context) ((void)(context), (uintptr_t)0)
#define was_asleep(context) ((void)(context), false)
#define hidden_stack_pointer(buffer) ((void)(buffer), (uintptr_t)0)
#define load_interrupted_modes(context) ((void)(context))
#define READ_STACK_POINTER(variable) ((variable) = 0)

#endif

#endif
