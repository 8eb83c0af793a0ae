#!/bin/sh
# spar-suggest annotates a stream and a marked loop, explains a dependence, and keeps what would change a result out of the patch.
# requires: python3 patch unsanitized
set -eu
# shellcheck source=testsuite/lib/script.sh
. "$SRCDIR/testsuite/lib/script.sh"

folder="it's a \"folder\""
mkdir "$folder"
cat >"$folder/work.h" <<'END'
static inline long steps(long x) {
    long count = 0;
    for (; x > 1; count++) x = x % 2 ? 3 * x + 1 : x / 2;
    return count;
}

template <typename T> void fill(T *values, int count) {
    for (int i = 0; i < count; i++) values[i] = T(steps(i + 1));
}
END
cat >"$folder/main file.cc" <<'END'
#include <cmath>
#include <cstdio>
#include <vector>
#include "work.h"

int main() {
    std::vector<long> values(300000);
    fill(values.data(), int(values.size()));
    long first;
    while (std::scanf("%ld", &first) == 1) {
        long most = 0;
        for (long x = first; x < first + 3000; x++) most = (most + steps(x + most % 2)) % 1000003;
        std::printf("%ld\n", most);
    }
    double total = 0;
    for (long i = 0; i < 8000000; i++) total += std::sin(double(i));
    std::vector<double> chain(8000000, 1);
    for (size_t i = 1; i < chain.size(); i++)
        chain[i] = std::cos(chain[i - 1]);
    std::printf("%ld %a %a\n", values[777], total, chain.back());
}
END
seq 1000 3000 300000 >input
$CXX -O2 -fplugin=spar.so -fspar-suggest "$folder/main file.cc" -o 'my app'
expect_failure 'no profile .* -fspar-suggest' spar-suggest 'my app'
'./my app' <input >expected
'./my app' <input >/dev/null

spar-suggest --workers 4 --json 'my app' >found.json
python3 - <<'END' || fail "$(cat found.json)"
import json, os
loops = {(os.path.basename(each["file"]), each["line"]): each for each in json.load(open("found.json"))["loops"]}
marked, stream, total, chain = (loops[place] for place in [("work.h", 8), ("main file.cc", 10), ("main file.cc", 16), ("main file.cc", 18)])
assert marked["annotation"] == "#pragma spar gpu" and marked["in_patch"] and marked["speed_up"] > 3
assert marked["runs"] == 2 and marked["iterations"] == 600000
assert stream["annotation"] == "#pragma spar stream" and stream["in_patch"]
assert "reduce(+: total)" not in total["annotation"] or (not total["in_patch"] and "round" in total["conditions"][0])
assert chain["annotation"] is None and "chain" in chain["obstacle"][0]["message"] and chain["obstacle"][0]["line"] == 19
END
spar-suggest --workers 4 'my app' | grep -q 'work.h:8: [0-9]*% of the time, in fill' || fail "the list lacks the marked loop"

cp 'my app.spar-profile' whole
head -c 100 whole >'my app.spar-profile'
expect_failure 'cut off .* remove it' spar-suggest 'my app'
spar-suggest --workers 4 --profile whole --patch 'my app' >changes 2>/dev/null
patch -p1 <changes
expect_failure 'stale, since .* has changed' spar-suggest --profile whole 'my app'
$CXX -O2 -fplugin=spar.so "$folder/main file.cc" -o 'my app'
expect_failure 'stale, since the program has been built again' spar-suggest --profile whole 'my app'
SPAR_STATS=1 './my app' <input 2>stats | cmp - expected
grep -q 'stream at .*main file.cc:10' stats || fail "the patch has no stream: $(cat stats)"
grep -q 'loop at .*work.h:8' stats || fail "the patch has no marked loop: $(cat stats)"
spar-suggest --help | grep -q -e --patch
