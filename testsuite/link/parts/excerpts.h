/* Loops whose own statements hand a job's account on in ways that no argument shows beforehand. */
#include "accounts.h"
#include "observe.h"
#include <stdlib.h>
#include <string.h>

#define ACCOUNT jobs[i].owner->account
#define UPDATE(account)                                                                                                \
    unsigned balance = (account)->balance;                                                                             \
    observe_sleep(100 + i * 37 % 200);                                                                                 \
    (account)->balance = balance * 7 + i

#define EACH_EXCERPT(X)                                                                                                \
    X(on_stack, struct payment payment = {i, ACCOUNT}; settle(&payment))                                               \
    X(on_heap, struct payment *payment = new_payment(ACCOUNT, i); settle(payment); free(payment))                      \
    X(begun, struct payment payment; begin_payment(&payment, ACCOUNT, i); settle(&payment))                            \
    X(begun_and_used, struct payment payment; begin_payment(&payment, ACCOUNT, i); UPDATE(payment.to))                 \
    X(returned, struct payment payment = payment_for(&jobs[i], i); settle(&payment))                                   \
    X(copied, struct payment first = {i, ACCOUNT}, second; memcpy(&second, &first, sizeof first); settle(&second))     \
    X(either, struct account own = {0}; struct payment payment = {i, i % 5 ? ACCOUNT : &own}; settle(&payment))        \
    X(called_back, struct payment payment = {i, ACCOUNT}; apply(settle_any, &payment))                                 \
    X(chosen, choose_way(i)(ACCOUNT, i))                                                                               \
    X(result, deposit(account_of(&jobs[i]), i))                                                                        \
    X(searched, deposit(search_account(&jobs[i]), i))                                                                  \
    X(result_used, struct account *account = account_of(&jobs[i]); UPDATE(account))                                    \
    X(got, struct account *account; get_account(&jobs[i], &account); deposit(account, i))

#define DEFINE_LOOPS(name, ...)                                                                                        \
    static void stage_##name(struct job *jobs) {                                                                       \
        PRAGMA(spar stream)                                                                                            \
        for (int i = 0; i < JOBS; i++) {                                                                               \
            PRAGMA(spar stage) { __VA_ARGS__; }                                                                        \
        }                                                                                                              \
    }                                                                                                                  \
    static void alone_##name(struct job *jobs) {                                                                       \
        PRAGMA(spar stream)                                                                                            \
        for (int i = 0; i < JOBS; i++) {                                                                               \
            __VA_ARGS__;                                                                                               \
        }                                                                                                              \
    }                                                                                                                  \
    static void leave_##name(struct job *jobs) {                                                                       \
        PRAGMA(spar stream)                                                                                            \
        for (int i = 0; i < JOBS; i++) {                                                                               \
            PRAGMA(spar stage) { __VA_ARGS__; }                                                                        \
            observe_sleep(2000);                                                                                       \
            if (i == 2) break;                                                                                         \
        }                                                                                                              \
    }                                                                                                                  \
    static void loop_##name(struct job *jobs) {                                                                        \
        PRAGMA(spar gpu)                                                                                               \
        for (int i = 0; i < JOBS; i++) {                                                                               \
            __VA_ARGS__;                                                                                               \
        }                                                                                                              \
    }

EACH_EXCERPT(DEFINE_LOOPS)

static void filled_in_two_parts(struct job *jobs) {
#pragma spar stream
    for (int i = 0; i < JOBS; i++) {
        struct payment payment = {i, NULL};
#pragma spar stage
        {
            payment.to = ACCOUNT;
            settle(&payment);
        }
    }
}

static void begun_in_source(struct job *jobs) {
#pragma spar stream stage(settle)
    for (int i = 0; i < JOBS; i++) {
        struct payment payment;
        begin_payment(&payment, ACCOUNT, i);
        settle(&payment);
    }
}

static void made_in_source_and_left(struct job *jobs) {
#pragma spar stream stage(settle)
    for (int i = 0; i < JOBS; i++) {
        struct payment *payment = new_payment(ACCOUNT, i);
        settle(payment);
        free(payment);
        observe_sleep(2000);
        if (i == 2) break;
    }
}

static void used_in_two_stages(struct job *jobs) {
#pragma spar stream
    for (int i = 0; i < JOBS; i++) {
        struct payment payment;
#pragma spar stage
        {
            payment = (struct payment){i, ACCOUNT};
            settle(&payment);
        }
#pragma spar stage
        settle(&payment);
    }
}

static void read_in_sink(struct job *jobs) {
#pragma spar stream stage(pay_job)
    for (int i = 0; i < JOBS; i++) print_account(pay_job(&jobs[i], i));
}

#define RUN_LOOPS(name, ...)                                                                                           \
    RUN(stage_##name, 2) RUN(alone_##name, 2) RUN(leave_##name, 1) RUN(leave_##name, JOBS) RUN(loop_##name, 1)

static void run_excerpts(void) {
    EACH_EXCERPT(RUN_LOOPS)
    RUN(filled_in_two_parts, 2)
    RUN(begun_in_source, 2)
    RUN(made_in_source_and_left, 1)
    RUN(made_in_source_and_left, JOBS)
    RUN(used_in_two_stages, 2)
    RUN(read_in_sink, 2)
}
