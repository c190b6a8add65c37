package plan

import (
	"math"
	"slices"

	"caldera/internal/page"
)

// WriteDelta lays out how capacity and cost differ between two plans.
func WriteDelta(out *page.Page, old, next Plan) {
	rows := [][]string{{"what", "idle", "peak"}}
	add := func(name string, decimals int, oldIdle, nextIdle, oldPeak, nextPeak Figure) (added bool) {
		// Two unknown figures may differ, if the pools behind them do.
		mayDiffer := (oldPeak.Unknown || nextPeak.Unknown) && !slices.Equal(old.Pools, next.Pools)
		if mayDiffer || differ(oldIdle, nextIdle) || differ(oldPeak, nextPeak) {
			rows = append(rows, []string{name, delta(oldIdle, nextIdle, decimals), delta(oldPeak, nextPeak, decimals)})
			return true
		}
		return false
	}
	add("nodes", 0, old.Idle.Nodes, next.Idle.Nodes, old.Peak.Nodes, next.Peak.Nodes)
	add("CPU", 1, old.Idle.CPU, next.Idle.CPU, old.Peak.CPU, next.Peak.CPU)
	add("memory (GiB)", 1, old.Idle.MemoryGiB, next.Idle.MemoryGiB, old.Peak.MemoryGiB, next.Peak.MemoryGiB)
	add("GPUs", 0, old.Idle.GPUs, next.Idle.GPUs, old.Peak.GPUs, next.Peak.GPUs)
	var seen, bases []string
	for _, cost := range slices.Concat(next.Costs, old.Costs) {
		if slices.Contains(seen, cost.Currency) {
			continue
		}
		seen = append(seen, cost.Currency)
		a, b, name := old.total(cost.Currency), next.total(cost.Currency), cost.Currency+" a month"
		if a.UpperBound || b.UpperBound {
			name += ", at most"
		}
		if add(name, 0, a.Idle, b.Idle, a.Peak, b.Peak) {
			bases = append(bases, cost.basis())
		}
	}
	if len(rows) == 1 {
		out.Text("Capacity and the estimated cost do not change.")
		return
	}
	out.Heading("Capacity and cost")
	out.Table(rows)
	for _, basis := range bases {
		out.Text(basis)
	}
}

func (p Plan) total(currency string) Charge {
	for _, cost := range p.Costs {
		if cost.Currency == currency {
			return cost.Total
		}
	}
	return Charge{}
}

func differ(a, b Figure) bool {
	return a.Unknown != b.Unknown || round(a.Value, 3) != round(b.Value, 3)
}

// delta reads `330 → 990 (+660)`.
func delta(a, b Figure, decimals int) string {
	if !differ(a, b) {
		return a.format(decimals)
	}
	text := a.format(decimals) + " → " + b.format(decimals)
	if a.Unknown || b.Unknown {
		return text
	}
	sign := "+"
	if b.Value < a.Value {
		sign = "-"
	}
	// The difference of the figures as shown, so that the cell adds up.
	return text + " (" + sign + number(math.Abs(round(b.Value, decimals)-round(a.Value, decimals)), decimals) + ")"
}
