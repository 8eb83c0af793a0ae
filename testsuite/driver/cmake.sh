#!/bin/sh
# The CMake project in docs/building.md works with either kind of library, and after it is installed.
# requires: cmake make
. "$SRCDIR/testsuite/driver/parts/project.sh"

code_block docs/building.md '# CMakeLists.txt' >CMakeLists.txt
cmake -B static -DCMAKE_BUILD_TYPE=Release -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON
cmake --build static
check_program static/app
check_parallel static/app
check_kernel static/app

forget_environment
cmake -B shared -DCMAKE_PREFIX_PATH="$SPAR_PREFIX" -DBUILD_SHARED_LIBS=ON -DCMAKE_INSTALL_PREFIX="$PWD/installed" \
    -DCMAKE_INSTALL_RPATH="$PWD/installed/lib" -DCMAKE_INSTALL_LIBDIR=lib
cmake --build shared --target install
check_program shared/app
check_program installed/bin/app
check_parallel installed/lib/libtally.so

# finds LINES: configures a project of these lines.
finds() {
    rm -rf probe && mkdir probe
    printf '%s\n' 'cmake_minimum_required(VERSION 3.13)' 'project(probe C)' "$@" >probe/CMakeLists.txt
    cmake -S probe -B probe/build -DCMAKE_PREFIX_PATH="$SPAR_PREFIX"
}
finds 'find_package(SPar 0.1 REQUIRED)' 'find_package(SPar REQUIRED)'
expect_failure 'version "99"' finds 'find_package(SPar 99 REQUIRED)'
expect_failure 'SPar was built for GCC' finds 'set(CMAKE_C_COMPILER_ID Clang)' 'find_package(SPar REQUIRED)'
