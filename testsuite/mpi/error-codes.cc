/* What libstdc++ throws with an error code comes home with its type, its code and its text. */
/* { dg-spar-compare mpi } */
#include <cerrno>
#include <cstdio>
#include <fstream>
#include <future>
#include <system_error>
#include <typeinfo>

#include "observe.h"

[[spar::stage]] static int failing(int kind, int i) {
    observe_remote();
    if (i == 7 && kind == 0) {
        std::ifstream input;
        input.exceptions(std::ios::failbit);
        input.open("/no/such/file");
    }
    if (i == 7 && kind == 1) std::__throw_system_error(EDEADLK);
    if (i == 7 && kind == 2) std::__throw_future_error(int(std::future_errc::no_state));
    return i;
}

template <typename error> static void show(const char *handler, const error &caught) {
    std::printf("%s: %s, %s %d, %s\n", handler, typeid(caught).name(), caught.code().category().name(),
                caught.code().value(), caught.what());
}

int main() {
    for (int kind = 0; kind < 3; kind++) {
        try {
#pragma spar stream
            for (int i = 0; i < 12; i++) std::printf("%d\n", failing(kind, i));
        } catch (const std::ios::failure &caught) {
            show("stream", caught);
        } catch (const std::system_error &caught) {
            show("system", caught);
        } catch (const std::future_error &caught) {
            show("future", caught);
        }
    }
}
