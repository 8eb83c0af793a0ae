/* Globals that state.c never names. */
#include "tariff.h"

struct exemption {
    int item;
    struct exemption *next;
};

static int bonus = 11, rate_count;
static long *rates SPAR_LEN("rate_count");
static struct exemption *exemptions;
int discount;

/* No stage reads this, so it need not travel. */
static FILE *journal;

void revise_tariff(int edition) {
    journal = stdout;
    fprintf(journal, "edition %d\n", edition);
    rate_count = 1 + edition * 5 % 7;
    rates = realloc(rates, rate_count * sizeof *rates);
    for (int k = 0; k < rate_count; k++) rates[k] = 100 * edition + k;
    exemptions = NEW(struct exemption, 3 * edition, exemptions);
    bonus += edition, discount = edition * edition;
}

void drop_tariff(void) {
    for (struct exemption *next; exemptions; exemptions = next) next = exemptions->next, free(exemptions);
    free(rates);
}

static bool is_exempt(int x) {
    for (const struct exemption *e = exemptions; e; e = e->next)
        if (e->item == x) return true;
    return false;
}

long duty(int x) { return is_exempt(x) ? 0 : rates[x % rate_count] + bonus; }

long discounted(int x) {
    observe_remote();
    return x - discount;
}

SPAR_STAGE static long price(int x) {
    observe_remote();
    return duty(x) * bonus;
}

long total_price(int count) {
    long total = 0;
#pragma spar stream
    for (int i = 0; i < count; i++) total += price(i);
    return total;
}
