package cluster

import (
	"context"
	"errors"
	"slices"
	"time"

	"caldera/rehearsal/internal/kube"
	"caldera/rehearsal/simcloud"
)

// Autoscaler is a simulated cluster autoscaler, and no smarter than the real one: it knows nothing of gangs or
// queues, and adds a node only for a pod that is marked unschedulable and fits no present node.
type Autoscaler struct {
	Cluster *Cluster
	// Scale asks the cloud for a new node count.
	Scale func(ctx context.Context, poolID string, count int) error
	// ScaleDownAfter is how long a node must be without work before it goes.
	ScaleDownAfter time.Duration

	idleSince map[string]time.Time // by node
}

// Scan looks at the cluster once, and resizes the pools that need it.
func (a *Autoscaler) Scan(ctx context.Context, pools []simcloud.Pool) error {
	if !slices.ContainsFunc(pools, func(p simcloud.Pool) bool { return p.Autoscale }) {
		return nil
	}
	pods, err := a.Cluster.activePods(ctx)
	if err != nil {
		return err
	}
	nodes, err := kube.List[kube.Node](ctx, a.Cluster.API, nodesPath)
	if err != nil {
		return err
	}
	added, idle := nodesToAdd(pools, nodes, pods), a.idleNodes(nodes, pods)
	for _, pool := range pools {
		count := pool.Count + added[pool.ID]
		if len(added) == 0 {
			count = max(pool.Min, pool.Count-idle[poolKey(pool)])
		}
		if pool.Autoscale && count != pool.Count {
			err = errors.Join(err, a.Scale(ctx, pool.ID, count))
		}
	}
	return err
}

// idleNodes counts, by pool key, the nodes that have been without work for long enough.
func (a *Autoscaler) idleNodes(nodes []kube.Node, pods []kube.Pod) map[string]int {
	load, since, idle := workloadByNode(pods), map[string]time.Time{}, map[string]int{}
	for _, node := range nodes {
		if load[node.Metadata.Name] > 0 {
			continue
		}
		start, known := a.idleSince[node.Metadata.UID]
		if !known {
			start = time.Now()
		}
		since[node.Metadata.UID] = start
		if time.Since(start) > a.ScaleDownAfter {
			idle[node.Metadata.Labels[poolLabel]]++
		}
	}
	a.idleSince = since
	return idle
}

// room is a node, present or planned, with what it still has free.
type room struct {
	labels map[string]string
	taints []kube.Taint
	free   map[string]int64
}

func (r *room) fits(pod kube.Pod) bool {
	for name, amount := range pod.Requests() {
		if amount > r.free[name] {
			return false
		}
	}
	return pod.Accepts(r.labels, r.taints)
}

func (r *room) take(pod kube.Pod) {
	for name, amount := range pod.Requests() {
		r.free[name] -= amount
	}
}

// nodesToAdd packs the unschedulable pods onto the present nodes, then onto new ones, and counts those by pool id.
func nodesToAdd(pools []simcloud.Pool, nodes []kube.Node, pods []kube.Pod) map[string]int {
	rooms, added := presentRooms(pools, nodes, pods), map[string]int{}
	for _, pod := range pods {
		if !pod.Unschedulable() {
			continue
		}
		if i := slices.IndexFunc(rooms, func(r *room) bool { return r.fits(pod) }); i >= 0 {
			rooms[i].take(pod)
			continue
		}
		for _, pool := range pools {
			count := pool.Count + added[pool.ID]
			next := &room{nodeLabels(pool, count), nodeTaints(pool), allocatable(pool)}
			if pool.Autoscale && count < pool.Max && next.fits(pod) {
				next.take(pod)
				rooms = append(rooms, next)
				added[pool.ID]++
				break
			}
		}
	}
	return added
}

// presentRooms sizes each node by its pool, so that one whose GPUs are not offered yet counts as on its way.
func presentRooms(pools []simcloud.Pool, nodes []kube.Node, pods []kube.Pod) []*room {
	byKey, byName := map[string]simcloud.Pool{}, map[string]*room{}
	for _, pool := range pools {
		byKey[poolKey(pool)] = pool
	}
	var rooms []*room
	for _, node := range nodes {
		r := &room{node.Metadata.Labels, node.Spec.Taints, allocatable(byKey[node.Metadata.Labels[poolLabel]])}
		rooms, byName[node.Metadata.Name] = append(rooms, r), r
	}
	for _, pod := range pods {
		if r := byName[pod.Spec.NodeName]; r != nil {
			r.take(pod)
		}
	}
	return rooms
}
