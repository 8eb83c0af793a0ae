#!/bin/sh
# An item that waits in a callee, and whose turn never comes, destroys that callee's objects and leaves no trace.
# shellcheck source=testsuite/lib/script.sh
. "$SRCDIR/testsuite/lib/script.sh"

parts=$SRCDIR/testsuite/cxx/parts
$CXX -std=c++17 -w "$parts/waits.cc" "$parts/waits-elsewhere.cc" -o plain
echo kept >log
./plain >expected </dev/null
cp log expected-log

for flags in -O0 -O2 '-O2 -flto=auto -fchecking' '-O1 -static-libstdc++ -static-libgcc'; do
    # shellcheck disable=SC2086
    $CXX -std=c++17 -fplugin=spar.so -Werror $flags "$parts/waits.cc" "$parts/waits-elsewhere.cc" -o parallel
    echo kept >log
    touch victim-3~ victim-4~
    SPAR_WORKERS=4 ./parallel >found 2>said </dev/null
    diff expected found || fail "the output differs with $flags"
    cmp expected-log log
    rm victim-3~ victim-4~
    [ ! -s said ] || fail "$(cat said)"
done

# A callee that waits for memory which an earlier item has claimed.
cat >claims.cc <<'END'
#include <atomic>
#include <cstdlib>
#include <unistd.h>
extern std::atomic<int> alive;
struct counted {
    counted() { alive++; }
    ~counted() { alive--; }
};
[[spar::stage]] static void add(int i, int *total) {
    counted object;
    usleep(i == 2 ? 30000 : 100);
    *total += i;
    if (i == 2) exit(0);
}
int main(int count, char **) {
    int totals[2] = {}, keys[20] = {};
    keys[19] = count;
#pragma spar stream
    for (int i = 0; i < 20; i++) add(i, &totals[keys[i]]);
}
END
cat >report.cc <<'END'
#include <atomic>
#include <cstdio>
std::atomic<int> alive;
static struct report {
    ~report() { std::printf("%d alive\n", alive.load()); }
} at_exit;
END
$CXX -fplugin=spar.so -O2 claims.cc report.cc -o claims
nm claims | grep -q spar_item_await_claims || fail "the stage no longer waits by itself"
expect_output '1 alive' env SPAR_WORKERS=4 ./claims

# An atomic in another file cannot be put back, so no item may run on to it.
cat >counting.cc <<'END'
#include <atomic>
#include <string>
#include <unistd.h>
std::atomic<int> removed;
int remove_numbered(int i) {
    usleep(i == 2 ? 30000 : 100);
    char name[] = {'n', char('a' + i), 0};
    unlink(name);
    removed++;
    return i;
}
END
cat >counted.cc <<'END'
#include <atomic>
#include <cstdio>
extern std::atomic<int> removed;
[[spar::stage]] int remove_numbered(int i);
int main() {
#pragma spar stream
    for (int i = 0; i < 20; i++)
        if (remove_numbered(i) == 2) break;
    std::printf("%d\n", removed.load());
}
END
$CXX -fplugin=spar.so -O2 counting.cc counted.cc -o counted
expect_output 3 env SPAR_WORKERS=4 ./counted

# In the stream's own file, the item runs on and makes such a change to a copy.
cat >flagging.cc <<'END'
#include <atomic>
#include <cstdio>
#include <unistd.h>
static std::atomic<int> alive, last, seen;
struct counted {
    counted() { alive++; }
    ~counted() { alive--; }
};
[[spar::stage]] static int remove_numbered(int i) {
    counted object;
    usleep(i == 2 ? 30000 : 100);
    char name[] = {'n', char('a' + i), 0};
    unlink(name);
    last = i;
    seen |= 1 << i;
    return i;
}
int main() {
#pragma spar stream
    for (int i = 0; i < 20; i++)
        if (remove_numbered(i) == 2) break;
    std::printf("%d %d %d\n", alive.load(), last.load(), seen.load());
}
END
$CXX -fplugin=spar.so -O2 flagging.cc -o flagging
expect_output '0 2 7' env SPAR_WORKERS=4 ./flagging

# It must not take a count from a copy, or it would let go of what it has never held.
sed 's/counted object;//; s/last = i;/last++; if (last-- == 0) _exit(1);/' flagging.cc >holding.cc
$CXX -fplugin=spar.so -O2 holding.cc -o holding
expect_output '0 0 7' env SPAR_WORKERS=4 ./holding

# No item may run on to what a lock guards.
sed 's/removed++;/static std::mutex lock; std::lock_guard<std::mutex> held(lock); removed++;/
     s/std::atomic<int>/int/; s/<atomic>/<mutex>/; s/removed.load()/removed/; s/spar stream/& shared(removed)/' counting.cc counted.cc >locked.cc
$CXX -fplugin=spar.so -O2 locked.cc -o locked
expect_output 3 env SPAR_WORKERS=4 ./locked
