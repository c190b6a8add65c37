package change

import (
	"maps"

	"k8s.io/apimachinery/pkg/api/resource"

	"caldera/internal/finding"
	"caldera/internal/spec"
)

// judgeQueueTree finds edits that are valid at both ends, but not on the way. Volcano's webhook checks each write
// against the tree as it stands, and Pulumi writes parents first, then children in any order, and deletes last.
func judgeQueueTree(list *finding.List, old, next spec.Volcano) {
	if !old.Enabled || !next.Enabled {
		return
	}
	before, after := children(old), children(next)
	for _, name := range spec.Keys(next.Queues) {
		if _, existed := old.Queues[name]; !existed {
			continue
		}
		parent, path := next.Queues[name], "volcano.queues."+name
		if len(before[name]) == 0 && len(after[name]) > 0 {
			list.Warnf(path, "it gains its first child, which Volcano refuses while it runs pods, and then takes no more jobs; %s", whenIdle)
		}
		guarantee := func(q spec.Queue) spec.Resources { return q.Guarantee }
		deserved := func(q spec.Queue) spec.Resources { return q.Deserved }
		judgeSum(list, path+".guarantee", parent.Guarantee, mostOnTheWay(before[name], after[name], guarantee))
		judgeSum(list, path+".deserved", parent.Deserved, mostOnTheWay(before[name], after[name], deserved))
		judgeCap(list, path+".capability", name, parent.Capability, before)
	}
}

// tree holds each queue's children, by name.
type tree map[string]map[string]spec.Queue

func children(v spec.Volcano) tree {
	t := tree{}
	for name, queue := range v.Queues {
		if t[queue.Parent] == nil {
			t[queue.Parent] = map[string]spec.Queue{}
		}
		t[queue.Parent][name] = queue
	}
	return t
}

// mostOnTheWay adds up the children, each at the larger of its old and new amounts.
func mostOnTheWay(before, after map[string]spec.Queue, amounts func(spec.Queue) spec.Resources) map[string]resource.Quantity {
	sums := map[string]resource.Quantity{}
	for child := range union(before, after) {
		was, will := amounts(before[child]), amounts(after[child])
		for name := range union(was, will) {
			sum := sums[name]
			sum.Add(larger(quantity(was[name]), quantity(will[name])))
			sums[name] = sum
		}
	}
	return sums
}

func judgeSum(list *finding.List, path string, limit spec.Resources, sums map[string]resource.Quantity) {
	for _, name := range spec.Keys(sums) {
		if sum, most := sums[name], quantity(limit[name]); sum.Cmp(most) > 0 {
			list.Errorf(path, "half-way through this deploy its children can hold %s of %s, above its own %s, which Volcano refuses; "+
				"first deploy only the children that shrink or go", sum.String(), name, most.String())
		}
	}
}

func judgeCap(list *finding.List, path, queue string, limit spec.Resources, before tree) {
	for _, name := range spec.Keys(limit) {
		if below := before.largestCapBelow(queue, name, 0); below.Cmp(quantity(limit[name])) > 0 {
			list.Errorf(path, "a queue below it is deployed with a cap of %s on %s, above the new %s, which Volcano refuses; "+
				"first deploy the lower cap on that queue", below.String(), name, limit[name])
		}
	}
}

func (t tree) largestCapBelow(queue, name string, depth int) (largest resource.Quantity) {
	const maxDepth = 5 // Volcano's limit; it also ends a cycle
	if depth == maxDepth {
		return largest
	}
	for child, q := range t[queue] {
		limit := quantity(q.Capability[name])
		if limit.IsZero() {
			limit = t.largestCapBelow(child, name, depth+1)
		}
		largest = larger(largest, limit)
	}
	return largest
}

// quantity reads an unset amount as zero, as Volcano does.
func quantity(text string) resource.Quantity {
	q, _ := resource.ParseQuantity(text)
	return q
}

func larger(a, b resource.Quantity) resource.Quantity {
	if a.Cmp(b) > 0 {
		return a
	}
	return b
}

func union[M ~map[string]V, V any](a, b M) M {
	all := M{}
	maps.Copy(all, a)
	maps.Copy(all, b)
	return all
}
