#!/bin/sh
# An object or a program from another release of SPar gets one line that says to rebuild it.
. "$SRCDIR/testsuite/lib/script.sh"

says_to_rebuild() {
    expect_failure "$1.*rebuild" "./$1"
    [ "$(wc -l <.failure)" = 1 ] || fail "$1 printed more than one line"
}

# Only the version is in the descriptor, where each release has had it.
cat >old.c <<'END'
#include <spar.h>
void entry(const void *descriptor, void *context) __asm__(ENTRY);
void add_node(struct spar_graph *graph, const char *name, const void *node) __asm__("spar_graph_add");
static const long descriptor = 1;
static const void *const loops[] = {&descriptor}, *const fusion = loops;
int main(void) { CALL; }
END
stale() {
    $CC -fplugin=spar.so -DENTRY="\"$1\"" -DCALL="${2:-entry(&descriptor, 0)}" old.c -o "$1"
    says_to_rebuild "$1"
}
for entry in stream_run stream_travel loop_run loop_start file_add variant_choose; do stale spar_$entry; done
stale spar_fusion_start 'entry(&fusion, 0)'
stale graph 'add_node(spar_graph_new("old"), "node", &descriptor)'

# As SPar 0.1 linked a program.
echo 'void spar_stream_run(void) {}' >libspar.c
echo 'SPAR_ABI_1 { spar_stream_run; };' >libspar.map
$CC -shared -fPIC libspar.c -Wl,-soname,libspar.so.1,--version-script=libspar.map -o libold.so
echo 'void spar_stream_run(void); int main(void) { spar_stream_run(); }' >program.c
$CC program.c libold.so -Wl,-z,now,-rpath,"$SPAR_PREFIX/lib" -o program
says_to_rebuild program
