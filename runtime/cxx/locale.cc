/* The global locale of C++ travels between ranks as its name. */
#include <clocale>
#include <cstring>
#include <locale>
#include <stdexcept>
#include <string>

#include "spar/abi-cxx-ranks.h"

namespace {

char *global_name() {
    return strdup(std::locale().name().c_str());
}

/* std::locale::global sets the C library's locale too, which travels by itself. */
void set_global(const std::locale &wanted) {
    const std::string of_c = std::setlocale(LC_ALL, nullptr);
    std::locale::global(wanted);
    std::setlocale(LC_ALL, of_c.c_str());
}

/* For one without a name the rank goes back to its own, which may be what is meant when it stops serving. */
int adopt(const char *name) {
    static const std::locale own;
    const bool has_name = std::strcmp(name, "*") != 0;
    try {
        set_global(has_name ? std::locale(name) : own);
    } catch (const std::runtime_error &) {
        return false;
    }
    return has_name;
}

} // namespace

void spar_share_cxx_locale() {
    static const spar_cxx_locale table = {global_name, adopt};
    spar_offer_cxx_locale(&table);
}
