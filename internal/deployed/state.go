// Package deployed tells a run what the runs before it left behind.
//
// Each run records its spec in the stack's state before it changes anything. The next one reads that record
// together with the outputs of the resources themselves, so the answer holds after a failed or killed update.
// A StackReference would not do: it gives only the stack's outputs, which are written once, at the end.
package deployed

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// ReadToken is the engine's built-in function that returns the outputs of every resource of a stack.
const ReadToken = "pulumi:pulumi:readStackResourceOutputs"

const (
	readTries = 5
	readPause = 100 * time.Millisecond
)

// Ref names a resource by its Pulumi type and name.
type Ref struct{ Type, Name string }

// The types of the resources that stand for a part of the spec.
const (
	AKSCluster  = "azure-native:containerservice/v20250101:ManagedCluster"
	AKSPool     = "azure-native:containerservice/v20250101:AgentPool"
	OVHCluster  = "ovh:CloudProject/kube:Kube"
	OVHPool     = "ovh:CloudProject/kubeNodePool:KubeNodePool"
	ovhRegistry = "ovh:CloudProject/containerRegistry:ContainerRegistry"
)

// Resources holds the outputs of a stack's resources.
type Resources map[Ref]map[string]any

func readResources(ctx *pulumi.Context) (Resources, error) {
	name := ctx.Stack()
	// Self-managed backends have one nameless organization, and the older ones take no qualified name.
	if org := ctx.Organization(); org != "" && org != "organization" {
		name = org + "/" + ctx.Project() + "/" + name
	}
	var stack struct {
		Outputs map[string]map[string]any `pulumi:"outputs"`
	}
	var err error
	// The engine is saving the stack's own resource meanwhile, and a file backend can be caught half-written.
	for try := range readTries {
		time.Sleep(time.Duration(try) * readPause)
		// Unlike Invoke, this takes an answer that holds secrets.
		if _, err = ctx.InvokePackageRaw(ReadToken, map[string]any{"stackName": name}, &stack, ""); err == nil {
			break
		}
	}
	if err != nil {
		return nil, fmt.Errorf("reading what stack %s has deployed: %w", name, err)
	}
	resources := make(Resources, len(stack.Outputs))
	for urn, resource := range stack.Outputs {
		kind, _ := resource["type"].(string)
		outputs, _ := resource["outputs"].(map[string]any)
		resources[Ref{kind, urn[strings.LastIndex(urn, "::")+2:]}] = outputs
	}
	return resources, nil
}

// Has reports whether the resource is in the state.
func (r Resources) Has(ref Ref) bool {
	_, ok := r[ref]
	return ok
}

// Text returns the string output at a dotted path, or "" if there is none. In a list, a step is an index or an entry's name.
func (r Resources) Text(ref Ref, path string) string {
	text, _ := r.value(ref, path).(string)
	return text
}

func (r Resources) value(ref Ref, path string) any {
	var value any = r[ref]
	for step := range strings.SplitSeq(path, ".") {
		switch container := value.(type) {
		case map[string]any:
			value = container[step]
		case []any:
			i, err := strconv.Atoi(step)
			if err != nil {
				i = slices.IndexFunc(container, func(entry any) bool {
					fields, _ := entry.(map[string]any)
					return fields["name"] == step
				})
			}
			if i < 0 || i >= len(container) {
				return nil
			}
			value = container[i]
		default:
			return nil
		}
	}
	return value
}
