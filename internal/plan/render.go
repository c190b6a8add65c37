package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"caldera/internal/page"
	"caldera/internal/spec"
)

// Write lays the plan out. A section with nothing to say is left out.
func (p Plan) Write(out *page.Page) {
	out.Title(p.title())
	p.writePools(out)
	p.writeCosts(out)
	p.writeQuotas(out)
	p.writeRanges(out)
	p.writeQueues(out)
	p.writeTeams(out)
	if out.Markdown() {
		out.Code("mermaid", diagram(p.spec))
	}
}

func (p Plan) title() string {
	switch p.Cloud {
	case spec.None:
		return "A registry, without a cluster"
	case spec.Existing:
		return p.Cluster + ": an existing cluster, whose nodes and their cost are not in the stack file"
	}
	return fmt.Sprintf("%s: %s in %s", p.Cluster, cloudName(p.Cloud), p.Region)
}

func cloudName(cloud spec.Cloud) string {
	return map[spec.Cloud]string{spec.AKS: "AKS", spec.OVH: "OVH Managed Kubernetes", spec.Existing: "Existing cluster"}[cloud]
}

func (p Plan) writePools(out *page.Page) {
	if len(p.Pools) == 0 {
		return
	}
	rows := [][]string{{"pool", "size", "nodes", "CPU", "memory (GiB)", "GPUs"}}
	for _, pool := range slices.Concat(p.Pools, []Pool{{Name: "all", Idle: p.Idle, Peak: p.Peak}}) {
		idle, peak := pool.Idle, pool.Peak
		rows = append(rows, []string{pool.Name, sizeLabel(pool.Size, pool.Spot), span(idle.Nodes, peak.Nodes), span(idle.CPU, peak.CPU),
			span(idle.MemoryGiB, peak.MemoryGiB), span(idle.GPUs, peak.GPUs)})
	}
	out.Heading("Allocatable, from idle to peak")
	out.Table(rows)
}

func sizeLabel(size string, spot bool) string {
	if spot {
		return size + " (spot)"
	}
	return size
}

func span(low, high Figure) string {
	if low == high {
		return low.String()
	}
	return low.String() + " to " + high.String()
}

func (p Plan) writeCosts(out *page.Page) {
	for _, cost := range p.Costs {
		rows := [][]string{{"item", "idle", "peak"}}
		for _, item := range slices.Concat(cost.Items, []Charge{cost.Total}) {
			rows = append(rows, []string{item.Name, item.show(item.Idle), item.show(item.Peak)})
		}
		out.Heading(fmt.Sprintf("%s, in %s a month", cost.Provider, cost.Currency))
		out.Table(rows)
		out.Text(cost.basis())
	}
}

func (c Cost) basis() string {
	return fmt.Sprintf("List prices of %s for %s, at %d hours a month. Left out: %s.", c.PricesDate, c.PricesRegion, hoursPerMonth, c.LeftOut)
}

func (p Plan) writeQuotas(out *page.Page) {
	if len(p.Quotas) == 0 {
		return
	}
	notes := map[string]string{regionalQuota: " (the region's total)", spotQuota: " (spot)"}
	rows := [][]string{{"quota", "at peak", "with surge"}}
	for _, quota := range p.Quotas {
		rows = append(rows, []string{quota.Name + notes[quota.Name], quota.Peak.String(), quota.WithSurge.String()})
	}
	out.Heading("vCPU quota needed")
	out.Table(rows)
	out.Text("A pool at zero deploys without quota, and then never grows. To see today's:")
	out.Code("sh", p.QuotaCommand)
}

func (p Plan) writeRanges(out *page.Page) {
	if len(p.Ranges) == 0 {
		return
	}
	rows := [][]string{{"key", "range", "needed", "usable", "use"}}
	for _, r := range p.Ranges {
		needed := span(Figure{Value: float64(r.Needed)}, Figure{Value: float64(r.NeededFull)})
		cidr, use := "an existing subnet", "unknown"
		if !r.Usable.Unknown {
			cidr, use = r.CIDR.String(), percent(100*float64(r.NeededFull)/max(r.Usable.Value, 1))
		}
		rows = append(rows, []string{r.Key, cidr, needed, r.Usable.String(), use})
	}
	out.Heading("Addresses at peak, with surge")
	out.Table(rows)
}

func percent(value float64) string {
	if value > 0 && value < 0.5 {
		return "under 1%"
	}
	return number(value, 0) + "%"
}

func (p Plan) writeQueues(out *page.Page) {
	if len(p.Queues) == 0 {
		return
	}
	byWeight := p.spec.Volcano.Sharing != spec.SharingCapacity
	rows := [][]string{{"queue", "weight", "CPU", "memory (GiB)", "GPUs"}}
	if !byWeight {
		rows[0][1] = "parent"
	}
	for _, queue := range p.Queues {
		second := cmp.Or(queue.Parent, spec.RootQueue)
		if byWeight {
			second = fmt.Sprintf("%d (%s)", queue.Weight, percent(queue.WeightPercent))
		}
		rows = append(rows, append([]string{queue.Name, second}, p.shareCells(queue)...))
	}
	out.Heading("Queues' shares at peak, when all are busy")
	out.Table(rows)
}

func (p Plan) writeTeams(out *page.Page) {
	if len(p.Teams) == 0 {
		return
	}
	rows := [][]string{{"team", "queue", "CPU", "memory (GiB)", "GPUs"}}
	for _, team := range p.Teams {
		queue := team.Queue.Name
		if team.TeamsInQueue > 1 {
			queue += " (shared by " + strconv.Itoa(team.TeamsInQueue) + " teams)"
		}
		rows = append(rows, append([]string{team.Name, queue}, p.shareCells(team.Queue)...))
	}
	out.Heading("Teams' shares")
	out.Table(rows)
}

func (p Plan) shareCells(q Queue) []string {
	return []string{q.CPU.show(p.Peak.CPU), q.MemoryGiB.show(p.Peak.MemoryGiB), q.GPUs.show(p.Peak.GPUs)}
}

// show reads `24 (31%), cap 64`.
func (s Share) show(peak Figure) string {
	text := s.Share.String()
	if s.Percent.Value > 0 {
		text += " (" + percent(s.Percent.Value) + ")"
	}
	if s.Cap != nil {
		text += ", cap " + number(*s.Cap, 1)
		if !peak.Unknown && *s.Cap > peak.Value {
			text += " (above the peak)"
		}
	}
	return text
}
