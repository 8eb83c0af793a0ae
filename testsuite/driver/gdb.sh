#!/bin/sh
# gdb shows the user's lines and variables in a stage, in each part of a stream's body, and in a marked loop.
# requires: gdb unsanitized
. "$SRCDIR/testsuite/lib/script.sh"
cp "$SRCDIR/testsuite/driver/parts/debugged.c" .

line_of() { grep -n "/\* $1 \*/" debugged.c | cut -d: -f1; }

# stop_at COMMENT CONDITION COMMAND...: stops at the line with that comment, runs the commands and checks the line.
stop_at() {
    comment=$1
    printf '%s\n' "tbreak debugged.c:$(line_of "$1") if $2" run >commands
    shift 2
    printf '%s\n' "$@" >>commands
    DEBUGINFOD_URLS='' gdb -q -nx -batch -x commands ./app >session 2>&1 || fail "gdb failed: $(cat session)"
    shows "/* $comment */"
}

shows() {
    for text; do
        grep -qF -e "$text" session || fail "$flags: gdb did not show '$text', but: $(cat session)"
    done
}

# shellcheck disable=SC2086 # lists of flags
for flags in '-O0 -g' '-O0 -g -flto'; do
    $CC -fplugin=spar.so $flags debugged.c -o app
    stop_at 'in the source' 'i == 5' 'info locals'
    shows 'pair = {low = 5, high = 15}' 'scale = 7' 'count = 10'
    stop_at 'in the stage' 'width == 10' 'print *pair' up 'info locals'
    shows '= {low = 5, high = 15}' '/* at the call */' 'pair = {low = 5, high = 15}' 'scale = 7'
    stop_at 'in the sink' 'i == 5' 'info locals' 'printf "digit %d\n", digits[1]' next 'print total'
    shows 'weight = 70' 'total = 195' 'digit 12' '/* at the end */' '= 282'
    stop_at 'in the marked loop' 'i == 5' 'info locals'
    shows 'square = 25' 'scale = 7'
done

flags='-O2 -g'
$CC -fplugin=spar.so -O2 -g debugged.c -o app
stop_at 'in the stage' 1 backtrace
shows 'weigh (' "at debugged.c:$(line_of 'at the call')"
stop_at 'in the sink' 'i == 5' 'info locals'
shows 'pair = {low = 5, high = 15}' 'total = 195'
