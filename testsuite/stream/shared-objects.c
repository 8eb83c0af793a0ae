/* Items whose addresses meet wait for one another, and only for those. */
/* { dg-spar-compare threads } */
#include "observe.h"
#include <spar.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ITEMS = 60, KEYS = 7 };

struct account {
    long balance;
    char log[200];
};

static struct account accounts[KEYS];
static int keys[ITEMS];

/* The order of two updates shows in the result, and a pause between the read and the write loses one of them. */
static void update(long *total, int amount) {
    long before = *total;
    observe_sleep(amount % 3 * 150);
    *total = before * 3 % 1000003 + amount;
}

static void print_accounts(void) {
    for (int key = 0; key < KEYS; key++) printf("%ld %s\n", accounts[key].balance, accounts[key].log);
}

SPAR_STAGE static void pay(struct account *account, int amount) { update(&account->balance, amount); }

static unsigned hash(unsigned key) { return key * 2654435761u >> 7; }

SPAR_STAGE static void pay_by_name(int name, int amount) { update(&accounts[hash(name) % KEYS].balance, amount); }

SPAR_STAGE static void note(struct account *account, int amount) {
    size_t length = strlen(account->log);
    observe_sleep(amount % 3 * 150);
    sprintf(account->log + length, "%d,", amount);
}

SPAR_STAGE static void transfer(struct account *from, struct account *to, int amount) {
    update(&from->balance, amount);
    update(&to->balance, from->balance % 100);
}

SPAR_STAGE static int parse_key(int item) {
    observe_sleep(item % 2 * 200);
    return keys[item];
}

static void per_key(void) {
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) pay(&accounts[keys[i]], i);
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) pay_by_name(keys[i], i);
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) note(accounts + keys[i], i);
#pragma spar stream
    for (int i = 1; i < ITEMS; i++) transfer(&accounts[keys[i]], &accounts[keys[i - 1]], i);
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) {
        int key = parse_key(i);
        pay(&accounts[key], i);
    }
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) {
        struct account *account = &accounts[keys[i]];
        pay(account, i);
        printf("%ld\n", account->balance);
    }
#pragma spar stream
    for (int i = 0; i < ITEMS; i++)
        if (accounts[keys[i]].balance % 4) pay(&accounts[keys[i]], i);
#pragma spar stream unordered
    for (int i = 0; i < ITEMS; i++) pay(&accounts[parse_key(i)], i);
    print_accounts();
}

struct job {
    int amount, length;
    struct account *owner;
    struct job *previous, *next;
    long total, *cells;
};

SPAR_STAGE static void charge(const struct job *job) { update(&job->owner->balance, job->amount); }

SPAR_STAGE static void charge_copy(struct job job) { update(&job.owner->balance, job.amount); }

SPAR_STAGE static void carry(struct job *job) {
    observe_sleep(job->amount % 3 * 150);
    job->total = job->amount + (job->previous ? job->previous->total : 0);
}

SPAR_STAGE static void spread(struct job *job) {
    for (long *cell = job->cells; cell < job->cells + job->length; cell++) update(cell, job->amount);
}

/* `previous` is not set in a job of length 0. */
SPAR_STAGE static void charge_previous(const struct job *job) {
    if (job->length) update(&job->previous->owner->balance, job->amount);
}

SPAR_STAGE static void charge_some(const struct job *job, int rarity) {
    if (job->amount % rarity == 0) job->owner->balance = job->owner->balance * 3 % 1000003 + job->amount;
}

static void many_cheap_items(const struct job *jobs, const int *order, int count, int rarity) {
#pragma spar stream
    for (int i = 0; i < count; i++) charge_some(&jobs[order[i]], rarity);
}

struct entry {
    int key;
    long total;
    struct entry *next;
};

static struct entry *find_or_add(struct entry **list, int key) {
    for (struct entry *entry = *list; entry; entry = entry->next)
        if (entry->key == key) return entry;
    struct entry *added = malloc(sizeof *added);
    *added = (struct entry){key, 0, *list};
    return *list = added;
}

SPAR_STAGE static void enter(struct entry *entry, int amount) { update(&entry->total, amount); }

static void through_list(void) {
    static struct entry *list;
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) enter(find_or_add(&list, keys[i]), i);
    for (struct entry *entry = list; entry; entry = entry->next) printf("%ld\n", entry->total);
}

static void through_members(struct job *jobs) {
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) charge(&jobs[i]);
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) charge_copy(jobs[i]);
#pragma spar stream
    for (struct job *job = jobs; job; job = job->next) carry(job);
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) spread(jobs + i);
    for (int i = 0; i < ITEMS; i++)
        if (!jobs[i].length) jobs[i].previous = (struct job *)0x123450000000;
#pragma spar stream
    for (int i = 0; i < ITEMS; i++) charge_previous(&jobs[i]);
    printf("%ld\n", jobs[ITEMS - 1].total);
    print_accounts();
}

SPAR_STAGE static void blend(const long *upper, const long *lower, long *out, int width, int y) {
    observe_sleep(y % 2 ? 0 : 400);
    for (int x = 0; x < width; x++) out[x] = upper[x] * 3 % 1009 + lower[x];
}

SPAR_STAGE static void add_window(long *out, int frame) {
    for (int j = 0; j < 3; j++) update(&out[j], frame);
}

SPAR_STAGE static long twice(long x) {
    observe_sleep(x % 2 * 200);
    return 2 * x + 1;
}

static void through_parameters(const long *in, long *out, int width) {
#pragma spar stream
    for (int y = 0; y < 20; y++) blend(in + y * width, in + (y + 1) * width, out + y * width, width, y);
#pragma spar stream
    for (int i = 0; i < 30; i++) out[i] = twice(in[i]) % 10007;
#pragma spar stream
    for (int i = 0; i < 20; i++) out[2 * i] = twice(in[i]) % 10007;
#pragma spar stream
    for (int i = 0; i < 20; i++) add_window(out + 2 * i, i);
}

int main(void) {
    static struct job jobs[ITEMS];
    static long cells[200];
    for (int i = 0; i < ITEMS; i++) {
        keys[i] = i * i / 5 % KEYS;
        jobs[i] = (struct job){
            i, i % 3,          &accounts[keys[i]], i ? &jobs[i - 1] : NULL, i + 1 < ITEMS ? &jobs[i + 1] : NULL,
            0, cells + keys[i]};
    }
    per_key();
    through_list();
    static int order[100000];
    for (int i = 0; i < 100000; i++) order[i] = (i * 37 + i / 100) % ITEMS;
    many_cheap_items(jobs, order, 100000, 2);
    many_cheap_items(jobs, order, 20000, ITEMS);
    through_members(jobs);
    for (int shift = 0; shift < 12; shift += 5) through_parameters(cells + 1, cells + shift, 3);
    for (int i = 0; i < 200; i++) printf("%ld ", cells[i]);
}
