package simcloud

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

// kind describes one resource type. Its lists of property names are space-separated.
type kind struct {
	required string // inputs that must be given
	optional string // the other inputs
	replaces string // inputs whose change makes the provider plan a replacement
	computed string // outputs that the cloud fills in. One that is also an input keeps its value when left out
	secrets  string // outputs that the provider marks secret
	defaults props  // inputs that the provider fills in

	path     string // Azure: the resource's id, with inputs in braces
	importID string // OVH: the form of the id that an import takes

	create, update, remove int // real durations, in seconds

	write func(*call)                  // judges a create or an update, and fills in the record
	erase func(*call)                  // judges a delete, beyond the rule that nothing in use may go
	live  func(*World, *record, props) // adds the outputs that change by themselves
}

func (k *kind) takes(input string) bool { return oneOf(input, k.required+" "+k.optional) }

func (k *kind) seconds(verb Verb) int {
	return map[Verb]int{Create: k.create, Update: k.update, Delete: k.remove}[verb]
}

// call is one request while the cloud judges it. Rules state what they require and carry on; the first broken one
// is the answer, and nothing changes unless all hold.
type call struct {
	*record         // what the resource will be
	old     *record // what it is; nil on create
	w       *World
	config  props // of the provider instance that asks

	err     error
	claims  []claim
	effects []func()
	trap    *Trap
}

// claim marks a resource as busy for the length of an operation.
type claim struct {
	on        *record
	exclusive bool
}

// contendedFor is the least time for which a claim is held, so that a race shows at any time scale.
const contendedFor = 40 * time.Millisecond

func (c *call) require(ok bool, format string, args ...any) {
	if !ok && c.err == nil {
		c.err = fmt.Errorf(format, args...)
	}
}

func (c *call) requireName(code, name string, pattern *regexp.Regexp) {
	c.require(pattern.MatchString(name), "%s: the name %q does not match %s", code, name, pattern)
}

// need returns a resource that the request refers to, or refuses the request and returns an empty one.
func (c *call) need(code, typ, id string) *record {
	r := c.w.byID(typ, id)
	if r == nil || r.creating {
		c.require(false, "%s: no %s has the id %q", code, strings.TrimSpace(typ+" resource"), id)
		return &record{}
	}
	return r
}

// use is need, and keeps the resource from being deleted.
func (c *call) use(code, typ, id string) *record {
	r := c.need(code, typ, id)
	c.uses = append(c.uses, r)
	return r
}

// siblings returns the other resources of this type under the same parent.
func (c *call) siblings() []*record {
	return slices.DeleteFunc(c.w.children(c.typ, c.parent), func(r *record) bool { return r == c.old })
}

func (c *call) claim(code string, on *record, exclusive bool) {
	for _, other := range c.w.running {
		for _, held := range other.claims {
			c.require(held.on != on || !exclusive && !held.exclusive,
				"%s: another operation on %s is in progress", code, lastPart(on.id))
		}
	}
	c.claims = append(c.claims, claim{on, exclusive})
}

// then defers a change to other records until the request is accepted.
func (c *call) then(effect func()) { c.effects = append(c.effects, effect) }

// keep gives an output the value that it had, or a first one.
func (c *call) keep(first props) {
	for key, value := range first {
		if c.old != nil && c.old.out.has(key) {
			value = c.old.out[key]
		}
		c.out.fill(props{key: value})
	}
}

// changed reports whether an update gives an output another value.
func (c *call) changed(path string) bool {
	return c.old != nil && !equivalent(c.old.out.get(path), c.out.get(path))
}

// self is the record that other records must point to.
func (c *call) self() *record {
	if c.old != nil {
		return c.old
	}
	return c.record
}

// commit stores an accepted create or update.
func (c *call) commit() {
	if c.old == nil {
		c.w.records = append(c.w.records, c.record)
	} else {
		*c.old = *c.record
	}
	for _, effect := range c.effects {
		effect()
	}
}

// result is what an operation leaves behind. It is there even with an error, if the cloud had accepted the request.
type result struct {
	id  string
	out props
}

// operate carries one request through: judge it, take the time that it takes, then make the machines follow.
func (w *World) operate(p *plugin, config props, op Operation) (*result, error) {
	op.Start = time.Now()
	w.mu.Lock()
	c := w.judge(p, config, op)
	duration := time.Duration(float64(c.kind.seconds(op.Verb)) * w.timeScale * float64(time.Second))
	w.mu.Unlock()

	var res *result
	if op.Err = c.err; op.Err == nil {
		if len(c.claims) > 0 {
			duration = max(duration, contendedFor)
		}
		w.wait(duration, c.trap)
		res, op.Err = w.finish(c, op.Verb)
	}

	w.mu.Lock()
	defer w.mu.Unlock()
	op.ID, op.End = c.id, time.Now()
	w.log = append(w.log, op)
	return res, op.Err
}

func (w *World) judge(p *plugin, config props, op Operation) *call {
	k, in := p.kindOf(op.URN), props(op.Inputs)
	c := &call{w: w, config: config, record: &record{typ: op.Type, id: op.ID, urn: op.URN, kind: k, in: in, out: in.clone()}}
	c.trap = w.spring(op)
	c.require(!c.trap.does(Fail), "%w", ErrInjected)
	if op.Verb != Create {
		c.old = w.byID(op.Type, op.ID)
	}
	if c.old != nil {
		c.parent, c.cluster, c.access = c.old.parent, c.old.cluster, c.old.access
	}
	p.admit(c, op.Verb)
	switch {
	case c.err != nil:
	case op.Verb == Delete:
		c.judgeDelete()
	default:
		k.write(c)
		if c.err == nil {
			c.creating = c.old == nil
			c.commit()
		}
	}
	if c.err == nil {
		w.running = append(w.running, c)
	}
	return c
}

// judgeDelete accepts the deletion of what is already gone, as all the real providers do.
func (c *call) judgeDelete() {
	if c.old == nil {
		return
	}
	if user := c.w.userOf(c.old); user != nil {
		c.require(false, "InUse%sCannotBeDeleted: %s is in use by %s %s", c.typ, c.id, user.typ, user.id)
	}
	if c.kind.erase != nil {
		c.kind.erase(c)
	}
}

func (w *World) wait(duration time.Duration, trap *Trap) {
	select {
	case <-time.After(duration):
	case <-w.ctx.Done():
	}
	if trap.does(Stall) {
		select {
		case <-trap.released:
		case <-w.ctx.Done():
		}
	}
}

func (w *World) finish(c *call, verb Verb) (*result, error) {
	w.mu.Lock()
	r := c.self()
	r.creating = false
	if verb == Delete {
		w.drop(r)
	}
	w.mu.Unlock()

	err := w.syncMachines(w.ctx)

	w.mu.Lock()
	defer w.mu.Unlock()
	w.running = slices.DeleteFunc(w.running, func(other *call) bool { return other == c })
	if c.trap.does(FailLate) {
		err = errors.Join(err, ErrInjected)
	}
	if verb == Delete {
		return nil, err
	}
	if err != nil && r.out.has("provisioningState") {
		r.out["provisioningState"] = "Failed"
	}
	return &result{r.id, w.view(r)}, err
}
