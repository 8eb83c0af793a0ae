#!/bin/sh
# Only a stage with a loop that GCC may vectorise is built a second time, since that slows the compiler.
# shellcheck source=testsuite/lib/script.sh
. "$SRCDIR/testsuite/lib/script.sh"
[ "$(uname -m)" = x86_64 ] || unsupported "needs x86-64"

cat >stages.cc <<'END'
#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>

[[spar::stage]] static float scaled(std::vector<float> v) { for (float &x : v) x = x * 3 + 1; return v[1]; }
[[spar::stage]] static std::string least(std::vector<std::string> v) { std::sort(v.begin(), v.end()); return v[0]; }

int main() {
#pragma spar stream
    for (int i = 0; i < 20; i++) std::printf("%g\n", scaled(std::vector<float>(100, i)));
#pragma spar stream
    for (int i = 0; i < 20; i++) std::puts(least({"5", std::to_string(i)}).c_str());
}
END
"$CC" -O2 -fplugin=spar.so -fspar-report -c stages.cc 2>report
[ "$(grep 'also built for AVX2' report | cut -d: -f2)" = 10 ] || fail "not only the first stream's stage is built for AVX2: $(cat report)"
