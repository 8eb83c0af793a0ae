#!/bin/sh
# After an exception from `new`, a handler in another file finds the sequential state.  One that only reports costs no overlap.
# requires: unsanitized
# shellcheck source=testsuite/lib/script.sh
. "$SRCDIR/testsuite/lib/script.sh"

cat >work.h <<'END'
#include <cstdio>
#include <unistd.h>
#include <vector>
extern std::vector<long> taken, noted;
extern long results[100], total;
long weigh(long value), take(long value);
void run(char which);
inline long weigh_here(long value) {
    usleep(value == 40 ? 50000 : 200);
    return std::vector<char>(value == 40 ? 1L << 60 : value).size();
}
END
cat >helpers.cc <<'END'
#include "work.h"
std::vector<long> taken, noted;
long results[100], total;
long weigh(long value) { return weigh_here(value); }
long take(long value) {
    noted.push_back(value);
    return value;
}
END
cat >work.cc <<'END'
#include "work.h"
static void add(long value, long *sum) { *sum += weigh_here(value); }
void run(char which) {
    if (which == 'a') {
#pragma spar gpu
        for (long i = 0; i < 100; i++) results[i] = weigh(i);
    } else if (which == 'b') {
#pragma spar stream stage(weigh_here)
        for (long i = 0; i < 100; i++) {
            taken.push_back(i);
            std::printf("%ld\n", weigh_here(i));
        }
    } else if (which == 'c') {
#pragma spar stream stage(weigh)
        for (long i = 0; i < 100; i++) {
            taken.push_back(i);
            std::printf("%ld\n", weigh(i));
        }
    } else if (which == 'd') {
#pragma spar stream stage(weigh_here)
        for (long i = 0; i < 100; i++) {
            long value = take(i);
            std::printf("%ld\n", weigh_here(value));
        }
    } else {
#pragma spar stream stage(add) reduce(+ : total)
        for (long i = 0; i < 100; i++) add(i, &total);
    }
}
END
cat >main.cc <<'END'
#include "work.h"
#include <iostream>
int main(int, char **arguments) {
    try {
        run(*arguments[1]);
    } catch (const std::exception &thrown) {
        std::cout << arguments[1] << ": " << thrown.what() << std::endl;
#ifdef LOOKS
        std::cout << taken.size() << ' ' << noted.size() << ' ' << total << '\n';
        for (long result : results) std::cout << result << '\n';
#endif
    }
}
END

for handler in -DLOOKS -DREPORTS; do
    $CXX -O2 -w $handler helpers.cc work.cc main.cc -o plain
    $CXX -O2 -fplugin=spar.so -Werror $handler helpers.cc work.cc main.cc -o parallel
    for which in a b c d e; do
        expect_output "$(./plain $which)" env SPAR_WORKERS=4 ./parallel $which 2>said
    done
done
for which in a b c d e; do
    SPAR_WORKERS=4 SPAR_STATS=1 ./parallel $which >/dev/null 2>said
    ! grep -E 'in order|their turn' said || fail "a handler that only reports holds up $which"
done
