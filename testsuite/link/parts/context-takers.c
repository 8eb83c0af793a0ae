#include "contexts.h"
#include "observe.h"
#include <stdio.h>
#include <stdlib.h>

void begin_payment(struct payment *payment, struct account *to, int amount) {
    payment->amount = amount;
    payment->to = to;
}

void settle(struct payment *payment) {
    unsigned balance = payment->to->balance;
    observe_sleep(100 + payment->amount * 37 % 200);
    payment->to->balance = balance * 7 + payment->amount;
}

void settle_copy(struct payment payment) {
    unsigned balance = payment.to->balance;
    observe_sleep(100 + payment.amount * 37 % 200);
    payment.to->balance = balance * 7 + payment.amount;
}

void settle_at(struct account **to, int amount) {
    unsigned balance = (*to)->balance;
    observe_sleep(100 + amount * 37 % 200);
    (*to)->balance = balance * 7 + amount;
}

void begin_strip(struct strip *strip, unsigned *cells, int width, int y) { *strip = (struct strip){cells, width, y}; }

void stir(const struct strip *strip, int slot) {
    observe_meet(slot, 2);
    for (int x = 0; x < strip->width; x++) strip->cells[strip->y * strip->width + x] += x + strip->y;
}

void stir_copy(struct strip strip, int slot) {
    observe_meet(slot, 2);
    for (int x = 0; x < strip.width; x++) strip.cells[strip.y * strip.width + x] += x + strip.y;
}

struct account *account_of(const struct job *job) {
    return job->owner->account;
}

struct account *search_account(const struct job *job) {
    struct account *found = NULL;
    for (int tries = 0; tries < 3; tries++)
        if (job->owner && !found) found = job->owner->account;
    return found;
}

struct account *nth_account(const struct job *jobs, int index) {
    return jobs[index].owner->account;
}

void get_account(const struct job *job, struct account **account) { *account = job->owner->account; }

struct payment payment_for(const struct job *job, int amount) {
    return (struct payment){amount, job->owner->account};
}

struct payment *new_payment(struct account *to, int amount) {
    struct payment *payment = malloc(sizeof *payment);
    begin_payment(payment, to, amount);
    return payment;
}

void deposit(struct account *to, int amount) { settle_at(&to, amount); }

void settle_any(void *payment) { settle(payment); }

void apply(void (*function)(void *), void *argument) { function(argument); }

void (*choose_way(int amount))(struct account *, int) { return amount < 0 ? NULL : deposit; }

struct account *pay_job(const struct job *job, int amount) {
    deposit(job->owner->account, amount);
    return job->owner->account;
}

void print_account(struct account *account) {
    observe_sleep(500);
    printf("%u\n", account->balance);
}
