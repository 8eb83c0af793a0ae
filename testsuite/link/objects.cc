/* A shared pointer reaches another file inside an object, a container, a closure or a thread-local variable. */
/* { dg-spar-compare threads } */
/* { dg-additional-sources "parts/payers.cc" } */
#include "observe.h"
#include "parts/accounts.h"
#include "parts/payers.h"

#define ACCOUNT jobs[i].owner->account
#define EACH_OBJECT(X)                                                                                                 \
    X(object, payer own(ACCOUNT); own.pay(i))                                                                          \
    X(derived, std::unique_ptr<method> own = method_for(ACCOUNT); own->pay(i))                                         \
    X(vector, std::vector<account *> own{ACCOUNT}; pay_all(own, i))                                                    \
    X(closure, account *to = ACCOUNT; run([=] { payer(to).pay(i); }))                                                  \
    X(selection, select_account(ACCOUNT); pay_selected(i))

#define DEFINE_LOOPS(name, ...)                                                                                        \
    static void stage_##name(job *jobs, int last) {                                                                    \
        PRAGMA(spar stream)                                                                                            \
        for (int i = 0; i < JOBS; i++) {                                                                               \
            PRAGMA(spar stage) { __VA_ARGS__; }                                                                        \
            if (last < JOBS) observe_sleep(2000);                                                                      \
            if (i == last) break;                                                                                      \
        }                                                                                                              \
    }                                                                                                                  \
    static void stage_##name(job *jobs) { stage_##name(jobs, JOBS); }                                                  \
    static void leave_##name(job *jobs) { stage_##name(jobs, 2); }                                                     \
    static void loop_##name(job *jobs) {                                                                               \
        PRAGMA(spar gpu)                                                                                               \
        for (int i = 0; i < JOBS; i++) {                                                                               \
            __VA_ARGS__;                                                                                               \
        }                                                                                                              \
    }

EACH_OBJECT(DEFINE_LOOPS)

/* The constructor may throw, and by its prototype may write the account. */
static void made_in_source(job *jobs) {
#pragma spar stream
    for (int i = 0; i < JOBS; i++) {
        payer own(ACCOUNT);
#pragma spar stage
        own.pay(i);
        observe_sleep(2000);
        if (i == 2) break;
    }
}

static void wrapped_in_source(job *jobs) {
#pragma spar stream stage(run)
    for (int i = 0; i < JOBS; i++) {
        account *to = ACCOUNT;
        std::function<void()> task = [=] { payer(to).pay(i); };
        run(task);
        observe_sleep(i < 30 ? 0 : 2000);
        if (i == 32) break;
    }
}

#define RUN_LOOPS(name, ...) RUN(stage_##name, 2) RUN(leave_##name, 1) RUN(leave_##name, JOBS) RUN(loop_##name, 1)

int main() {
    EACH_OBJECT(RUN_LOOPS)
    RUN(wrapped_in_source, 2)
    RUN(made_in_source, 1)
    RUN(made_in_source, JOBS)
}
