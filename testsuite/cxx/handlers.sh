#!/bin/sh
# An exception that a library throws does what it does in the plain build, whether its handler is in another file or nowhere.
# requires: mpi unsanitized
# shellcheck source=testsuite/lib/script.sh
. "$SRCDIR/testsuite/lib/script.sh"

mkdir include
cat >include/library.h <<'END'
#include <stdexcept>
namespace library {
struct failure : std::range_error {
    long at;
    explicit failure(long where) : std::range_error("out of tune"), at(where) {}
};
long weigh(long value);
}
END
cat >library.cc <<'END'
#include <library.h>
#include <unistd.h>
long library::weigh(long value) {
    usleep(value == 40 ? 50000 : 200);
    if (value >= 40 && value % 2 == 0) throw failure(value);
    return value * value;
}
END
cat >work.cc <<'END'
#include <cstdio>
#include <library.h>
struct witness {
    long value;
    bool is_done;
    ~witness() {
        if (!is_done) std::printf("unwound %ld\n", value);
    }
};
long position, squares[100];

[[spar::stage]] static long square(long value) {
    witness watching{value, false};
    long result = library::weigh(value);
    watching.is_done = true;
    return result;
}

void run_stream() {
#pragma spar stream
    while (position < 100) {
        long value = position++;
        std::printf("%ld\n", square(value));
    }
}

void run_loop() {
#pragma spar gpu
    for (long i = 0; i < 100; i++) squares[i] = square(i);
}
END
cat >caught.cc <<'END'
#include <cstdio>
#include <library.h>
extern long position, squares[100];
void run_stream(), run_loop();
int main(int count, char **) {
    try {
        count > 1 ? run_loop() : run_stream();
    } catch (const library::failure &thrown) {
        std::printf("%ld %ld\n", thrown.at, position);
        for (long square : squares) std::printf("%ld\n", square);
    }
}
END
cat >uncaught.cc <<'END'
#include <cstdio>
void run_stream(), run_loop();
int main(int count, char **) {
    std::setvbuf(stdout, nullptr, _IONBF, 0);
    count > 1 ? run_loop() : run_stream();
}
END
cat work.cc uncaught.cc >whole.cc

set -- -O2 -isystem include
$CXX "$@" -c library.cc

outcome() {
    status=0
    sh -c 'exec "$@" 2>&1' sh "$@" || status=$?
    echo "status $status"
}

for sources in 'work.cc caught.cc' 'work.cc uncaught.cc' whole.cc; do
    # shellcheck disable=SC2086
    $CXX -w "$@" $sources library.o -o plain && $CXX -fplugin=spar.so -Werror "$@" $sources library.o -o parallel
    for argument in '' loop; do
        # shellcheck disable=SC2086
        [ "$(outcome ./parallel $argument)" = "$(outcome ./plain $argument)" ] || fail "$sources differs: $argument"
    done
done

# The link tells whether a helper in another file throws.
cat >stepping.cc <<'END'
extern long squares[100];
long position, helper(long);
void run_stream() {}
void run_loop() {
    long *next = squares;
#pragma spar gpu
    for (long i = 0; i < 30; i++) *next++ = helper(i);
#pragma spar gpu
    for (long i = 0; i < 100; i++) squares[helper(i) % 7]++;
}
END
printf '#include <library.h>\nlong squares[100];\nlong helper(long i) { return BODY; }\n' >helper.cc
for body in 'i+1' 'library::weigh(i)'; do
    $CXX -w "$@" -DBODY="$body" stepping.cc helper.cc caught.cc library.o -o plain
    $CXX -fplugin=spar.so -Werror "$@" -DBODY="$body" stepping.cc helper.cc caught.cc library.o -o parallel
    expect_output "$(./plain loop)" ./parallel loop 2>said
    if [ "$body" = 'i+1' ]; then [ ! -s said ] || fail "$(cat said)"; else grep -q 'may throw to a handler' said; fi
done

# A helper in the same file calls both.
cat >mixed.cc <<'END'
#include <library.h>
extern long squares[100];
long position, helper(long);
static long both(long i) { return helper(i) + library::weigh(i); }
void run_stream() {}
void run_loop() {
#pragma spar gpu
    for (long i = 0; i < 100; i++) squares[i] = both(i);
}
END
$CXX -w "$@" -DBODY=i mixed.cc helper.cc caught.cc library.o -o plain
$CXX -fplugin=spar.so -Werror "$@" -DBODY=i mixed.cc helper.cc caught.cc library.o -o parallel
expect_output "$(./plain loop)" ./parallel loop

$CXX -w "$@" work.cc caught.cc library.o -o plain
$CXX -fplugin=spar.so -fspar-backend=mpi "$@" work.cc caught.cc library.o -o ranks
expect_output "$(./plain)" on_ranks 3 ./ranks
$CXX -fplugin=spar.so -fspar-backend=mpi "$@" whole.cc library.o -o ranks
expect_failure "instance of 'library::failure'" on_ranks 3 ./ranks
grep -q 'out of tune' .failure || fail "the exception has lost its text"
