// Command bench runs the benchmarks of docs/performance.md: those named as arguments, or all of them.
// Each lives in a file of its own, and registers itself.
package main

import (
	"context"
	"fmt"
	"log"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"caldera/rehearsal/internal/proc"
)

// benchmark measures something, and writes its figures as rows of a table.
type benchmark func(ctx context.Context, out *table) error

var benchmarks = map[string]benchmark{}

func register(name string, run benchmark) { benchmarks[name] = run }

func main() {
	if !isMetering() {
		os.Exit(proc.Main(runBenchmarks))
	}
	if err := runMetered(); err != nil {
		log.Fatal(err)
	}
}

func runBenchmarks(ctx context.Context) int {
	names, known := os.Args[1:], slices.Sorted(maps.Keys(benchmarks))
	if len(names) == 0 {
		names = known
	}
	for _, name := range names {
		if benchmarks[name] == nil {
			fmt.Fprintf(os.Stderr, "bench: there is no benchmark %q; choose from %s\n", name, strings.Join(known, ", "))
			return 2
		}
	}
	fmt.Printf("%s/%s, %d cores, %s. Clouds and nodes are simulated.\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version())
	for _, name := range names {
		fmt.Printf("\n## %s\n", name)
		out := &table{tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)}
		err := benchmarks[name](ctx, out)
		out.Flush()
		if err != nil {
			fmt.Fprintf(os.Stderr, "bench: %s: %v\n", name, err)
			return 1
		}
	}
	return 0
}

// table lines its rows up in columns.
type table struct{ *tabwriter.Writer }

// row writes durations in seconds or milliseconds, and floats with two decimals.
func (t *table) row(cells ...any) {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		switch cell := cell.(type) {
		case time.Duration:
			texts[i] = fmt.Sprintf("%.2f s", cell.Seconds())
			if cell < time.Second {
				texts[i] = fmt.Sprintf("%d ms", cell.Milliseconds())
			}
		case float64:
			texts[i] = fmt.Sprintf("%.2f", cell)
		default:
			texts[i] = fmt.Sprint(cell)
		}
	}
	fmt.Fprintln(t, strings.Join(texts, "\t"))
}

func ratio[T ~int64](figure, baseline T) float64 { return float64(figure) / float64(baseline) }

// median times work the given number of times, after one run that warms the caches.
func median(runs int, work func() error) (time.Duration, error) {
	var times []time.Duration
	for range runs + 1 {
		start := time.Now()
		if err := work(); err != nil {
			return 0, err
		}
		times = append(times, time.Since(start))
	}
	return slices.Sorted(slices.Values(times[1:]))[runs/2], nil
}
