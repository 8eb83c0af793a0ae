# Run in an output folder: make -f SRCDIR/bench/Makefile SRCDIR=... SPAR_PREFIX=... [TARGET]
#   all      build and run; BENCH='items --runs 9' passes arguments to the driver
#   build    build only
#   pack     write a folder, PACK, that runs on another machine
#   compile  measure compile time; BENCH passes arguments here too
include $(SRCDIR)/examples/programs.mk

PACK ?= pack
here := $(SRCDIR)/bench
driver := python3 -B $(here)/driver

# A peer whose library is missing is not built, and the driver says so.
HAVE_TBB := $(call has_header,oneapi/tbb/version.h)
HAVE_OPENCL := $(call has_header,CL/cl.h)
MPICC ?= mpicc
HAVE_MPICC := $(shell command -v $(MPICC))

# $(call tbb_peer,NAME,SOURCES AND HEADERS,LIBRARIES) builds bin/NAME-tbb.
tbb_peer = $(if $(HAVE_TBB),$(eval $(tbb_rules)))
define tbb_rules
PROGRAMS += bin/$1-tbb
bin/$1-tbb: $2 | bin
	$$(CXX) $$(IGNORE_ANNOTATIONS) $$(WARNINGS) -I$(SRCDIR)/examples $$(CPPFLAGS) $$(CXXFLAGS) $$(LDFLAGS) \
	    $$(filter-out %.h,$$^) -o $$@ $3 -ltbb
endef

# $(call opencl_peer,NAME,SOURCES AND HEADERS,LIBRARIES) builds bin/NAME-opencl.
opencl_peer = $(if $(HAVE_OPENCL),$(eval $(opencl_rules)))
define opencl_rules
PROGRAMS += bin/$1-opencl
bin/$1-opencl: $2 $(here)/opencl/twin.c $(here)/opencl/twin.h | bin
	$$(PLAIN_CC) $$(filter-out %.h,$$^) -o $$@ $3 -lOpenCL
endef

# $(call openmp_peer,NAME,SUFFIX,SOURCES AND HEADERS,FLAGS) builds bin/NAME-SUFFIX.
openmp_peer = $(eval $(openmp_rules))
define openmp_rules
PROGRAMS += bin/$1-$2
bin/$1-$2: $3 $(here)/openmp.h | bin
	$$(PLAIN_CC) -fopenmp $4 $$(filter-out %.h,$$^) -o $$@
endef

# $(call mpi_peer,NAME,SOURCES AND HEADERS,LIBRARIES) builds bin/NAME.
mpi_peer = $(if $(HAVE_MPICC),$(eval $(mpi_rules)))
define mpi_rules
PROGRAMS += bin/$1
bin/$1: $2 | bin
	OMPI_CC='$$(CC)' $$(MPICC) $$(IGNORE_ANNOTATIONS) $$(C_OPTIONS) $$(filter %.c,$$^) -o $$@ $3
endef

# GCC's default instruction set is older than current drivers take.
OFFLOAD := -DOFFLOAD -foffload=nvptx-none -foffload-options=-misa=sm_80 -fno-stack-protector -fcf-protection=none -no-pie
HAVE_OFFLOAD := $(wildcard $(shell $(CC) -print-file-name=accel/nvptx-none/mkoffload))

# A twin takes the place of the example's file that has the marked loops.
around = $(wildcard $(addprefix $(SRCDIR)/examples/,$1/main.c $1/picture.c $1/*.h *.h))
$(foreach name,$(NUMERIC) lattice-boltzmann,$(call opencl_peer,$(name),$(call around,$(name)) $(here)/$(name)/opencl.c,-lm))
$(foreach name,vector-add matrix-product jacobi dot-product sparse, \
    $(call openmp_peer,$(name),openmp,$(call around,$(name)) $(here)/$(name)/openmp.c,-foffload=disable))
$(foreach name,$(if $(HAVE_OFFLOAD),vector-add matrix-product jacobi), \
    $(call openmp_peer,$(name),offload,$(call around,$(name)) $(here)/$(name)/openmp.c,$(OFFLOAD)))

nests := $(here)/nests/main.c $(here)/nests/nests.h $(SRCDIR)/examples/count.h
$(call program,nests,threads gpu,$(nests) $(here)/nests/nests.c)
$(call opencl_peer,nests,$(nests) $(here)/nests/opencl.c)

launch := $(here)/launch/main.c $(here)/launch/launch.h $(SRCDIR)/examples/count.h
$(call program,launch,gpu,$(launch) $(here)/launch/launch.c)
$(call opencl_peer,launch,$(launch) $(here)/launch/opencl.c)

histogram := $(here)/histogram/main.c $(here)/histogram/histogram.h $(SRCDIR)/examples/count.h
$(call program,histogram,threads,$(histogram) $(here)/histogram/histogram.c)
$(call openmp_peer,histogram,openmp,$(histogram) $(here)/histogram/openmp.c,-foffload=disable)

items := $(here)/items/items.h $(SRCDIR)/examples/count.h
$(call program,items,threads,$(items) $(here)/items/main.c)
$(call tbb_peer,items,$(items) $(here)/items/tbb.cc)

sobel_kernel := $(here)/sobel/main.c $(SRCDIR)/examples/count.h $(addprefix $(SRCDIR)/examples/,photos/load.c photos/photo.h sobel/sobel.h)
$(call program,sobel-kernel,gpu,$(sobel_kernel) $(SRCDIR)/examples/sobel/sobel.c,$(call libraries_of,sobel))
$(call opencl_peer,sobel-kernel,$(sobel_kernel) $(here)/sobel/opencl.c,$(call libraries_of,sobel))

include $(here)/applications.mk

# The peers of the lanes get all that does not change a result.  NATIVE names the processor that is to run them.
NATIVE ?= native
ISPC ?= $(shell command -v ispc)
ISPC_TARGETS ?= $(if $(shell grep -lw avx512dq /proc/cpuinfo),avx512skx-i32x16 avx512skx-i16x32,avx2-i32x8 avx2-i32x16)
CLANG ?= $(shell command -v clang)
expert := -O3 -march=$(NATIVE) -ffp-contract=off -fno-math-errno -fno-trapping-math -lm
lanes := $(here)/timer.h $(addprefix $(here)/lanes/,lanes.h main.c matrices.c numbers.c pictures.c)
$(call program,lanes,threads,$(lanes) $(here)/lanes/classics.c,-lm)
$(call peer,lanes-openmp,$(lanes) $(here)/lanes/classics.c,$(OPENMP) $(expert))
$(if $(CLANG),$(call peer,lanes-polly,$(lanes) $(here)/lanes/classics.c, \
    $(expert) -mllvm -polly -mllvm -polly-parallel -lgomp,$(CLANG)))
$(if $(ISPC),$(call peer,lanes-ispc,$(lanes) $(here)/lanes/ispc.c bin/ispc-$(word 1,$(ISPC_TARGETS)).o,$(OPENMP) $(expert)))
$(if $(ISPC),$(call peer,lanes-ispc-wide,$(lanes) $(here)/lanes/ispc.c bin/ispc-$(word 2,$(ISPC_TARGETS)).o,$(OPENMP) $(expert)))
bin/ispc-%.o: $(here)/lanes/classics.ispc | bin
	$(ISPC) -O3 --pic --woff --opt=disable-fma --target=$* $< -o $@

self_timed := $(here)/timer.h $(SRCDIR)/examples/count.h
uneven := $(self_timed) $(addprefix $(here)/uneven/,main.c uneven.h)
$(call program,uneven,threads,$(uneven) $(here)/uneven/stream.c)
$(call peer,uneven-openmp,$(uneven) $(here)/uneven/openmp.c,$(OPENMP))
$(if $(HAVE_TBB),$(call peer,uneven-tbb,$(uneven) $(here)/uneven/tbb.cc,$(TBB)))
$(call program,accounts,threads,$(self_timed) $(here)/accounts/main.c)$(call program,lines,threads,$(self_timed) $(here)/lines/main.c)

$(call program,sleep,threads $(if $(HAVE_MPI_BACKEND),mpi),$(self_timed) $(here)/sleep/main.c)
dispatch := $(self_timed) $(addprefix $(here)/dispatch/,main.c step.c step.h)
# Where a loop this short lies in its cache line would matter more than how it calls.
$(call program,dispatch,threads,$(dispatch),-falign-loops=64 -falign-functions=64)
$(call mpi_peer,restart-collectives,$(self_timed) $(addprefix $(here)/restart/,restart.h collectives.c))
ifneq ($(HAVE_MPI_BACKEND),)
$(call program,restart,mpi,$(self_timed) $(addprefix $(here)/restart/,restart.h main.c))
$(call program,small-items,mpi,$(self_timed) $(here)/limits/small-items.c)
$(call program,large-items,mpi,$(self_timed) $(here)/limits/large-items.c)
endif

$(call opencl_peer,device-name,$(here)/opencl/device-name.c)
PROGRAMS += $(if $(HAVE_OPENCL),bin/kernel-timer.so)
bin/kernel-timer.so: $(here)/opencl/kernel-timer.c | bin
	$(PLAIN_CC) -shared -fPIC -pthread $< -o $@ -ldl

.PHONY: all build pack compile
all: build
	$(driver) --folder . $(BENCH)

build: $(PROGRAMS) $(LINE_COUNTS)
	$(SRCDIR)/examples/link-samples data
	if [ -e data/video.avi ] && [ ! -e data/video.y4m.gz ] && command -v ffmpeg >/dev/null; then \
	    ffmpeg -nostdin -v error -y -i data/video.avi -an -frames:v 96 -pix_fmt gray data/video.y4m && gzip data/video.y4m; \
	fi

pack: build
	$(driver)/pack.py . '$(PACK)'

compile:
	. '$(SPAR_PREFIX)/share/spar/env.sh' && CC='$(CC)' python3 -B $(here)/compile-time.py $(BENCH)
