/* Callees that are given the place to update inside a struct. */
#ifndef CONTEXTS_H
#define CONTEXTS_H

struct account {
    unsigned balance;
};

struct owner {
    struct account *account;
};

struct job {
    struct owner *owner;
};

struct payment {
    int amount;
    struct account *to;
};

struct strip {
    unsigned *cells;
    int width, y;
};

void begin_payment(struct payment *payment, struct account *to, int amount);
void settle(struct payment *payment);
void settle_copy(struct payment payment);
void settle_at(struct account **to, int amount);
struct account *account_of(const struct job *job);
struct account *search_account(const struct job *job);
struct account *nth_account(const struct job *jobs, int index);
void get_account(const struct job *job, struct account **account);
struct payment payment_for(const struct job *job, int amount);
struct payment *new_payment(struct account *to, int amount);
void deposit(struct account *to, int amount);
struct account *pay_job(const struct job *job, int amount);
void print_account(struct account *account);
void settle_any(void *payment);
void apply(void (*function)(void *), void *argument);
void (*choose_way(int amount))(struct account *, int);
void begin_strip(struct strip *strip, unsigned *cells, int width, int y);
void stir(const struct strip *strip, int slot);
void stir_copy(struct strip strip, int slot);

/* Each hands the job's account to a function above. */
#define PAY(prefix, linkage)                                                                                           \
    linkage void prefix##on_stack(const struct job *job, int amount) {                                                 \
        struct payment payment = {amount, job->owner->account};                                                        \
        settle(&payment);                                                                                              \
    }                                                                                                                  \
    linkage void prefix##on_heap(const struct job *job, int amount) {                                                  \
        struct payment *payment = calloc(1, sizeof *payment);                                                          \
        payment->amount = amount;                                                                                      \
        payment->to = job->owner->account;                                                                             \
        settle(payment);                                                                                               \
        free(payment);                                                                                                 \
    }                                                                                                                  \
    linkage void prefix##by_value(const struct job *job, int amount) {                                                 \
        settle_copy((struct payment){amount, job->owner->account});                                                    \
    }                                                                                                                  \
    linkage void prefix##begun(const struct job *job, int amount) {                                                    \
        struct payment payment;                                                                                        \
        begin_payment(&payment, job->owner->account, amount);                                                          \
        settle(&payment);                                                                                              \
    }                                                                                                                  \
    linkage void prefix##twice(const struct job *job, int amount) {                                                    \
        struct account own = {0};                                                                                      \
        struct payment payment = {amount, &own};                                                                       \
        for (int i = 0; i < 2; i++) {                                                                                  \
            settle(&payment);                                                                                          \
            payment.to = job->owner->account;                                                                          \
        }                                                                                                              \
    }                                                                                                                  \
    linkage void prefix##in_array(const struct job *job, int amount) {                                                 \
        struct account *to[1] = {job->owner->account};                                                                 \
        settle_at(to, amount);                                                                                         \
    }

#define EACH_WAY(X, prefix)                                                                                            \
    X(prefix##on_stack) X(prefix##on_heap) X(prefix##by_value) X(prefix##begun) X(prefix##twice) X(prefix##in_array)

#define DECLARE(pay) void pay(const struct job *job, int amount);
EACH_WAY(DECLARE, far_)

void stir_row(unsigned *cells, int width, int y, int slot);
void stir_begun_row(unsigned *cells, int width, int y, int slot);

#endif
