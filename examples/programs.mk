# Rules for the examples, shared with the benchmarks.  Programs are built in bin/ under the working folder, as
# NAME-plain without the plugin and as NAME-BACKEND with it.

ifeq ($(and $(SRCDIR),$(SPAR_PREFIX)),)
$(error set SRCDIR and SPAR_PREFIX, or use the top Makefile's examples and bench targets)
endif

CFLAGS ?= -O2 -g
CXXFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Werror
IGNORE_ANNOTATIONS := -Wno-attributes -Wno-unknown-pragmas
PLUGIN := $(shell find -L '$(SPAR_PREFIX)/lib' -name spar.so 2>/dev/null)
HAVE_MPI_BACKEND := $(shell test -e '$(SPAR_PREFIX)/lib/libspar-mpi.so' && echo yes)

LANGUAGE := -std=c11
C_OPTIONS = $(LANGUAGE) $(WARNINGS) -I$(SRCDIR)/examples $(CPPFLAGS) $(CFLAGS) $(LDFLAGS)
PLAIN_CC = $(CC) $(IGNORE_ANNOTATIONS) -I$(SRCDIR)/include $(C_OPTIONS)
SPAR_CC = . '$(SPAR_PREFIX)/share/spar/env.sh' && $(CC) -fplugin=spar.so $(C_OPTIONS)

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:

# $(call program,NAME,BACK ENDS,SOURCES AND HEADERS,LIBRARIES), where mpi-gpu stands for mpi,gpu.
comma := ,
program = $(eval $(plain_rules))$(spar_program)
spar_program = $(eval $(spar_rules))
define plain_rules
PROGRAMS += bin/$1-plain
bin/$1-plain: $3 | bin
	$$(PLAIN_CC) $$(filter %.c %.cc %.o,$$^) -o $$@ $4
endef
define spar_rules
PROGRAMS += $(addprefix bin/$1-,$2)
$(addprefix bin/$1-,$2): bin/$1-%: $3 $(PLUGIN) | bin
	$$(SPAR_CC) -fspar-backend=$$(subst -,$$(comma),$$*) $$(filter %.c %.cc %.o,$$^) -o $$@ $4
endef

has_header = $(shell $(CXX) $(CPPFLAGS) $2 -E -x c++ -include $1 /dev/null >/dev/null 2>&1 && echo yes)
OPENCV_CPPFLAGS ?= -isystem /usr/include/opencv4
HAVE_OPENCV := $(call has_header,opencv2/objdetect.hpp,$(OPENCV_CPPFLAGS))

# What an example has beside its own folder, and the libraries that it needs beside libm.
photos := $(wildcard $(SRCDIR)/examples/photos/*.[ch])
sobel_extras := $(photos)
filters_extras := $(photos)
kmeans_extras := $(SRCDIR)/examples/text.c
cg_extras := $(SRCDIR)/examples/text.c
words_extras := $(SRCDIR)/examples/text.c
faces_extras := $(wildcard $(SRCDIR)/examples/faces/*.cc)
bzip2_libraries := -lbz2
kmeans_libraries := -lcsv
sobel_libraries := -ljpeg -lpng
filters_libraries := -ljpeg -lpng
faces_libraries := -lopencv_objdetect -lopencv_core -lstdc++

sources_of = $(wildcard $(SRCDIR)/examples/$1/*.[ch] $(SRCDIR)/examples/*.h) $($1_extras)
libraries_of = $($1_libraries) -lm

# $(call example,FOLDER,BACK ENDS)
example = $(call program,$1,$2,$(call sources_of,$1),$(call libraries_of,$1))

FACES := $(if $(HAVE_OPENCV),faces)
NUMERIC := vector-add matrix-product cholesky jacobi dot-product sparse
$(foreach name,bzip2 $(FACES) kmeans words,$(call example,$(name),threads $(if $(HAVE_MPI_BACKEND),mpi)))
$(foreach name,sobel filters lattice-boltzmann power-method,$(call example,$(name),threads gpu $(if $(HAVE_MPI_BACKEND),mpi mpi-gpu)))
$(foreach name,$(NUMERIC) cg,$(call example,$(name),threads gpu))

# A graph needs the plugin, so its sequential build is the serial back end's.
$(foreach name,wavelet fibonacci, \
    $(call spar_program,$(name),serial threads $(if $(HAVE_MPI_BACKEND),mpi),$(call sources_of,$(name)),-lm))

bin/faces-%: LANGUAGE := -std=c++17 $(OPENCV_CPPFLAGS)

bin:
	mkdir -p $@
	$(if $(HAVE_OPENCV),,@echo 'The faces example is skipped: install the packages in examples/opencv-packages.txt')
