package kube

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/resource"
)

// GPU is the resource name of a GPU.
const GPU = "nvidia.com/gpu"

// Metadata is the part of an object's metadata that the rehearsal reads.
type Metadata struct {
	Name, Namespace, UID string
	Labels, Annotations  map[string]string
	OwnerReferences      []struct{ Kind string }
}

// Node is the part of a node that the rehearsal reads.
type Node struct {
	Metadata Metadata
	Spec     struct{ Taints []Taint }
	Status   struct{ Allocatable map[string]resource.Quantity }
}

// Taint keeps pods off a node.
type Taint struct {
	Key    string `json:"key"`
	Value  string `json:"value,omitempty"`
	Effect string `json:"effect"`
}

// Pod is the part of a pod that the rehearsal reads.
type Pod struct {
	Metadata Metadata
	Spec     struct {
		NodeName, ServiceAccountName string
		NodeSelector                 map[string]string
		Tolerations                  []Toleration
		Containers                   []Container
		Volumes                      []Volume
		Affinity                     struct {
			NodeAffinity struct {
				Required struct{ NodeSelectorTerms []Term } `json:"requiredDuringSchedulingIgnoredDuringExecution"`
			}
		}
	}
	Status struct {
		Phase      string
		Conditions []struct{ Type, Status, Reason, Message string }
	}
}

// Container is one of a pod's containers.
type Container struct {
	Image        string
	Args         []string
	Env          []struct{ Name, Value string }
	VolumeMounts []struct{ Name, MountPath string }
	Resources    struct{ Requests map[string]resource.Quantity }
}

// Volume is one of a pod's volumes.
type Volume struct {
	Name      string
	ConfigMap *struct{ Name string }
	Secret    *struct{ SecretName string }
}

// Toleration lets a pod onto a tainted node.
type Toleration struct{ Key, Operator, Value, Effect string }

// Term is one alternative of a node affinity.
type Term struct {
	MatchExpressions, MatchFields []struct {
		Key, Operator string
		Values        []string
	}
}

// Requests returns what the pod asks of a node, in thousandths, with its own place under "pods".
func (p Pod) Requests() map[string]int64 {
	sum := map[string]int64{"pods": 1000}
	for _, container := range p.Spec.Containers {
		for name, quantity := range container.Resources.Requests {
			sum[name] += quantity.MilliValue()
		}
	}
	return sum
}

// Unschedulable reports whether a scheduler has given the one reason that a cluster autoscaler acts on.
func (p Pod) Unschedulable() bool {
	for _, c := range p.Status.Conditions {
		if c.Type == "PodScheduled" && c.Status == "False" && c.Reason == "Unschedulable" {
			return p.Spec.NodeName == ""
		}
	}
	return false
}

// Daemon reports whether the pod belongs to a DaemonSet, and so keeps no node busy.
func (p Pod) Daemon() bool {
	return len(p.Metadata.OwnerReferences) > 0 && p.Metadata.OwnerReferences[0].Kind == "DaemonSet"
}

// Accepts reports whether the pod's selector, affinity and tolerations allow a node with these labels and taints.
func (p Pod) Accepts(labels map[string]string, taints []Taint) bool {
	for key, value := range p.Spec.NodeSelector {
		if got, ok := labels[key]; !ok || got != value {
			return false
		}
	}
	for _, taint := range taints {
		if taint.Effect != "PreferNoSchedule" && !slices.ContainsFunc(p.Spec.Tolerations, taint.toleratedBy) {
			return false
		}
	}
	terms := p.Spec.Affinity.NodeAffinity.Required.NodeSelectorTerms
	return len(terms) == 0 || slices.ContainsFunc(terms, func(t Term) bool { return t.matches(labels) })
}

func (t Taint) toleratedBy(by Toleration) bool {
	return (by.Effect == "" || by.Effect == t.Effect) && (by.Key == "" || by.Key == t.Key) &&
		(by.Operator == "Exists" || by.Value == t.Value)
}

// matches is false for a term that names a node or compares numbers: no new node is added for those.
func (t Term) matches(labels map[string]string) bool {
	for _, e := range t.MatchExpressions {
		value, exists := labels[e.Key]
		in := exists && slices.Contains(e.Values, value)
		if !map[string]bool{"In": in, "NotIn": !in, "Exists": exists, "DoesNotExist": !exists}[e.Operator] {
			return false
		}
	}
	return len(t.MatchFields) == 0
}
