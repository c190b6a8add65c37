package rehearsal

import (
	"context"

	"caldera/rehearsal/internal/cluster"
	"caldera/rehearsal/simcloud"
)

const existingID = "existing"

// unreachable is the kubeconfig of an existing cluster where nothing talks to it.
const unreachable = `{"apiVersion": "v1", "kind": "Config", "current-context": "none",
"clusters": [{"name": "none", "cluster": {"server": "https://127.0.0.1:1"}}],
"users": [{"name": "none", "user": {"token": "simulated"}}],
"contexts": [{"name": "none", "context": {"cluster": "none", "user": "none"}}]}`

// existingCluster returns the kubeconfig of the cluster that `cloud: existing` deploys to, and starts it if need be.
// Its nodes wait for a cloud controller manager if the stack is to install one.
func (e *Env) existingCluster(ctx context.Context, externalCloudProvider bool) (string, error) {
	if e.machines == nil {
		return unreachable, nil
	}
	if running := e.machines.find(existingID); running != nil {
		return string(running.Kubeconfig()), nil
	}
	if _, err := e.machines.CreateCluster(ctx, simcloud.Cluster{ID: existingID}); err != nil {
		return "", err
	}
	const role = "node-role.kubernetes.io/control-plane"
	for _, pool := range []simcloud.Pool{
		{Name: "controlplane", Count: 1, Labels: map[string]string{role: ""}, Taints: []simcloud.Taint{{Key: role, Effect: "NoSchedule"}}},
		{Name: "worker", Count: 2},
	} {
		pool.ID, pool.ClusterID, pool.CPU, pool.MemoryMiB, pool.MaxPods = pool.Name, existingID, 4, 16<<10, 110
		if externalCloudProvider {
			pool.Taints = append(pool.Taints, simcloud.Taint{Key: cluster.UninitializedTaint, Value: "true", Effect: "NoSchedule"})
		}
		if err := e.machines.SetPool(ctx, pool); err != nil {
			return "", err
		}
	}
	return string(e.machines.find(existingID).Kubeconfig()), nil
}
