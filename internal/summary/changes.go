package summary

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"caldera/internal/spec"
)

// action is what happens to a resource. The gravest comes first.
type action int

const (
	remove action = iota
	replace
	create
	update
	adopt
	forget
	actionCount
)

var verbs = [actionCount]string{"delete", "replace", "create", "update", "import", "drop from state"}

// actions leaves out the steps that change nothing: same, read, refresh and their like.
var actions = map[string]action{
	"delete": remove, "create": create, "update": update, "import": adopt,
	"replace": replace, "create-replacement": replace, "delete-replaced": replace, "import-replacement": replace,
}

// change is all the steps of one resource.
type change struct {
	action     action
	kind, name string
	properties []string // those that cause it
	successor  string   // the pool that takes a deleted one's place
}

// changes groups the resources by action, each group in the order of its names.
func (p Preview) changes() (groups [actionCount][]change) {
	byURN := map[string]change{}
	successors := p.newPools()
	for _, s := range p.steps {
		a, changes := actions[s.Op]
		if !changes {
			continue
		}
		c, seen := byURN[s.URN]
		if !seen || a < c.action {
			c.action = a
		}
		c.kind, c.name = splitURN(s.URN)
		c.properties = append(c.properties, s.causes(a)...)
		if a == remove && s.OldState.RetainOnDelete {
			c.action = forget
		} else if next, ok := successors[s.OldState.pool()]; ok && a == remove {
			_, c.successor = splitURN(next.URN)
			c.properties = fixedFieldsThatDiffer(s.OldState, next.NewState)
		}
		byURN[s.URN] = c
	}
	for _, urn := range slices.Sorted(maps.Keys(byURN)) {
		c := byURN[urn]
		slices.Sort(c.properties)
		c.properties = slices.Compact(c.properties)
		groups[c.action] = append(groups[c.action], c)
	}
	// A replacement with a cause of its own goes before those that follow from it.
	slices.SortStableFunc(groups[replace], func(a, b change) int { return min(len(b.properties), 1) - min(len(a.properties), 1) })
	return groups
}

// causes prefers the provider's exact paths to the engine's top-level keys.
func (s step) causes(a action) []string {
	var paths []string
	for path, diff := range s.DetailedDiff {
		if a != replace || strings.HasSuffix(diff.Kind, "-replace") {
			paths = append(paths, path)
		}
	}
	switch {
	case len(paths) > 0:
		return paths
	case a == replace:
		return s.ReplaceReasons
	}
	return s.DiffReasons
}

// splitURN takes `urn:pulumi:stack::project::parent$package:module:Type::name` to `Type` and `name`.
func splitURN(urn string) (kind, name string) {
	parts := strings.SplitN(urn, "::", 4)
	if len(parts) < 4 {
		return "resource", urn
	}
	token := parts[2][strings.LastIndex(parts[2], "$")+1:]
	if provider, ok := strings.CutPrefix(token, "pulumi:providers:"); ok {
		return provider + " provider", parts[3]
	}
	return token[strings.LastIndex(token, ":")+1:], parts[3]
}

// newPools finds the pools that are created, by their key in the stack file. An edit to a fixed field
// gives a pool a new name, so the engine sees a create and a delete, and names no cause.
func (p Preview) newPools() map[string]step {
	pools := map[string]step{}
	for _, s := range p.steps {
		if key := s.NewState.pool(); s.Op == "create" && key != "" {
			pools[key] = s
		}
	}
	return pools
}

// pool returns the key in a node pool's labels, or "" for any other resource.
func (s state) pool() string {
	var aks map[string]string
	var ovh struct {
		Metadata struct{ Labels map[string]string }
	}
	// Other resources lack these inputs, or give them another shape: either way there is no label.
	_ = json.Unmarshal(s.Inputs["nodeLabels"], &aks)
	_ = json.Unmarshal(s.Inputs["template"], &ovh)
	return cmp.Or(aks[spec.PoolLabel], ovh.Metadata.Labels[spec.PoolLabel])
}

func fixedFieldsThatDiffer(old, next state) []string {
	fields := []string{"vmSize", "scaleSetPriority", "maxPods", "osDiskSizeGB", "enableEncryptionAtHost",
		"availabilityZones", "flavorName", "antiAffinity", "monthlyBilled"}
	return slices.DeleteFunc(fields, func(name string) bool { return bytes.Equal(old.Inputs[name], next.Inputs[name]) })
}
