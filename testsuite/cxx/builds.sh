#!/bin/sh
# A C++ stream in a header works with CMake, Meson, a precompiled header, LTO and the sanitizers.
# requires: cmake meson ninja unsanitized
set -eu
# shellcheck source=testsuite/lib/script.sh
. "$SRCDIR/testsuite/lib/script.sh"

printf '#include <iostream>\n#include <string>\n#include <vector>\n' >common.h
cat >shout.h <<'END'
[[spar::stage]] std::string shout(const std::string &word);

template <typename range> void shout_all(const range &words) {
#pragma spar stream
    for (const auto &word : words) std::cout << shout(word) << ' ';
}
END
cat >shout.cc <<'END'
#include "common.h"
#include "shout.h"
std::string shout(const std::string &word) { return word + std::string(word.size(), '!'); }
END
cat >main.cc <<'END'
#include "common.h"
#include "shout.h"
int main() { shout_all(std::vector<std::string>{"a", "bc", "def"}); }
END

check() {
    [ "$(SPAR_STATS=1 "$1" 2>stats)" = 'a! bc!! def!!! ' ] || fail "$1 printed something else"
    grep -q 'stream at .*shout.h:4: 1 run, 3 items' stats || fail "$1 ran no stream: $(cat stats)"
}

cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.16)
project(shout CXX)
add_executable(app main.cc shout.cc)
target_precompile_headers(app PRIVATE common.h)
END
CXXFLAGS=-fplugin=spar.so cmake -S . -B by-cmake -G Ninja >/dev/null
ninja -C by-cmake >/dev/null
check by-cmake/app

echo "project('shout', 'cpp')
executable('app', 'main.cc', 'shout.cc')" >meson.build
CXXFLAGS=-fplugin=spar.so LDFLAGS=-fplugin=spar.so meson setup -Db_lto=true -Doptimization=2 by-meson >/dev/null
ninja -C by-meson >/dev/null
check by-meson/app

for sanitizer in address,undefined thread; do
    $CXX -fplugin=spar.so -fsanitize=$sanitizer main.cc shout.cc -o sanitized
    check ./sanitized
done
