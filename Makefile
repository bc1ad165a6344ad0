# Every folder with a go.mod is a module. The root comes first.
MODULES := . $(sort $(patsubst ./%/go.mod,%,$(shell find . -mindepth 2 -name go.mod -not -path './.*')))
LINT ?= golangci-lint
FUZZTIME ?= 30s

# each runs a command in every module, and stops at the first failure.
each = @set -e; for module in $(MODULES); do echo "== $$module: $(1)"; (cd $$module && $(1)); done

.PHONY: test race vet lint fuzz

test:
	$(call each,go test ./...)

# The packages that run goroutines of their own. It needs a C compiler.
race:
	go test -race ./retry ./target ./route ./route/proxy

vet:
	$(call each,go vet -tags cluster ./...)

lint:
	$(call each,$(LINT) run ./...)

# Go fuzzes one target at a time.
fuzz:
	@set -e; for package in $$(go list ./...); do \
		for target in $$(go test -list '^Fuzz' $$package | grep '^Fuzz'); do \
			echo "== $$package $$target"; \
			go test -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) $$package; \
		done; \
	done
