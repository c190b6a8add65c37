package check

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/resource"

	"caldera/internal/capacity"
	"caldera/internal/spec"
)

// queue is a spec.Queue with its quantities parsed.
type queue struct {
	name, path, parent              string
	capability, guarantee, deserved amounts
}

func queuePath(name string) string { return "volcano.queues." + name }

func (c *checker) queues() {
	queues := map[string]*queue{}
	for name, declared := range c.Volcano.Queues {
		if c.name(queuePath(name), name, objectName) && name == spec.RootQueue {
			c.Errorf(queuePath(name), "Volcano makes this queue itself, and it cannot be changed; use another name")
			continue
		}
		queues[name] = c.parseQueue(name, declared)
		c.queueOrder(queues[name])
	}
	c.queueTree(queues)
	if len(c.NodePools) > 0 {
		c.queueSupply(queues)
	}
}

// parseQueue reads an amount that was filled in from `guarantee` only once, so that a mistake shows where it was made.
func (c *checker) parseQueue(name string, declared spec.Queue) *queue {
	q := &queue{name: name, path: queuePath(name), parent: declared.Parent}
	written := spec.Resources{}
	for resource, text := range declared.Deserved {
		if _, exact := c.decoded.Source(q.path + ".deserved." + resource); exact {
			written[resource] = text
		}
	}
	q.capability = c.amounts(q.path+".capability", declared.Capability)
	q.guarantee = c.amounts(q.path+".guarantee", declared.Guarantee)
	q.deserved = c.amounts(q.path+".deserved", written)
	for resource, amount := range q.guarantee {
		if _, set := written[resource]; !set {
			q.deserved[resource] = amount
		}
	}
	return q
}

// queueOrder checks what the webhook does: guarantee <= deserved <= capability.
func (c *checker) queueOrder(q *queue) {
	for name := range q.deserved {
		switch {
		case q.guarantee.exceeds(q.capability, name):
			c.Errorf(q.path+".guarantee."+name, "%s is more than the queue's capability, %s; lower it, or raise `capability`",
				q.guarantee.show(name), q.capability.show(name))
		case q.deserved.exceeds(q.capability, name):
			c.Errorf(q.path+".deserved."+name, "%s is more than the queue's capability, %s; lower it, or raise `capability`",
				q.deserved.show(name), q.capability.show(name))
		case q.guarantee.exceeds(q.deserved, name):
			c.Errorf(q.path+".deserved."+name, "%s is less than the queue's guarantee, %s; raise it, or leave it out",
				q.deserved.show(name), q.guarantee.show(name))
		}
	}
}

// queueSupply compares the queues with what the pools hold at their maximum.
func (c *checker) queueSupply(queues map[string]*queue) {
	supply := c.supply()
	guaranteed, explained := amounts{}, map[string]bool{}
	for _, q := range queues {
		if q.parent == "" {
			guaranteed.add(q.guarantee)
		}
		for name := range supply {
			asked := []amounts{q.guarantee, q.deserved, q.capability}
			if i := slices.IndexFunc(asked, func(a amounts) bool { return a.exceeds(supply, name) }); i >= 0 {
				explained[name] = explained[name] || i == 0
				c.Warnf(q.path+"."+[]string{"guarantee", "deserved", "capability"}[i]+"."+name, "the queue asks for %s, and %s",
					asked[i].show(name), shortfall(supply, name))
			}
		}
	}
	for name := range supply {
		if guaranteed.exceeds(supply, name) && !explained[name] {
			c.Warnf("volcano.queues", "the guarantees of %s add up to %s, and %s", name, guaranteed.show(name), shortfall(supply, name))
		}
	}
}

// supply leaves out CPU and memory if a size is not in the catalog.
func (c *checker) supply() amounts {
	for key := range c.NodePools {
		if path := "nodePools." + key; !c.known(path+".size", path+".min", path+".max", path+".gpus") {
			return nil
		}
	}
	_, peak := capacity.Totals(c.Spec)
	supply := amounts{spec.GPUResource: *resource.NewQuantity(peak.GPUs, resource.DecimalSI)}
	if !peak.Partial {
		supply["cpu"] = *resource.NewMilliQuantity(peak.MilliCPU, resource.DecimalSI)
		supply["memory"] = *resource.NewQuantity(peak.MemoryBytes, resource.BinarySI)
	}
	return supply
}

func shortfall(supply amounts, name string) string {
	amount := supply[name]
	shown := fmt.Sprintf("%g", float64(amount.MilliValue())/1000)
	switch {
	case name == spec.GPUResource && amount.IsZero():
		return "no pool has GPUs; add a GPU pool, or set `gpus` on one whose size the catalog lacks"
	case name == "memory":
		shown = fmt.Sprintf("%.1fGi", float64(amount.Value())/(1<<30))
	}
	return fmt.Sprintf("the pools supply %s at their maximum, after what the nodes reserve; ask for less, or raise a pool's `max`", shown)
}
