package cluster

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"caldera/rehearsal/internal/kube"
	"caldera/rehearsal/simcloud"
)

const (
	poolLabel      = "rehearsal.caldera/pool"
	zoneLabel      = "topology.kubernetes.io/zone"
	gpusAnnotation = "rehearsal.caldera/gpus" // fitted, but not offered to pods until a device plugin runs
	nodesPath      = "/api/v1/nodes"
	// UninitializedTaint is on the nodes of a self-managed cluster until a cloud controller manager runs.
	UninitializedTaint = "node.cloudprovider.kubernetes.io/uninitialized"
)

// poolKey is a label value for the pool's id, which is too long to be one.
func poolKey(pool simcloud.Pool) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(pool.ID)))[:8] }

// SetPool adds, changes and removes nodes until they match the pool. The least busy nodes go first.
func (c *Cluster) SetPool(ctx context.Context, pool simcloud.Pool) error {
	c.nodesMu.Lock()
	defer c.nodesMu.Unlock()
	nodes, err := kube.List[kube.Node](ctx, c.API, nodesPath+"?labelSelector="+poolLabel+"="+poolKey(pool))
	if err != nil {
		return err
	}
	if len(nodes) > pool.Count {
		if nodes, err = c.shrink(ctx, nodes, pool.Count); err != nil {
			return err
		}
	}
	present := map[string]kube.Node{}
	for _, node := range nodes {
		present[node.Metadata.Name] = node
	}
	for index, missing := 0, pool.Count-len(nodes); err == nil && (missing > 0 || len(present) > 0); index++ {
		if node, exists := present[nodeName(pool, index)]; exists {
			delete(present, node.Metadata.Name)
			err = c.updateNode(ctx, node, pool, index)
		} else if missing > 0 {
			missing--
			err = c.createNode(ctx, pool, index)
		} else if index > maxNodeIndex {
			break
		}
	}
	return err
}

// maxNodeIndex ends the search for a node that carries a pool's label but not one of its names.
const maxNodeIndex = 10000

func nodeName(pool simcloud.Pool, index int) string {
	return fmt.Sprintf("%s-%s-%d", strings.ToLower(pool.Name), poolKey(pool)[:4], index)
}

func nodeLabels(pool simcloud.Pool, index int) map[string]string {
	labels := map[string]string{
		poolLabel:                poolKey(pool),
		"kubernetes.io/hostname": nodeName(pool, index),
		"kubernetes.io/os":       "linux",
		"kubernetes.io/arch":     "amd64",
	}
	if len(pool.Zones) > 0 {
		labels[zoneLabel] = pool.Zones[index%len(pool.Zones)]
	}
	maps.Copy(labels, pool.Labels)
	return labels
}

func nodeTaints(pool simcloud.Pool) []kube.Taint {
	var taints []kube.Taint
	for _, taint := range pool.Taints {
		taints = append(taints, kube.Taint(taint))
	}
	return taints
}

// allocatable is what one of the pool's nodes offers to pods, in thousandths.
func allocatable(pool simcloud.Pool) map[string]int64 {
	return map[string]int64{
		"cpu":               int64(pool.CPU*1000 - pool.ReservedMilliCPU),
		"memory":            int64(pool.MemoryMiB-pool.ReservedMemoryMiB) << 20 * 1000,
		"ephemeral-storage": diskGiB << 30 * 1000,
		"pods":              int64(pool.MaxPods) * 1000,
		kube.GPU:            int64(pool.GPUs) * 1000,
	}
}

const diskGiB = 100

func (c *Cluster) createNode(ctx context.Context, pool simcloud.Pool, index int) error {
	offered := map[string]string{}
	for name, amount := range allocatable(pool) {
		if name != kube.GPU || (amount > 0 && c.devicePlugin) {
			offered[name] = fmt.Sprintf("%dm", amount)
		}
	}
	offered["memory"] = fmt.Sprintf("%dMi", pool.MemoryMiB-pool.ReservedMemoryMiB)
	capacity := maps.Clone(offered)
	capacity["cpu"], capacity["memory"] = strconv.Itoa(pool.CPU), fmt.Sprintf("%dMi", pool.MemoryMiB)
	return c.API.Create(ctx, nodesPath, kube.Object{
		"metadata": kube.Object{
			"name": nodeName(pool, index), "labels": nodeLabels(pool, index),
			"annotations": kube.Object{gpusAnnotation: strconv.Itoa(pool.GPUs)},
		},
		"spec": kube.Object{"taints": nodeTaints(pool)},
		"status": kube.Object{
			"capacity": capacity, "allocatable": offered,
			"nodeInfo": kube.Object{"kubeletVersion": "simulated", "operatingSystem": "linux", "architecture": "amd64"},
		},
	}, nil)
}

func (c *Cluster) updateNode(ctx context.Context, node kube.Node, pool simcloud.Pool, index int) error {
	wanted := nodeLabels(pool, index)
	if maps.Equal(node.Metadata.Labels, wanted) && slices.Equal(node.Spec.Taints, nodeTaints(pool)) {
		return nil
	}
	labels := kube.Object{}
	for key := range node.Metadata.Labels {
		labels[key] = nil
	}
	for key, value := range wanted {
		labels[key] = value
	}
	return c.API.Patch(ctx, nodesPath+"/"+node.Metadata.Name,
		kube.Object{"metadata": kube.Object{"labels": labels}, "spec": kube.Object{"taints": nodeTaints(pool)}})
}

// shrink deletes nodes, with their pods, and returns the count that are left.
func (c *Cluster) shrink(ctx context.Context, nodes []kube.Node, count int) ([]kube.Node, error) {
	pods, err := c.activePods(ctx)
	if err != nil {
		return nil, err
	}
	load := workloadByNode(pods)
	slices.SortStableFunc(nodes, func(a, b kube.Node) int { return cmp.Compare(load[b.Metadata.Name], load[a.Metadata.Name]) })
	gone := map[string]bool{}
	var errs []error
	for _, node := range nodes[count:] {
		gone[node.Metadata.Name] = true
		errs = append(errs, c.API.Delete(ctx, nodesPath+"/"+node.Metadata.Name))
	}
	for _, pod := range pods {
		if gone[pod.Spec.NodeName] {
			errs = append(errs, c.API.Delete(ctx, "/api/v1/namespaces/"+pod.Metadata.Namespace+"/pods/"+pod.Metadata.Name))
		}
	}
	return nodes[:count], errors.Join(errs...)
}

func (c *Cluster) activePods(ctx context.Context) ([]kube.Pod, error) {
	return kube.List[kube.Pod](ctx, c.API, "/api/v1/pods?resourceVersion=0&fieldSelector=status.phase!=Succeeded,status.phase!=Failed")
}

// workloadByNode counts the pods that keep each node in use.
func workloadByNode(pods []kube.Pod) map[string]int {
	load := map[string]int{}
	for _, pod := range pods {
		if !pod.Daemon() {
			load[pod.Spec.NodeName]++
		}
	}
	return load
}
