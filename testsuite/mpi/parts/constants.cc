#include <list>
#include <string>
#include <unistd.h>

extern const std::string process_elsewhere = std::to_string(getpid());
extern const std::list<int> fixed_elsewhere = {1, 2, 3};
int size_elsewhere = 2;

int first_size_elsewhere() {
    static const std::string first(size_elsewhere, 'x');
    return int(first.size());
}
