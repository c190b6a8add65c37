package deployed

import (
	"encoding/json"
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"caldera/internal/spec"
)

// format is the version of record. Every later Caldera must go on reading this one.
const format = 1

// The components whose outputs hold the bookkeeping. The engine keeps a component's outputs until a run replaces them.
var (
	startRef      = Ref{"caldera:index:Deployment", "caldera"}
	protectionRef = Ref{"caldera:index:Protection", "protection"}
	completionRef = Ref{"caldera:index:Completion", "completion"}
)

// record is what a run writes before it changes anything.
type record struct {
	Format int `json:"format"`
	Run    int `json:"run"`
	// Wanted is the run's own spec, and Before what was deployed when it began, if that differs.
	Wanted json.RawMessage `json:"wanted"`
	Before json.RawMessage `json:"before,omitempty"`
	// These two show later whether the run got as far as the cluster and the registry's plan.
	ClusterUID string `json:"clusterUid"`
	PlanID     string `json:"planId"`
}

// Stack is what the earlier runs left behind.
type Stack struct {
	Resources
	last record
	// Specs holds what may be deployed: nothing before the first run, one spec after a whole run,
	// and two after a run that stopped part-way (its start, then its goal).
	Specs []spec.Spec
}

// Read reads the state of the running stack.
func Read(ctx *pulumi.Context) (*Stack, error) {
	resources, err := readResources(ctx)
	if err != nil {
		return nil, err
	}
	return Open(resources)
}

// Open works out what is deployed from the outputs of a stack's resources.
func Open(resources Resources) (*Stack, error) {
	stack := &Stack{Resources: resources}
	text := resources.Text(startRef, "record")
	if text == "" {
		return stack, nil
	}
	if err := json.Unmarshal([]byte(text), &stack.last); err != nil {
		return nil, fmt.Errorf("reading the record of the last deploy: %w", err)
	}
	if stack.last.Format > format {
		return nil, fmt.Errorf("a newer Caldera deployed this stack (record format %d, this one reads %d); upgrade Caldera", stack.last.Format, format)
	}
	var wanted spec.Spec
	if err := json.Unmarshal(stack.last.Wanted, &wanted); err != nil {
		return nil, fmt.Errorf("reading the spec of the last deploy: %w", err)
	}
	before := wanted
	if stack.last.Before != nil {
		before = spec.Spec{}
		if err := json.Unmarshal(stack.last.Before, &before); err != nil {
			return nil, fmt.Errorf("reading the spec before the last deploy: %w", err)
		}
	}
	stack.Specs = stack.resolve(before, wanted)
	return stack, nil
}

func (s *Stack) completed() bool { return s.value(completionRef, "run") == float64(s.last.Run) }

// Sent returns the digest that the last run noted for a resource's inputs, or "" if that run did not finish.
func (s *Stack) Sent(name string) string {
	if !s.completed() {
		return ""
	}
	return s.Text(completionRef, "inputs."+name)
}

// Begin records that a run toward wanted has started. The component that it returns is the parent of all
// the others, so a destroy that fails half-way leaves the record in place.
func (s *Stack) Begin(ctx *pulumi.Context, wanted spec.Spec) (pulumi.Resource, error) {
	next := record{Format: format, Run: s.last.Run + 1, ClusterUID: s.clusterUID(), PlanID: s.planID()}
	var err error
	if next.Wanted, err = encode(wanted); err != nil {
		return nil, err
	}
	if len(s.Specs) > 0 {
		if next.Before, err = encode(s.Specs[0]); err != nil {
			return nil, err
		}
	}
	if string(next.Before) == string(next.Wanted) {
		next.Before = nil
	}
	text, err := json.Marshal(next)
	if err != nil {
		return nil, err
	}
	// A secret, because a user may have encrypted any key.
	return note(ctx, startRef, pulumi.Map{"record": pulumi.ToSecret(string(text))})
}

// NoteProtection records cluster.protect, once the resources that it guards have taken it.
func (s *Stack) NoteProtection(ctx *pulumi.Context, root pulumi.Resource, protect bool, guarded []pulumi.CustomResource) error {
	_, err := note(ctx, protectionRef, pulumi.Map{"protect": once(guarded, protect)}, pulumi.Parent(root))
	return err
}

// NoteCompletion records, once every resource is in place, that the run finished, and the digests for Sent.
func (s *Stack) NoteCompletion(ctx *pulumi.Context, root pulumi.Resource, sent map[string]string, all []pulumi.CustomResource) error {
	outputs := pulumi.Map{"run": once(all, s.last.Run+1), "inputs": pulumi.ToStringMap(sent)}
	_, err := note(ctx, completionRef, outputs, pulumi.Parent(root))
	return err
}

// once yields value when all the resources have been written, and never if one of them fails.
func once(resources []pulumi.CustomResource, value any) pulumi.Output {
	ids := make(pulumi.IDArray, len(resources))
	for i, resource := range resources {
		ids[i] = resource.ID()
	}
	return pulumi.Unsecret(ids.ToIDArrayOutput().ApplyT(func([]pulumi.ID) any { return value }))
}

func note(ctx *pulumi.Context, ref Ref, outputs pulumi.Map, opts ...pulumi.ResourceOption) (pulumi.Resource, error) {
	component := &pulumi.ResourceState{}
	if err := ctx.RegisterComponentResource(ref.Type, ref.Name, component, opts...); err != nil {
		return nil, err
	}
	return component, ctx.RegisterResourceOutputs(component, outputs)
}

// encode leaves the Helm values out, which no judgement needs. Spec's own secrets encode as nothing.
func encode(s spec.Spec) ([]byte, error) {
	for _, chart := range []*spec.Chart{&s.Charts.Volcano, &s.Charts.CCM, &s.Charts.DiskCSI, &s.Charts.GPU} {
		chart.Values = nil
	}
	return json.Marshal(s)
}
