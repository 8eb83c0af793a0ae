#include "payers.h"
#include "observe.h"

static void update(account *to, int amount) {
    unsigned balance = to->balance;
    observe_sleep(100 + amount * 37 % 200);
    to->balance = balance * 7 + amount;
}

payer::payer(account *to) : to(to) {}

void payer::pay(int amount) { update(to, amount); }

struct transfer : method {
    explicit transfer(account *to) : to(to) {}
    void pay(int amount) override { update(to, amount); }
    account *to;
};

std::unique_ptr<method> method_for(account *to) { return std::make_unique<transfer>(to); }

void pay_all(std::vector<account *> &accounts, int amount) {
    for (account *to : accounts) update(to, amount);
}

void run(const std::function<void()> &task) { task(); }

static thread_local account *selected;

void select_account(account *to) { selected = to; }

void pay_selected(int amount) { update(selected, amount); }
