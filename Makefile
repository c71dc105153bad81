# Builds, runs and tests Redress. It needs Rust and Node, and installs the rest.

# `make run PROFILE=release` builds slower and runs faster.
PROFILE ?= dev
TARGET = $(abspath $(or $(CARGO_TARGET_DIR),target))
PROGRAMS = $(TARGET)/$(if $(filter dev,$(PROFILE)),debug,$(PROFILE))
UI_SOURCES = $(shell find ui \( -name node_modules -o -name dist \) -prune -o -type f -print)
NODE_TEST = node --test --test-reporter=spec
MODULES = node_modules/.package-lock.json
DEB_FOLDER = $(PROGRAMS)/bundle/deb
EMPTY_WINDOW = $(TARGET)/release/examples/empty-window
MOST_DEB_BYTES = 15000000

.PHONY: run build package bench test test-agents test-new-git test-package test-install lint bindings screenshots corpus build-packages test-packages
# Only one package manager can run at a time.
.NOTPARALLEL:

run: build
	"$(PROGRAMS)/redress-desktop"

build: build-packages ui/dist/index.html
	cargo build --locked --workspace --profile $(PROFILE)

package bench test-package: PROFILE = release

# Prints the path of a .deb with both programs. Only a release is held to the size.
package: build
	rm -f "$(DEB_FOLDER)"/*.deb
	packaging/linux/deb.sh "$(PROGRAMS)" "$(DEB_FOLDER)" $(if $(filter release,$(PROFILE)),$(MOST_DEB_BYTES))

# Measures a release. `ROWS` picks some of the measurements.
bench: test-packages package $(EMPTY_WINDOW) tests/$(MODULES)
	node tests/bench/run.mjs $(ROWS)

# It uses nothing of the core, which Cargo would still build a second time for it after every change.
$(EMPTY_WINDOW): Cargo.toml Cargo.lock $(shell find src-tauri/examples/empty-window -type f)
	cargo build --locked --workspace --release --example empty-window
	touch $@

# Building every target at once gives the programs the features of the tests, so dependencies build once.
# The tests of the command line mostly wait for child programs, so three files run at a time.
# Each test of the window has a desktop of its own, so two of those do.
test: test-packages ui/dist/index.html tests/$(MODULES)
	npm test --prefix ui
	cargo build --locked --workspace --all-targets
	cargo test --locked --workspace
	$(NODE_TEST) --test-concurrency=3 $$(find tests -name node_modules -prune -o -path tests/window -prune -o -name '*.test.mjs' -print)
	$(NODE_TEST) --test-concurrency=2 tests/window/*.test.mjs

# Downloads OpenCode and Codex (about 900 MB) into a temporary folder, and runs them against a scripted model.
test-agents: build-packages ui/dist/index.html tests/$(MODULES)
	cargo build --locked --workspace --all-targets
	$(NODE_TEST) tests/real-agents/run.mjs

# Tests hooks that are defined in git's settings. It needs git 2.54 or newer on PATH.
test-new-git: build-packages ui/dist/index.html tests/$(MODULES)
	cargo build --locked --workspace --all-targets
	$(NODE_TEST) tests/new-git/run.mjs

# Installs the .deb on this machine, as root or through sudo, uses it, and removes it.
test-package: test-packages package tests/$(MODULES)
	REDRESS_DEB="$$(ls "$(DEB_FOLDER)"/*.deb)" $(NODE_TEST) tests/installed/deb.mjs

# Installs the last commit's programs with Cargo into a temporary folder, and uses them.
test-install: test-packages tests/$(MODULES)
	$(NODE_TEST) tests/installed/cargo.mjs

lint: build-packages ui/dist/index.html $(MODULES)
	cargo fmt --all --check
	cargo fmt --manifest-path fuzz/Cargo.toml --check
	npx --no-install biome ci --error-on-warnings
	npm run check --prefix ui
	cargo clippy --locked --workspace --all-targets -- -D warnings
	cargo clippy --locked --manifest-path fuzz/Cargo.toml --bins -- -D warnings

# Writes the window's TypeScript from the core's types.
bindings:
	REDRESS_WRITE_BINDINGS=1 cargo test --lib generated_typescript

screenshots: test-packages build tests/$(MODULES)
	REDRESS_DESKTOP="$(PROGRAMS)/redress-desktop" node scripts/screenshots.mjs

# Opens the window on a JSON-lines file of reviews: make corpus FILE=reviews.jsonl
corpus: build tests/$(MODULES)
	REDRESS_DESKTOP="$(PROGRAMS)/redress-desktop" node scripts/corpus.mjs "$(FILE)"

build-packages:
	@scripts/packages.sh build

test-packages:
	@scripts/packages.sh test

ui/dist/index.html: ui/$(MODULES) $(UI_SOURCES)
	npm run build --prefix ui

$(MODULES): package-lock.json
	npm ci --no-audit --no-fund

%/$(MODULES): %/package-lock.json
	npm ci --no-audit --no-fund --prefix $*
