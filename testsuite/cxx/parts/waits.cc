/* One stream for each way in which an item can come to wait.  Item LAST is slow, and leaves the loop. */
#include "waits.h"
#include <cstdio>
#include <err.h>
#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <mutex>
#include <sys/stat.h>
#include <unistd.h>

enum { LAST = 2, ITEMS = 20 };
using std::string;

static void remove_beside(const string &name) {
    counted object;
    unlink((name + ".old").c_str());
}

static void remove_plainly(const char *name) { unlink(name); }

template <void (*last_words)(const string &)> struct guard {
    string name;
    counted member;
    ~guard() { last_words(name + "~"); }
};

struct owner {
    int *value = new int;
    ~owner() { delete value; }
};

static std::mutex lock;

static void remove_under_lock(const string &name) {
    std::lock_guard<std::mutex> held(lock);
    unlink(name.c_str());
}

static void remove_by_library(const string &name) {
    std::error_code error;
    std::filesystem::remove(name, error);
}

static void print_size(const string &name) {
    std::cout.precision(2);
    std::cout << std::fixed << name.size() / 3.0 << '\n';
}

static void append_to_log(const string &name) { std::ofstream("log", std::ios::app) << name << '\n'; }

static void in_inner_stream(const string &name) {
    counted object;
#pragma spar stream
    for (int i = 0; i < 3; i++) {
#pragma spar stage
        remove_beside(name + char('a' + i));
    }
}

static void in_inner_sink(const string &name) {
    counted object;
#pragma spar stream
    for (int i = 0; i < 3; i++) {
#pragma spar stage
        usleep(100);
        counted inner;
        remove_beside(name + char('a' + i));
    }
}

static void fail_past_last(int i, int way) {
    counted object;
    if (i <= LAST) return;
    if (way == 0) exit(3);
    errx(3, "item %d", i);
}

static size_t first_name(const string &name) {
    static const string first = name + "!";
    return first.size();
}

static int read_first(const char *path) {
    counted object;
    FILE *file = path ? fopen(path, "r") : stdin;
    int first = getc(file);
    if (path) fclose(file);
    return first;
}

static int descriptor = open("log", O_WRONLY), done;
static const char *paths[ITEMS] = {"/dev/null", "/dev/null", "/dev/null"};

#define TRY(label, statements)                                                                                         \
    [[spar::stage]] static int label##_stage(int i) {                                                                  \
        counted object;                                                                                                \
        string name = "a-file-that-does-not-exist-" + std::to_string(i);                                               \
        usleep(i == LAST ? 30000 : 100);                                                                               \
        statements;                                                                                                    \
        return i;                                                                                                      \
    }                                                                                                                  \
    static void label() {                                                                                              \
        _Pragma("spar stream") for (int i = 0; i < ITEMS; i++) {                                                       \
            int result = label##_stage(i);                                                                             \
            done++;                                                                                                    \
            if (result == LAST) break;                                                                                 \
        }                                                                                                              \
        std::cout << #label << ": " << alive << " alive, " << done << ' ' << std::cout.good() << std::endl;            \
    }                                                                                                                  \
    static const bool label##_is_listed = (tries[try_count++] = label);

static void (*tries[64])();
static int try_count;

// clang-format off
TRY(nothrow_call, chmod(name.c_str(), 0600))
TRY(throwing_call, if (pwrite(descriptor, "x", 1, i) < 0) return -1)
TRY(helper, remove_beside(name))
TRY(helper_without_objects, remove_plainly(name.c_str()))
TRY(other_file, remove_elsewhere(name))
TRY(noexcept_function, remove_quietly(name.c_str()))
TRY(library, std::filesystem::remove(name))
TRY(library_with_objects, std::filesystem::remove_all(name))
TRY(file_stream, append_to_log(name))
TRY(format, print_size(name))
TRY(checked_output, if (printf("%d\n", i) < 0) return -1)
TRY(destructor, guard<remove_beside> last{name})
TRY(destructor_in_library, guard<remove_by_library> last{name})
TRY(destructor_that_logs, guard<append_to_log> last{name})
TRY(destructor_that_formats, guard<print_size> last{name})
TRY(destructors_on_the_way, guard<remove_beside> one{name}; guard<print_size> two{name}; remove_beside(name))
TRY(swallowed, try { remove_beside(name); } catch (...) { return -1; })
TRY(swallowed_and_on, try { remove_beside(name); } catch (...) { name.clear(); } counted later)
TRY(thrown_on, try { remove_beside(name); } catch (...) { throw; })
TRY(in_handler, try { throw std::runtime_error(name); } catch (const std::exception &thrown) { remove_beside(thrown.what()); })
TRY(swallowed_in_handler, try { throw i; } catch (int) { try { remove_beside(name); } catch (...) {} })
TRY(half_changed, owner held; delete held.value; unlink(name.c_str()); held.value = new int)
TRY(under_lock, guard<remove_under_lock> last{"victim-" + std::to_string(i)}; chmod(name.c_str(), 0600))
TRY(exit_swallowed, try { name += name; fail_past_last(i, 0); } catch (...) { name.clear(); } counted later)
TRY(exit_past_destructors, guard<remove_beside> one{name}; guard<print_size> two{name}; fail_past_last(i, 0))
TRY(by_exit, fail_past_last(i, 0))
TRY(by_errx, fail_past_last(i, 1))
TRY(first_use, if (i > LAST) name.resize(first_name(name)))
TRY(once, static std::once_flag flag; static int value; if (i > LAST) std::call_once(flag, [&] { value = i; }))
TRY(standard_input, name += char(read_first(paths[i])))
TRY(exit_with_totals, if (i > LAST) { printf("%d done\n", done); exit(3); })
TRY(nested, in_inner_stream(name))
TRY(nested_sink, in_inner_sink(name))
// clang-format on

int main() {
    static_assert(noexcept(exit(1)) &&noexcept(abort()), "they are still declared so");
    for (int i = 0; i < try_count; i++) tries[i]();
}
