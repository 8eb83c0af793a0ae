#!/bin/sh
# pkg-config's flags work alone, twice over, and together with env.sh.
# requires: pkg-config
. "$SRCDIR/testsuite/driver/parts/common.sh"

pkg_config_build "$SPAR_PREFIX" -O2 -fspar-backend=gpu
check_program ./app

pkg_config_build "$SPAR_PREFIX" "$(pkg-config --cflags spar)" -fspar-backend=threads -flto
check_program ./app

eval "$CC $(pkg-config --cflags spar) -fplugin=spar.so -fspar-backend=threads -c main.c squares.c"
eval "$CC main.o squares.o $(pkg-config --libs spar) -o with-env"
check_program ./with-env
