# A thin front for CMake. Each target first installs what it needs (scripts/set-up).
#
#   make          builds build/refscope
#   make test     builds and runs the tests, or those that match TESTS, such as unit/diff,
#                 cases/goto-labels or e2e/search:test_regex
#   make fuzz     runs each fuzz target briefly, or for FUZZ_SECONDS; FUZZ_TARGETS chooses some
#   make demo     indexes refscope's own source, and serves it
#   make install  installs under PREFIX (/usr/local), staged in DESTDIR if that is set
#   make deb      builds the Debian package; deb-reader builds one that needs no libclang
#   make lint     checks the format, and runs the linters
#   make format   formats the C and the Python
#   make bench    measures speed against clangd; bench/README.md has the other bench- targets
#   make clean

BUILD ?= build
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
PREFIX ?= /usr/local
LISTEN ?= 127.0.0.1:8080
TESTS ?= .
# For example -DREFSCOPE_WERROR=ON or -DREFSCOPE_SANITIZE=address,undefined
CMAKE_FLAGS ?=

export CMAKE_GENERATOR ?= Ninja
CONFIGURE = cmake -S . -B $(BUILD) --log-level=NOTICE \
            $(if $(LIBCLANG_ROOT),-DLIBCLANG_ROOT=$(LIBCLANG_ROOT)) $(CMAKE_FLAGS)

.PHONY: all test fuzz demo install deb deb-reader lint format bench bench-quick bench-accuracy \
        bench-marks bench-everywhere clean
.NOTPARALLEL:

all:
	@scripts/set-up build
	@$(CONFIGURE) -DBUILD_TESTING=OFF
	@cmake --build $(BUILD) -j $(JOBS)

test:
	@scripts/set-up build test
	@$(CONFIGURE) -DBUILD_TESTING=ON
	@cmake --build $(BUILD) -j $(JOBS)
	TEST_CASE='$(word 2,$(subst :, ,$(TESTS)))' ctest --test-dir $(BUILD) -j $(JOBS) \
	    --output-on-failure --no-tests=error -R '$(word 1,$(subst :, ,$(TESTS)))'

fuzz: override BUILD := $(BUILD)/fuzz
fuzz:
	@scripts/set-up build fuzz
	@$(CONFIGURE) -DCMAKE_C_COMPILER=clang-19 -DREFSCOPE_FUZZ=ON
	@cmake --build $(BUILD) -j $(JOBS) --target fuzzers
	scripts/fuzz $(BUILD) $(or $(FUZZ_SECONDS),0) $(FUZZ_TARGETS)

demo: all
	$(BUILD)/refscope index $(BUILD)/compile_commands.json --root .
	$(BUILD)/refscope serve --listen $(LISTEN)

install: all
	DESTDIR="$(DESTDIR)" cmake --install $(BUILD) --prefix "$(PREFIX)"

deb deb-reader: all
	@scripts/set-up deb
	cpack --config $(BUILD)/CPackConfig.cmake $(if $(filter deb-reader,$@),-D READER=ON)

# The build writes sources that clang-tidy needs.
lint:
	@scripts/set-up build test lint
	@$(CONFIGURE) -DBUILD_TESTING=ON
	@cmake --build $(BUILD) -j $(JOBS)
	scripts/lint check $(BUILD) $(JOBS)

format:
	@scripts/set-up lint
	scripts/lint format

# bench/README.md describes SLICES, BENCH_FLAGS, BENCH_CORPORA and BENCH_WORK.
BENCH_OPTIONS = --refscope $(BUILD)/refscope $(BENCH_FLAGS)
SAME_CLANGD = $$($(BUILD)/refscope --version | sed -n 's/.*libclang \([0-9]*\).*/clangd-\1/p')

bench: all
	@scripts/set-up bench $(SAME_CLANGD)
	bench/speed.py $(or $(SLICES),bpf ext4 backends defconfig llvm allmodconfig) --growth 30 \
	    $(BENCH_OPTIONS)

bench-quick: all
	@scripts/set-up bench $(SAME_CLANGD)
	bench/speed.py $(or $(SLICES),bpf ext4) $(BENCH_OPTIONS)

bench-accuracy: all
	@scripts/set-up bench clangd-19
	bench/references.py $(SLICES) $(BENCH_OPTIONS)
	bench/rename.py $(SLICES) $(BENCH_OPTIONS)

bench-marks: all
	@scripts/set-up bench
	bench/marks.py $(SLICES) $(BENCH_OPTIONS)

bench-everywhere: all
	@scripts/set-up bench
	bench/everywhere.py $(SLICES) $(BENCH_OPTIONS)

clean:
	rm -rf $(BUILD)
