package simcloud

import (
	"errors"
	"slices"
	"strings"
	"sync"
)

// ErrInjected is the error of an operation that a Fault made fail.
var ErrInjected = errors.New("InternalServerError: a fault was injected into the simulated cloud")

// Effect is what a Fault does to its operation.
type Effect int

const (
	// Fail refuses the request, and changes nothing.
	Fail Effect = iota
	// FailLate does the work, then reports an error. Azure's provider records such a resource as half made; the
	// others lose track of it, as after a timeout.
	FailLate
	// Stall accepts the request, and finishes it only after Release, whether or not the engine is still there.
	Stall
	// PoolError makes a new OVH pool come back with status ERROR and no nodes, which its provider calls success.
	PoolError
)

// Fault picks the next operation that matches all of its non-empty fields.
type Fault struct {
	Verb   Verb
	Type   string // as in Operation
	Name   string // the start of the resource's name in the program
	URN    string
	Effect Effect
}

// Trap is an injected Fault. It springs once.
type Trap struct {
	fault            Fault
	sprung, released chan struct{}
	release          sync.Once
}

// Inject sets a trap.
func (w *World) Inject(fault Fault) *Trap {
	w.mu.Lock()
	defer w.mu.Unlock()
	trap := &Trap{fault: fault, sprung: make(chan struct{}), released: make(chan struct{})}
	w.traps = append(w.traps, trap)
	return trap
}

// Sprung is closed once an operation has matched.
func (t *Trap) Sprung() <-chan struct{} { return t.sprung }

// Release lets a stalled operation finish.
func (t *Trap) Release() { t.release.Do(func() { close(t.released) }) }

func (t *Trap) does(effect Effect) bool { return t != nil && t.fault.Effect == effect }

func (f Fault) matches(op Operation) bool {
	return (f.Verb == "" || f.Verb == op.Verb) && (f.Type == "" || f.Type == op.Type) &&
		(f.URN == "" || f.URN == op.URN) && strings.HasPrefix(op.Name(), f.Name)
}

func (w *World) spring(op Operation) *Trap {
	i := slices.IndexFunc(w.traps, func(t *Trap) bool { return t.fault.matches(op) })
	if i < 0 {
		return nil
	}
	trap := w.traps[i]
	w.traps = slices.Delete(w.traps, i, i+1)
	close(trap.sprung)
	return trap
}
