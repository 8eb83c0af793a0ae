# shellcheck shell=sh
# Helpers for script tests, which start with: . "$SRCDIR/testsuite/lib/script.sh"
set -eu

fail() {
    echo "$*" >&2
    exit 1
}

# same_but_summaries PLAIN.o OTHER.o: whether the plugin has changed nothing in the object, beyond adding its note.
same_but_summaries() {
    objcopy "$1" plain-copy.o
    objcopy --remove-section .note.spar "$2" other-copy.o
    cmp plain-copy.o other-copy.o
}

unsupported() {
    echo "$*" >&2
    exit 77
}

# expect_output TEXT COMMAND...: the command succeeds and prints exactly TEXT.
expect_output() {
    expected=$1
    shift
    actual=$("$@") || fail "$* failed with status $?"
    [ "$actual" = "$expected" ] || fail "$* printed '$actual', not '$expected'"
}

# expect_failure PATTERN COMMAND...: the command fails, and its stderr matches the extended regular expression.
expect_failure() {
    pattern=$1
    shift
    if "$@" 2>.failure; then fail "$* succeeded"; fi
    cat .failure >&2
    grep -Eq -e "$pattern" .failure || fail "$* did not say: $pattern"
}

# on_ranks RANKS COMMAND...: runs the command under mpirun, for at most a minute.  lib/mpirun.sh has the settings.
on_ranks() {
    timeout -k 5 $((60 * ${TIMEOUT_FACTOR:-1})) sh "$SRCDIR/testsuite/lib/mpirun.sh" "$@"
}

# code_block PAGE LINE: prints the code block of a Markdown page that starts with LINE.
code_block() {
    awk -v first="$2" '
        /^```/ { if (found) exit; opened = !inside; inside = !inside; next }
        opened && $0 == first { found = 1 }
        { opened = 0 }
        found { print }
        END { exit !found }' "$SRCDIR/$1" || fail "$1 has no block that starts with $2"
}
