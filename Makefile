# Pulumi builds with -trimpath. Using it everywhere keeps one build cache for all.
export GOFLAGS += -trimpath

# Passed through the environment as typed, so that make does not expand a $ in RUN. Make's own $$ means $ too.
override RUN := $(subst $$$$,$$,$(value RUN))
export STACK RUN CHARTS

LINT = '$(CURDIR)/scripts/with-tools.sh' golangci-lint -- golangci-lint run

.PHONY: rehearse test test-quick test-faults lint dist bench scan bin/rehearse

## Deploy STACK (aks by default) to simulated clouds, run a gang job and RUN, and destroy it.
rehearse: bin/rehearse
	@exec bin/rehearse

bin/rehearse:
	@cd rehearsal && go build -o ../bin/rehearse ./cmd/rehearse

## Every test. Go's test cache cannot see the program from the rehearsal's module, hence -count.
test:
	go test ./...
	cd rehearsal && go test -count 1 -timeout 80m ./...

## Every test but the rehearsals.
test-quick:
	go test -short ./...
	cd rehearsal && go test -short ./...

## Fail every create and delete of the sample stacks once; `make test` runs a seeded sample.
test-faults:
	cd rehearsal && CALDERA_ALL_FAULTS=1 go test -timeout 120m -count 1 -run Fault ./...

## Vet and lint every module that has code. The last one keeps the flags of its build, and so its cache.
lint:
	go vet ./... && $(LINT)
	cd rehearsal && go vet ./... && $(LINT)
	cd rehearsal/tools/cluster && export GOFLAGS='$(GOFLAGS) "-gcflags=all=-N -l -dwarf=false" -gcflags=std=' && go vet ./... && $(LINT)

## Write the AKS clusters that the program declares to bin/ as ARM templates, and run Checkov on them.
scan:
	@mkdir -p bin
	CALDERA_SCAN_DIR='$(CURDIR)/bin' scripts/with-tools.sh checkov -- go test -count 1 -v -run TestCheckov .

## An archive in dist/ that deploys without compiling, for GOOS and GOARCH.
dist:
	@scripts/dist.sh

## The benchmarks of docs/performance.md. BENCH names some of them.
bench:
	cd rehearsal && go run ./cmd/bench $(BENCH)
