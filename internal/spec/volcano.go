package spec

// Volcano is the batch scheduler.
type Volcano struct {
	// Installs Volcano. Turning it off deletes every job.
	Enabled bool `json:"enabled" default:"true"`
	// Copies of each of Volcano's programs. Above 1, they elect a leader.
	Replicas int `json:"replicas" only:"volcano" default:"1" range:"1 100"`
	// How queues share the cluster: by `weight`, or by `deserved` amounts in a tree.
	Sharing string `json:"sharing" only:"volcano" default:"weights" choices:"weights capacity"`
	// Fills one node before taking the next, so that whole nodes stay free.
	Binpack bool `json:"binpack" only:"volcano" default:"true"`
	// Lets a queue take its share back, and a job of high priority displace one of low.
	Preemption bool `json:"preemption" only:"volcano"`
	// Queues, by name. `default` tunes the one that Volcano makes itself.
	Queues map[string]Queue `json:"queues" only:"volcano" most:"1000"`
}

// The values of Volcano.Sharing, the queues that Volcano makes itself, and the GPUs' resource name.
const (
	SharingWeights  = "weights"
	SharingCapacity = "capacity"
	DefaultQueue    = "default"
	RootQueue       = "root"
	GPUResource     = "nvidia.com/gpu"
)

// Resources maps resource names to Kubernetes quantities.
type Resources map[string]string

// Queue is a share of the cluster.
type Queue struct {
	// The queue's share, against the other queues' weights.
	Weight int `json:"weight" only:"weights" default:"1" range:"1 65535"`
	// The most that the queue may use, such as `{cpu: 64, memory: 256Gi, nvidia.com/gpu: 4}`.
	Capability Resources `json:"capability" form:"amount"`
	// What is held for the queue even while it is idle.
	Guarantee Resources `json:"guarantee" form:"amount"`
	// What the queue gets back when it is busy. Unset, it is filled from `guarantee`.
	Deserved Resources `json:"deserved" only:"capacity" form:"amount"`
	// The queue above this one.
	Parent string `json:"parent" only:"capacity"`
	// Queues of higher priority are served first.
	Priority int `json:"priority" default:"0" range:"0 2147483647"`
	// Lets other queues take back what this one has borrowed.
	Reclaimable bool `json:"reclaimable" default:"true"`
}
