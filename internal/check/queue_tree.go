package check

import (
	"slices"

	"caldera/internal/finding"
	"caldera/internal/spec"
)

// maxQueueDepth is the webhook's limit. A queue without a parent has depth 1.
const maxQueueDepth = 5

func (c *checker) queueTree(queues map[string]*queue) {
	if queues[spec.DefaultQueue] == nil {
		queues[spec.DefaultQueue] = &queue{name: spec.DefaultQueue, path: queuePath(spec.DefaultQueue)}
	}
	children, advise := map[string][]*queue{}, c.queueAdvisor()
	for _, name := range spec.Keys(queues) {
		q := queues[name]
		switch {
		case q.parent == "":
		case queues[q.parent] == nil:
			c.Errorf(q.path+".parent", "there is no queue %q; %s", q.parent, advise(q.parent))
		default:
			if ancestors, ok := c.ancestors(q, queues); ok {
				children[q.parent] = append(children[q.parent], q)
				c.capabilityWithin(q, ancestors)
			}
		}
	}
	for parent, below := range children {
		c.childrenWithin(queues[parent], below)
	}
	if below := children[spec.DefaultQueue]; len(below) > 0 {
		c.Warnf(below[0].path+".parent", "a queue with children takes no jobs, so those that name no queue will be refused; use another parent")
	}
}

// queueAdvisor returns the fix for a queue that is missing. It compares names only for the first few,
// or a thousand missing queues would each be compared with a thousand others.
func (c *checker) queueAdvisor() func(missing string) string {
	names, left := spec.Keys(c.Volcano.Queues), 10
	return func(missing string) string {
		const advice = "add it under `volcano.queues`"
		if left--; left < 0 {
			return advice
		}
		return orElse(missing, names, advice)
	}
}

// ancestors returns the queues above q, the nearest first. It is not ok for a loop, or a tree too deep.
func (c *checker) ancestors(q *queue, queues map[string]*queue) (above []*queue, ok bool) {
	for next := queues[q.parent]; next != nil; next = queues[next.parent] {
		switch {
		case next == q:
			c.Errorf(q.path+".parent", "the queue would be above itself; remove `parent` from one queue in the loop")
			return nil, false
		case slices.Contains(above, next):
			return nil, false // The queues in that loop say so.
		case len(above)+1 == maxQueueDepth:
			c.Errorf(q.path+".parent", "the queue is more than %d levels deep; hang it from a higher one", maxQueueDepth)
			return nil, false
		}
		if above = append(above, next); next.parent == "" {
			break
		}
	}
	return above, true
}

// capabilityWithin compares with the nearest ancestor that sets each resource. To the webhook, zero is not set.
func (c *checker) capabilityWithin(q *queue, ancestors []*queue) {
	for name := range q.capability {
		nearest := slices.IndexFunc(ancestors, func(above *queue) bool {
			limit := above.capability[name]
			return !limit.IsZero()
		})
		if nearest >= 0 && q.capability.exceeds(ancestors[nearest].capability, name) {
			c.Errorf(q.path+".capability."+name, "%s is more than the %s of %q above it; lower this one, or raise that",
				q.capability.show(name), ancestors[nearest].capability.show(name), ancestors[nearest].name)
		}
	}
}

// childrenWithin checks the children's sums. What the parent does not set counts as zero.
func (c *checker) childrenWithin(parent *queue, children []*queue) {
	guaranteed, deserved := amounts{}, amounts{}
	var names []string
	for _, child := range children {
		guaranteed.add(child.guarantee)
		deserved.add(child.deserved)
		names = append(names, child.name)
	}
	over := func(key string, sum, own amounts, declared spec.Resources, name string) bool {
		total := sum[name]
		if _, readable := own[name]; !readable && declared[name] != "" || total.Cmp(own[name]) <= 0 {
			return false
		}
		c.Errorf(parent.path+"."+key+"."+name, "the children (%s) add up to %s, and this queue has %s; set it to %[2]s or more",
			finding.Some(names), sum.show(name), own.show(name))
		return true
	}
	declared := c.Volcano.Queues[parent.name]
	for name := range deserved {
		if !over("guarantee", guaranteed, parent.guarantee, declared.Guarantee, name) || deserved.exceeds(guaranteed, name) {
			over("deserved", deserved, parent.deserved, declared.Deserved, name)
		}
	}
}
