package plan

import (
	"fmt"
	"strings"
	"testing"

	"caldera/internal/page"
	"caldera/internal/spec"
)

// large has the given number of pools, and ten times as many queues, teams and projects.
func large(t testing.TB, pools int) spec.Spec {
	s := load(t, aks)
	s.Teams = map[string]spec.Team{}
	for i := len(s.NodePools); i < pools; i++ {
		s.NodePools[fmt.Sprint("p", i)] = s.NodePools["work"]
	}
	for i := range 10 * pools {
		name := fmt.Sprint("q", i)
		s.Volcano.Queues[name] = spec.Queue{Weight: 1 + i%7, Capability: spec.Resources{"cpu": fmt.Sprint(1 + i%13)}}
		s.Teams[name] = spec.Team{Queue: name}
		s.Registry.Projects[name] = spec.Project{}
	}
	return s
}

func TestTheLargestStackFitsMermaidAndSharesOutEverything(t *testing.T) {
	s := large(t, 100)
	if drawn := diagram(s); strings.Count(drawn, "\n") > 60 || !strings.Contains(drawn, "and 92 more") {
		t.Errorf("the diagram is not cut down:\n%s", drawn)
	}
	p, sum := New(s), 0.0
	for _, queue := range p.Queues {
		sum += queue.CPU.Share.Value
	}
	if round(sum, 3) != round(p.Peak.CPU.Value, 3) {
		t.Errorf("the shares add up to %v of %v CPU", sum, p.Peak.CPU.Value)
	}
}

// Ten times the stack should take about ten times as long.
func BenchmarkPlan(b *testing.B) {
	for _, pools := range []int{10, 100} {
		s := large(b, pools)
		b.Run(fmt.Sprint("pools=", pools), func(b *testing.B) {
			for b.Loop() {
				out := page.New(true)
				New(s).Write(out)
				_ = out.String()
			}
		})
	}
}
