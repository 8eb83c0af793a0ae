#include "contexts.h"
#include "observe.h"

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
