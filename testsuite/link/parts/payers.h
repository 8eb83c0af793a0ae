/* Objects that keep a pointer to an account. */
#include "contexts.h"
#include <functional>
#include <memory>
#include <vector>

struct payer {
    explicit payer(account *to);
    void pay(int amount);
    account *to;
};

struct method {
    virtual void pay(int amount) = 0;
    virtual ~method() = default;
};

std::unique_ptr<method> method_for(account *to);
void pay_all(std::vector<account *> &accounts, int amount);
void run(const std::function<void()> &task);
void select_account(account *to);
void pay_selected(int amount);
