package simcloud

import "context"

// Backend stands in for the machines behind a managed cluster. The World calls it, one call at a time and with no
// lock held, whenever a cluster or a pool appears, changes or goes.
type Backend interface {
	// CreateCluster starts an empty control plane, and says how to reach it.
	CreateCluster(ctx context.Context, cluster Cluster) (Access, error)
	// DeleteCluster discards the control plane. Its pools have been removed by then.
	DeleteCluster(ctx context.Context, cluster Cluster) error
	// SetPool makes the pool's nodes match its description, whether it is new or not.
	SetPool(ctx context.Context, pool Pool) error
	// RemovePool deletes the pool's nodes.
	RemovePool(ctx context.Context, pool Pool) error
}

// Cluster is a managed cluster.
type Cluster struct {
	ID    string // the cloud's id; on AKS a replacement can have the same one
	Cloud string // "aks" or "ovh"
	Name  string
	Entra bool // its kubeconfig runs kubelogin in place of holding a credential
}

// Access is what goes into a cluster's kubeconfig. Certificates and keys are PEM.
type Access struct {
	Server     string
	CA         []byte
	ClientCert []byte // with ClientKey; or Token
	ClientKey  []byte
	Token      string
}

// Pool is a node pool as the cloud runs it, with the labels and taints that the cloud adds.
type Pool struct {
	ID        string // unique among pools
	ClusterID string
	Name      string
	Size      string

	CPU, MemoryMiB, GPUs int // one node's capacity
	// ReservedMilliCPU and ReservedMemoryMiB are what the cloud keeps from pods on each node.
	ReservedMilliCPU, ReservedMemoryMiB int
	MaxPods                             int

	Count, Min, Max int // without Autoscale, Min and Max equal Count
	Autoscale       bool

	Labels map[string]string
	Taints []Taint
	Zones  []string // values of topology.kubernetes.io/zone, over which the nodes are spread
}

// Taint is a Kubernetes node taint.
type Taint struct{ Key, Value, Effect string }

// NoMachines is the Backend for runs in which nothing talks to the cluster. Its address is a closed loopback port.
type NoMachines struct{}

// CreateCluster implements Backend.
func (NoMachines) CreateCluster(context.Context, Cluster) (Access, error) {
	return Access{Server: "https://127.0.0.1:1/" + newUUID(), Token: newPassword()}, nil
}

// DeleteCluster implements Backend.
func (NoMachines) DeleteCluster(context.Context, Cluster) error { return nil }

// SetPool implements Backend.
func (NoMachines) SetPool(context.Context, Pool) error { return nil }

// RemovePool implements Backend.
func (NoMachines) RemovePool(context.Context, Pool) error { return nil }
