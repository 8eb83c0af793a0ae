dnl After a change here, run autoconf and commit configure too.
AC_PREREQ([2.69])
AC_INIT([SPar for GCC], [0.2.0], [], [spar])
AC_CONFIG_SRCDIR([plugin/driver/spar.specs.in])

dnl The driver files hold these folders' names: refuse now what they cannot spell.
for spar_folder in "$ac_pwd" "$prefix"; do
  spar_problem=`$SHELL "$srcdir/plugin/driver/generate" --check "$spar_folder" 2>&1` || AC_MSG_ERROR([$spar_problem])
done
AS_CASE([$srcdir], [*" "*],
  [AC_MSG_ERROR([make cannot read sources from '$srcdir', whose name has a space; build in the source tree, or move it])])

AC_PROG_CC([gcc])

AC_MSG_CHECKING([the version of GCC])
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[
#if defined __clang__ || !defined __GNUC__ || __GNUC__ < 11 || __GNUC__ > 16
#error unsupported
#endif
int supported;]])], [],
  [AC_MSG_RESULT([unsupported])
   AC_MSG_ERROR([$CC is not GCC 11 to 16; name one that is, as in CC=gcc-12])])
spar_gcc_version=`$CC -dumpfullversion`
spar_gcc_major=${spar_gcc_version%%.*}
AC_MSG_RESULT([$spar_gcc_version])

AC_MSG_CHECKING([for GCC's plugin headers])
GCC_PLUGIN_INCLUDE=`$CC -print-file-name=plugin`/include
AS_IF([test ! -f "$GCC_PLUGIN_INCLUDE/gcc-plugin.h"],
  [AC_MSG_RESULT([no])
   AC_MSG_ERROR([$CC has no plugin headers; install gcc-$spar_gcc_major-plugin-dev (Debian, Ubuntu) or gcc-plugin-devel (Fedora)])])
AC_MSG_RESULT([$GCC_PLUGIN_INCLUDE])
AC_SUBST([GCC_PLUGIN_INCLUDE])

dnl A plugin is built by the C++ compiler of the GCC that loads it; that of a cross compiler, by this machine's own.
AC_ARG_VAR([CC_FOR_BUILD], [with --host, the C compiler for the plugin and spar-settle (default: gcc)])
AS_IF([test "$cross_compiling" = yes], [: ${CXX=g++} ${CC_FOR_BUILD=gcc}], [CC_FOR_BUILD=$CC])
AS_IF([test -z "$CXX"],
  [CXX=`echo "$CC" | sed -e 's,gcc\([[^/]]*\)$,g++\1,;t' -e 's,cc\([[^/]]*\)$,c++\1,'`])
AS_IF([$CXX --version >/dev/null 2>&1], [],
  [AC_MSG_ERROR([cannot run $CXX, which builds the plugin; install g++-$spar_gcc_major, or set CXX])])
dnl The plugin's own speed hardly matters, and -g -O2 is slow to build.
: ${CXXFLAGS=-O1}
dnl Autoconf takes GCC 16's default dialect for no C++11 at all, and would add -std=gnu++11 to CXX.
spar_cxx=$CXX
AC_PROG_CXX
CXX=$spar_cxx

AC_LANG_PUSH([C++])
AC_PROG_CXXCPP
spar_user_cppflags=$CPPFLAGS
CPPFLAGS="-isystem $GCC_PLUGIN_INCLUDE -I$srcdir/plugin -I$srcdir/include $CPPFLAGS"
dnl conda installs GMP, MPC and isl beside a GCC that does not look there.
spar_beside_gcc=${GCC_PLUGIN_INCLUDE%/lib/gcc/*}/include
AC_PREPROC_IFELSE([AC_LANG_SOURCE([[#include <gmp.h>]])], [],
  [AS_IF([test -f "$spar_beside_gcc/gmp.h"], [GMP_CPPFLAGS="-idirafter $spar_beside_gcc"])])
AC_SUBST([GMP_CPPFLAGS])
CPPFLAGS="$CPPFLAGS $GMP_CPPFLAGS"
AC_CHECK_TOOL([READELF], [readelf], [false])
AC_MSG_CHECKING([for isl])
ISL_LIBS=-lisl
AS_IF([test -n "$GMP_CPPFLAGS"], [ISL_LIBS="-L${spar_beside_gcc%/*}/lib -Wl,-rpath,${spar_beside_gcc%/*}/lib -lisl"])
spar_user_libs=$LIBS
LIBS="$ISL_LIBS $LIBS"
AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <isl/set.h>]], [[return !isl_set_is_empty(0);]])],
  [ISL_SONAME=`$READELF -d conftest$EXEEXT | grep -o 'libisl\.so[[.0-9]]*'`
   AC_MSG_RESULT([${ISL_SONAME:-yes}])],
  [AC_MSG_RESULT([no])
   AC_MSG_ERROR([isl is missing, which the dependence test of marked loops needs; install libisl-dev (Debian, Ubuntu) or isl-devel (Fedora)])])
AC_SUBST([ISL_LIBS])
AC_SUBST([ISL_SONAME])
LIBS=$spar_user_libs
AC_MSG_CHECKING([for the headers that GCC's own include])
AC_PREPROC_IFELSE([AC_LANG_SOURCE([[#include "gcc-compat.h"]])], [AC_MSG_RESULT([yes])],
  [AC_MSG_RESULT([no])
   sed -n '/error/{p;q;}' conftest.err >&2
   AC_MSG_ERROR([GCC's plugin headers need those of GMP and MPC; install libgmp-dev and libmpc-dev])])
CPPFLAGS=$spar_user_cppflags
AC_LANG_POP([C++])

dnl SPar stands in front of some of libc's functions, and must give them the symbol versions that they have there.
AC_CHECK_TOOL([AR], [ar], [false])
AC_MSG_CHECKING([for the C library])
LIBC=`$CC -print-file-name=libc.so.6`
AC_MSG_RESULT([$LIBC])
AS_IF([$READELF -W --dyn-syms "$LIBC" 2>/dev/null | grep ' exit@@' >/dev/null], [],
  [AC_MSG_ERROR([cannot read the symbol versions of libc.so.6; SPar needs glibc, dynamic linking and readelf (binutils)])])
AC_SUBST([LIBC])

AC_ARG_WITH([opencl],
  [AS_HELP_STRING([--without-opencl], [do not build the OpenCL module (default: build it if OpenCL is found)])],
  [], [with_opencl=check])
HAVE_OPENCL=0
AS_IF([test "$with_opencl" != no],
  [AC_CHECK_HEADER([CL/cl.h], [AC_CHECK_LIB([OpenCL], [clGetPlatformIDs], [HAVE_OPENCL=1])], [],
     [#define CL_TARGET_OPENCL_VERSION 120])])
AS_CASE([$HAVE_OPENCL,$with_opencl],
  [1,*], [spar_opencl=yes],
  [0,no], [spar_opencl="no (--without-opencl): marked loops run on threads"],
  [0,yes], [AC_MSG_ERROR([--with-opencl was given, but OpenCL is missing; install ocl-icd-opencl-dev])],
  [spar_opencl="no: marked loops run on threads; to use devices, install ocl-icd-opencl-dev"])
AC_SUBST([HAVE_OPENCL])

AC_ARG_VAR([MPICC], [OpenMPI's compiler wrapper (default: mpicc)])
AC_ARG_WITH([mpi],
  [AS_HELP_STRING([--without-mpi], [do not build the MPI module (default: build it if OpenMPI is found)])],
  [], [with_mpi=check])
HAVE_MPI=0
AC_MSG_CHECKING([for OpenMPI])
AS_IF([test "$with_mpi" != no && ${MPICC:-mpicc} --showme:version >/dev/null 2>&1],
  [for spar_folder in `${MPICC:-mpicc} --showme:incdirs`; do MPI_CPPFLAGS="$MPI_CPPFLAGS -isystem $spar_folder"; done
   MPI_LIBS=`${MPICC:-mpicc} --showme:link`
   spar_user_libs=$LIBS
   CPPFLAGS="$CPPFLAGS $MPI_CPPFLAGS" LIBS="$MPI_LIBS $LIBS"
   AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <mpi.h>]], [[return MPI_Finalize();]])], [HAVE_MPI=1])
   CPPFLAGS=$spar_user_cppflags LIBS=$spar_user_libs])
AS_CASE([$HAVE_MPI,$with_mpi],
  [1,*], [spar_mpi=yes],
  [0,no], [spar_mpi="no (--without-mpi): streams run on threads"],
  [0,yes], [AC_MSG_ERROR([--with-mpi was given, but OpenMPI is missing; install libopenmpi-dev, or set MPICC])],
  [spar_mpi="no: streams run on threads; to use ranks, install libopenmpi-dev"])
AC_MSG_RESULT([${spar_mpi%%[[ :]]*}])
AC_SUBST([HAVE_MPI])
AC_SUBST([MPI_CPPFLAGS])
AC_SUBST([MPI_LIBS])

dnl CXX is the compiler that is sure to be for this machine, where spar-settle runs.
AC_LANG_PUSH([C++])
AC_CHECK_HEADER([gelf.h], [AC_CHECK_LIB([elf], [elf_begin], [spar_libelf=yes])])
AC_LANG_POP([C++])
AS_IF([test "$spar_libelf" != yes],
  [AC_MSG_ERROR([libelf is missing, which the check of a linked program needs; install libelf-dev])])

AC_ARG_WITH([hwloc],
  [AS_HELP_STRING([--without-hwloc], [do not build the module that detects the platform (default: build it if hwloc is found)])],
  [], [with_hwloc=check])
HAVE_HWLOC=0
AS_IF([test "$with_hwloc" != no],
  [AC_CHECK_HEADER([hwloc.h], [AC_CHECK_LIB([hwloc], [hwloc_topology_set_components], [HAVE_HWLOC=1])])])
AS_CASE([$HAVE_HWLOC,$with_hwloc],
  [1,*], [spar_hwloc=yes],
  [0,no], [spar_hwloc="no (--without-hwloc): variants cannot ask about processors or memory"],
  [0,yes], [AC_MSG_ERROR([--with-hwloc was given, but hwloc 2.1 or later is missing; install libhwloc-dev])],
  [spar_hwloc="no: for variants that ask about processors or memory, install libhwloc-dev"])
AC_SUBST([HAVE_HWLOC])

AC_ARG_WITH([toml],
  [AS_HELP_STRING([--without-toml], [do not build the module that reads Platform.toml (default: build it if toml++ is found)])],
  [], [with_toml=check])
HAVE_TOML=0
AS_IF([test "$with_toml" != no],
  [AC_LANG_PUSH([C++])
   AC_MSG_CHECKING([for toml++])
   spar_user_cppflags=$CPPFLAGS
   CPPFLAGS="-std=gnu++17 $CPPFLAGS"
   AC_PREPROC_IFELSE([AC_LANG_SOURCE([[#include <toml++/toml.h>
#if TOML_LIB_MAJOR < 3
#error too old
#endif]])], [HAVE_TOML=1; AC_MSG_RESULT([yes])], [AC_MSG_RESULT([no])])
   CPPFLAGS=$spar_user_cppflags
   AC_LANG_POP([C++])])
AS_CASE([$HAVE_TOML,$with_toml],
  [1,*], [spar_toml=yes],
  [0,no], [spar_toml="no (--without-toml): variants cannot use a platform file"],
  [0,yes], [AC_MSG_ERROR([--with-toml was given, but toml++ 3 is missing; install libtomlplusplus-dev])],
  [spar_toml="no: to use a platform file, install libtomlplusplus-dev"])
AC_SUBST([HAVE_TOML])

AC_ARG_VAR([WERROR], [set to -Werror to make warnings in SPar's own code fatal])
AC_ARG_VAR([RUNTIME_CFLAGS], [more flags to compile and link the runtime with, such as -fsanitize=thread])
AC_ARG_VAR([PLUGIN_CXXFLAGS], [more flags to compile and link the plugin with])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT

AC_MSG_NOTICE([$PACKAGE_STRING
  compiler: $CC ($spar_gcc_version)
  prefix:   $prefix
  OpenCL:   $spar_opencl
  OpenMPI:  $spar_mpi
  hwloc:    $spar_hwloc
  toml++:   $spar_toml])
