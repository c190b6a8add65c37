package simcloud

import (
	"context"
	"encoding/base64"
	"fmt"
	"reflect"
	"sync"

	"go.yaml.in/yaml/v3"
)

// machines remembers what the Backend has been told.
type machines struct {
	mu       sync.Mutex // taken before World.mu
	backend  Backend
	clusters map[*record]Cluster
	pools    map[*record]Pool
}

// Pools lists the node pools that have machines behind them.
func (w *World) Pools() []Pool {
	w.mu.Lock()
	defer w.mu.Unlock()
	var pools []Pool
	for _, r := range w.all("", (*record).hasNodes) {
		pools = append(pools, *r.pool)
	}
	return pools
}

// ScalePool sets a pool's node count as a cluster autoscaler does: within its limits, and unknown to Pulumi.
func (w *World) ScalePool(ctx context.Context, id string, count int) error {
	if err := w.setCount(id, count); err != nil {
		return err
	}
	return w.syncMachines(ctx)
}

func (w *World) setCount(id string, count int) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	r := w.first("", func(r *record) bool { return r.hasNodes() && r.id == id })
	if r == nil {
		return fmt.Errorf("no pool has the id %s", id)
	}
	if count < r.pool.Min || count > r.pool.Max {
		return fmt.Errorf("pool %s takes %d to %d nodes, not %d", r.pool.Name, r.pool.Min, r.pool.Max, count)
	}
	r.pool.Count = count
	return nil
}

func (r *record) hasNodes() bool { return r.pool != nil && !r.creating && !r.parent.creating }

func (w *World) wantedMachines() (map[*record]Cluster, map[*record]Pool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	clusters, pools := map[*record]Cluster{}, map[*record]Pool{}
	for _, r := range w.records {
		if r.cluster != nil && !r.creating {
			clusters[r] = *r.cluster
		}
		if r.hasNodes() {
			pools[r] = *r.pool
		}
	}
	return clusters, pools
}

// syncMachines tells the Backend of every difference between the records and what it was last told.
func (w *World) syncMachines(ctx context.Context) error {
	m := &w.machines
	m.mu.Lock()
	defer m.mu.Unlock()
	clusters, pools := w.wantedMachines()
	if err := retire(ctx, m.pools, pools, m.backend.RemovePool); err != nil {
		return err
	}
	if err := retire(ctx, m.clusters, clusters, m.backend.DeleteCluster); err != nil {
		return err
	}
	for r, cluster := range clusters {
		if _, exists := m.clusters[r]; exists {
			continue
		}
		access, err := m.backend.CreateCluster(ctx, cluster)
		if err != nil {
			return fmt.Errorf("starting the control plane of %s: %w", cluster.Name, err)
		}
		m.clusters[r] = cluster
		w.mu.Lock()
		r.access = access
		delete(w.gone, access.Server)
		w.mu.Unlock()
	}
	for r, pool := range pools {
		if reflect.DeepEqual(m.pools[r], pool) {
			continue
		}
		if err := m.backend.SetPool(ctx, pool); err != nil {
			return fmt.Errorf("making the nodes of %s: %w", pool.Name, err)
		}
		m.pools[r] = pool
	}
	return nil
}

func retire[T any](ctx context.Context, have, want map[*record]T, remove func(context.Context, T) error) error {
	for r, value := range have {
		if _, wanted := want[r]; wanted {
			continue
		}
		if err := remove(ctx, value); err != nil {
			return fmt.Errorf("removing simulated machines: %w", err)
		}
		delete(have, r)
	}
	return nil
}

// RotateCredentials changes what every cluster's kubeconfig holds from now on.
func (w *World) RotateCredentials(rotate func(Access) Access) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, r := range w.all("", func(r *record) bool { return r.cluster != nil }) {
		r.access = rotate(r.access)
	}
}

var encode = base64.StdEncoding.EncodeToString

// kubeconfig renders a cluster's kubeconfig, leaving out empty fields.
func kubeconfig(r *record) string {
	a, name := r.access, r.cluster.Name
	server := props{"server": a.Server, "certificate-authority-data": encode(a.CA)}
	user := props{"token": a.Token, "client-certificate-data": encode(a.ClientCert), "client-key-data": encode(a.ClientKey)}
	if r.cluster.Entra {
		user = props{"exec": deviceCodeLogin()}
	}
	for _, section := range []props{server, user} {
		for key, value := range section {
			if value == "" {
				delete(section, key)
			}
		}
	}
	text, _ := yaml.Marshal(props{ // strings, maps and lists always encode
		"apiVersion": "v1", "kind": "Config", "current-context": name,
		"clusters": []props{{"name": name, "cluster": server}},
		"users":    []props{{"name": name, "user": user}},
		"contexts": []props{{"name": name, "context": props{"cluster": name, "user": name}}},
	})
	return string(text)
}
