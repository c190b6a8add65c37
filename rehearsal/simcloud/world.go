// Package simcloud simulates Azure, OVHcloud and Harbor as Pulumi resource providers.
//
// Unlike Pulumi's mocks, a World keeps its resources outside Pulumi's state and refuses what the real services
// refuse, so it judges a program's wiring. It shares no code with the program's own checks, with which it would
// only agree. It knows nothing of quotas, stock or permissions.
package simcloud

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"slices"
	"strings"
	"sync"
	"time"

	"google.golang.org/grpc"
)

// The simulated accounts.
const (
	SubscriptionID = "5ab5c819-0000-4000-8000-000000000001"
	TenantID       = "7e4a4700-0000-4000-8000-000000000002"
	DeployerID     = "de9107e8-0000-4000-8000-000000000003" // the Entra object that runs Pulumi
	OVHProject     = "0123456789abcdef0123456789abcdef"     // any other project id is accepted too
)

// World holds the simulated clouds. It is safe for concurrent use.
type World struct {
	ctx      context.Context // ends on Close; a cloud finishes its work even if its client dies
	cancel   context.CancelFunc
	servers  []*grpc.Server
	ports    map[string]int // by Pulumi package
	machines machines

	mu          sync.Mutex
	records     []*record
	running     []*call
	log         []Operation
	traps       []*Trap
	timeScale   float64
	deployerApp string          // the client id of a deployer that is no user
	serial      int             // the last of the numbers that Harbor and OVH use as ids
	gone        map[string]bool // API server addresses of deleted clusters
	created     map[string]int  // how often each URN was created on OVH
}

// Resource is something that exists in a simulated cloud.
type Resource struct {
	Type    string // the last part of its Pulumi token, such as "AgentPool"
	ID      string
	URN     string // empty unless Pulumi created it
	Outputs map[string]any
}

// Verb is the kind of an Operation.
type Verb string

// The operations that change a cloud.
const (
	Create Verb = "create"
	Update Verb = "update"
	Delete Verb = "delete"
)

// Operation is one request to change a cloud.
type Operation struct {
	Verb       Verb
	Type       string
	URN        string
	ID         string
	Inputs     map[string]any
	Start, End time.Time
	Err        error
}

// Name returns the resource's name in the Pulumi program.
func (o Operation) Name() string { return nameInURN(o.URN) }

// String gives the verb, the type and the name.
func (o Operation) String() string { return fmt.Sprintf("%s %s %s", o.Verb, o.Type, o.Name()) }

// Start serves empty clouds on loopback until Close.
func Start(backend Backend) (*World, error) {
	w := &World{ports: map[string]int{}, gone: map[string]bool{}, created: map[string]int{}}
	w.ctx, w.cancel = context.WithCancel(context.Background())
	w.machines = machines{backend: backend, clusters: map[*record]Cluster{}, pools: map[*record]Pool{}}
	for _, p := range []*plugin{azurePlugin(), ovhPlugin(), harborPlugin(), kubernetesPlugin()} {
		listener, err := new(net.ListenConfig).Listen(w.ctx, "tcp", "127.0.0.1:0")
		if err != nil {
			w.Close()
			return nil, fmt.Errorf("serving the simulated %s provider: %w", p.name, err)
		}
		server := newServer(w, p)
		w.servers = append(w.servers, server)
		w.ports[p.name] = int(listener.Addr().(*net.TCPAddr).AddrPort().Port())
		go server.Serve(listener) //nolint:errcheck // it returns when Close stops it
	}
	return w, nil
}

// Close stops serving, and abandons operations in progress.
func (w *World) Close() {
	w.cancel()
	for _, server := range w.servers {
		server.Stop()
	}
}

// Env returns the environment that attaches the Pulumi engine to the simulated Azure, OVH and Harbor providers.
// Pass "kubernetes" to replace that provider too, for runs with no control plane.
func (w *World) Env(also ...string) []string {
	var attached []string
	for _, name := range append([]string{"azure-native", "ovh", "harbor"}, also...) {
		attached = append(attached, fmt.Sprintf("%s:%d", name, w.ports[name]))
	}
	return []string{"PULUMI_DEBUG_PROVIDERS=" + strings.Join(attached, ",")}
}

// SetTimeScale makes each operation take that fraction of its real time. The default is 0.
func (w *World) SetTimeScale(scale float64) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.timeScale = scale
}

// Resources lists what exists, by type and id.
func (w *World) Resources() []Resource {
	w.mu.Lock()
	defer w.mu.Unlock()
	var list []Resource
	for _, r := range w.records {
		list = append(list, Resource{Type: r.typ, ID: r.id, URN: r.urn, Outputs: w.view(r)})
	}
	slices.SortFunc(list, func(a, b Resource) int { return cmp.Or(cmp.Compare(a.Type, b.Type), cmp.Compare(a.ID, b.ID)) })
	return list
}

// Log lists the finished operations, refused ones included, in the order in which they ended.
func (w *World) Log() []Operation {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.log)
}

// Idle reports whether no operation is in progress.
func (w *World) Idle() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return len(w.running) == 0
}

// Remove deletes a resource and all that it holds behind Pulumi's back, as a cloud's console does.
func (w *World) Remove(resource Resource) error {
	w.mu.Lock()
	r := w.first(resource.Type, func(r *record) bool { return r.id == resource.ID && r.urn == resource.URN })
	if r != nil {
		w.drop(r)
	}
	w.mu.Unlock()
	if r == nil {
		return fmt.Errorf("no %s has the id %s", resource.Type, resource.ID)
	}
	return w.syncMachines(w.ctx)
}

// record is the World's own copy of a resource.
type record struct {
	typ, id, urn string
	kind         *kind // nil if no provider made it
	in, out      props
	parent       *record   // deleting the parent deletes this too
	uses         []*record // these cannot be deleted while this exists
	creating     bool

	cluster *Cluster
	access  Access
	pool    *Pool
}

// within reports whether r is ancestor, or is deleted along with it.
func (r *record) within(ancestor *record) bool {
	return r != nil && (r == ancestor || r.parent.within(ancestor))
}

// all returns the records of a type that match. The empty type stands for every type.
func (w *World) all(typ string, match func(*record) bool) []*record {
	var found []*record
	for _, r := range w.records {
		if (typ == "" || r.typ == typ) && match(r) {
			found = append(found, r)
		}
	}
	return found
}

func (w *World) first(typ string, match func(*record) bool) *record {
	if found := w.all(typ, match); len(found) > 0 {
		return found[0]
	}
	return nil
}

// byID ignores case, as Azure does. The other clouds' ids are all lower case.
func (w *World) byID(typ, id string) *record {
	return w.first(typ, func(r *record) bool { return strings.EqualFold(r.id, id) })
}

func (w *World) children(typ string, parent *record) []*record {
	return w.all(typ, func(r *record) bool { return r.parent == parent })
}

// userOf returns a record that needs r, or something in r, and would outlive it.
func (w *World) userOf(r *record) *record {
	return w.first("", func(other *record) bool {
		return !other.within(r) && slices.ContainsFunc(other.uses, func(used *record) bool { return used.within(r) })
	})
}

func (w *World) drop(r *record) {
	w.records = slices.DeleteFunc(w.records, func(other *record) bool {
		if other.within(r) && other.access.Server != "" {
			w.gone[other.access.Server] = true
		}
		return other.within(r)
	})
}

// view returns what the cloud reports about r now.
func (w *World) view(r *record) props {
	out := r.out.clone()
	if r.kind != nil && r.kind.live != nil {
		r.kind.live(w, r, out)
	}
	return out
}

func (w *World) nextSerial() int {
	w.serial++
	return w.serial
}
