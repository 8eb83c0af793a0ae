#include <algorithm>
#include <string>
#include <deque>
#include <vector>

extern "C" {
#include "observe.h"
#include "prices.h"
}

namespace retail {
static int rate;
}

namespace wholesale {
static int rate;
}

static const std::vector<int> coins = {1, 2, 5};
static std::deque<int> discounts;

struct settings {
    static settings &get() {
        static settings only;
        return only;
    }
    int fee;
};

struct tax {
    virtual long on(long amount) const = 0;
};

struct flat_tax : tax {
    long on(long amount) const override { return amount + wholesale::rate; }
};

static long taxed(const tax &kind, long amount) { return kind.on(amount); }

void open_shop(int rate) {
    retail::rate = rate;
    wholesale::rate = 100 * rate;
    settings::get().fee = 3;
    discounts.assign(20, rate);
}

extern "C" long price(const order *placed) {
    static const std::string unit = " each";
    observe_remote();
    long total = settings::get().fee + (placed->product + unit).size();
    std::for_each(coins.begin(), coins.end(), [&](int coin) { total += coin * retail::rate * *placed->count; });
    return taxed(flat_tax(), total);
}

extern "C" int discount(int count) { return count * discounts[count]; }
