# Pulumi builds with -trimpath. Using it everywhere keeps one build cache for all.
export GOFLAGS += -trimpath

# Passed through the environment as typed, so that make does not expand a $ in RUN. Make's own $$ means $ too.
override RUN := $(subst $$$$,$$,$(value RUN))
export STACK RUN CHARTS

.PHONY: rehearse test test-quick test-faults lint dist bench scan bin/rehearse

## Deploy STACK (aks by default) to simulated clouds, run a gang job and RUN, and destroy it.
rehearse: bin/rehearse
	@exec bin/rehearse

bin/rehearse:
	@cd rehearsal && go build -o ../bin/rehearse ./cmd/rehearse

## Every test.
test:
	go test ./...
	cd rehearsal && go test -timeout 60m ./...

## Every test but the rehearsals.
test-quick:
	go test -short ./...
	cd rehearsal && go test -short ./...

## Fail every create and delete of the sample stacks once; `make test` runs a seeded sample.
test-faults:
	cd rehearsal && CALDERA_ALL_FAULTS=1 go test -timeout 120m -count 1 -run Fault ./...

lint:
	go vet ./... && golangci-lint run
	cd rehearsal && go vet ./... && golangci-lint run

## An archive in dist/ that deploys without compiling, for GOOS and GOARCH.
dist:
	@scripts/dist.sh

## The benchmarks of docs/performance.md. BENCH names some of them.
bench:
	cd rehearsal && go run ./cmd/bench $(BENCH)
