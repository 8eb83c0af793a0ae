#!/bin/sh
# configure names the cause and the fix when something is missing.
. "$SRCDIR/testsuite/lib/script.sh"

# An in-tree build's source folder cannot be configured from elsewhere, so this works on a copy.
mkdir source
for part in configure Makefile.in include plugin; do cp -R "$SRCDIR/$part" source; done
configure() { source/configure CC="$CC" CXX="$CXX" "$@" >log; }

# hide FOLDER HEADER: makes a folder, for -I, in which the header is unusable.
hide() {
    mkdir -p "$(dirname "$1/$2")"
    echo '#error hidden' >"$1/$2"
}

cat >headerless-gcc <<END
#!/bin/sh
if [ "\$1" = -print-file-name=plugin ]; then echo plugin; else exec $CC "\$@"; fi
END
chmod +x headerless-gcc
expect_failure "install gcc-$($CC -dumpversion | cut -d. -f1)-plugin-dev" configure CC=./headerless-gcc

expect_failure 'is not GCC 11 to 16' configure CPPFLAGS='-U__GNUC__ -D__GNUC__=10'
expect_failure 'install g\+\+-' configure CXX=./absent-g++
expect_failure "cannot name the folder '/opt/a:b'" configure --prefix=/opt/a:b

hide no-gmp gmp.h
expect_failure 'install libgmp-dev' configure CPPFLAGS=-Ino-gmp

hide no-opencl CL/cl.h
expect_failure 'install ocl-icd-opencl-dev' configure CPPFLAGS=-Ino-opencl --with-opencl
configure CPPFLAGS=-Ino-opencl MPICC=false
grep -q 'OpenCL: *no.*ocl-icd-opencl-dev' log || fail "configure did not say that OpenCL is missing"
grep -q 'OpenMPI: *no' log || fail "configure did not say that OpenMPI is missing"
grep -qx 'HAVE_OPENCL = 0' Makefile || fail "the OpenCL module would be built"
