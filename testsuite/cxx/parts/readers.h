#include <memory>
#include <string>

struct position;

struct reporting_reader {
    std::unique_ptr<position> at;
    reporting_reader();
    ~reporting_reader();
    bool next(std::string &text);
};

struct quiet_reader {
    std::unique_ptr<position> at;
    quiet_reader();
    ~quiet_reader();
    bool next(std::string &text);
};
