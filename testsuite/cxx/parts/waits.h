#include <atomic>
#include <string>

extern std::atomic<int> alive;

struct counted {
    counted() { alive++; }
    ~counted() { alive--; }
};

void remove_elsewhere(const std::string &name);
void remove_quietly(const char *name) noexcept;
