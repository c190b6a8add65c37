package rehearsal_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"caldera/rehearsal"
	"caldera/rehearsal/simcloud"
)

// edits maps dotted keys of a stack file to their new values. A nil removes its key.
type edits map[string]any

func (e edits) apply(t *testing.T, stack string) string {
	t.Helper()
	var file map[string]any
	must(t, yaml.Unmarshal([]byte(stack), &file))
	for path, value := range e {
		section, keys := file, strings.Split("config."+path, ".")
		for _, key := range keys[:len(keys)-1] {
			if section[key] == nil {
				section[key] = map[string]any{}
			}
			section = section[key].(map[string]any)
		}
		if last := keys[len(keys)-1]; value == nil {
			delete(section, last)
		} else {
			section[last] = value
		}
	}
	text, err := yaml.Marshal(file)
	must(t, err)
	return string(text)
}

// liveStack is an environment whose stack file is edited step by step.
type liveStack struct {
	scene
	text *string
}

func sampleStack(t *testing.T, name string) string {
	t.Helper()
	return projectFile(t, "Pulumi."+name+".yaml")
}

func startLive(t *testing.T, options rehearsal.Options) liveStack {
	t.Helper()
	return liveStack{start(t, options), &options.Stack}
}

// startClouds makes an environment without a control plane, for tests in which nothing inside the cluster matters.
func startClouds(t *testing.T, stack string) liveStack {
	t.Helper()
	return startLive(t, rehearsal.Options{Stack: stack, NoCluster: true})
}

// step runs a subtest that builds on the ones before it, so a failure ends the whole test.
func (s liveStack) step(name string, run func(*testing.T, liveStack)) {
	if !s.t.Run(name, func(t *testing.T) { run(t, liveStack{s.in(t), s.text}) }) {
		s.t.FailNow()
	}
}

func (s liveStack) write(text string) {
	s.t.Helper()
	*s.text = text
	s.setStack(text)
}

// edit changes the stack file, and returns what undoes that.
func (s liveStack) edit(e edits) (revert func()) {
	s.t.Helper()
	before := *s.text
	s.write(e.apply(s.t, before))
	return func() { s.write(before) }
}

// run is what one Pulumi command printed, and what it asked of the clouds.
type run struct {
	t          *testing.T
	output     string
	err        error
	operations []simcloud.Operation
}

func (s liveStack) try(args ...string) run {
	before := len(s.World.Log())
	output, err := s.Pulumi(s.t.Context(), args...)
	return run{s.t, output, err, s.World.Log()[before:]}
}

func (s liveStack) tryUp(more ...string) run {
	return s.try(append([]string{"up", "--yes", "--skip-preview"}, more...)...)
}

func (s liveStack) tryDestroy() run {
	return s.try("destroy", "--yes", "--skip-preview", "--ignore-protect")
}

// deploy makes the edits and deploys them.
func (s liveStack) deploy(e edits) run {
	s.t.Helper()
	s.edit(e)
	return s.tryUp().succeeds()
}

func (r run) succeeds() run {
	r.t.Helper()
	must(r.t, r.err)
	for _, op := range r.operations {
		if op.Err != nil {
			r.t.Errorf("%s was refused: %v", op, op.Err)
		}
	}
	return r
}

func (r run) fails(texts ...string) run {
	r.t.Helper()
	if r.err == nil {
		r.t.Fatalf("the command succeeded:\n%s", r.output)
	}
	return r.says(texts...)
}

func (r run) says(texts ...string) run {
	r.t.Helper()
	for _, text := range texts {
		if !strings.Contains(r.output, text) {
			r.t.Fatalf("the output lacks %q:\n%s", text, r.output)
		}
	}
	return r
}

// does holds the run to exactly these operations, each ending before the next starts. Each is given by the start of
// its "verb Type name".
func (r run) does(want ...string) run {
	r.t.Helper()
	matches := slices.EqualFunc(r.operations, want, func(op simcloud.Operation, start string) bool {
		return strings.HasPrefix(op.String(), start)
	})
	if !matches {
		r.t.Fatalf("the clouds were asked to %q, want %q", r.operations, want)
	}
	for i := 1; i < len(r.operations); i++ {
		if earlier, op := r.operations[i-1], r.operations[i]; op.Start.Before(earlier.End) {
			r.t.Errorf("%s started before %s had ended", op, earlier)
		}
	}
	return r
}

// planned returns the steps of a preview that would change something, as "op type name".
func (s liveStack) planned() []string {
	s.t.Helper()
	out, err := s.Command(s.t.Context(), "pulumi", "preview", "--json").Output()
	if err != nil {
		s.t.Fatalf("pulumi preview: %v\n%s", err, out)
	}
	var preview struct {
		Steps []struct {
			Op, URN     string
			DiffReasons []string
		}
	}
	must(s.t, json.Unmarshal(out, &preview))
	var steps []string
	for _, step := range preview.Steps {
		if step.Op != "same" && step.Op != "read" {
			steps = append(steps, fmt.Sprint(step.Op, " ", shortURN(step.URN), " ", step.DiffReasons))
		}
	}
	return steps
}

func shortURN(urn string) string { return urn[strings.LastIndex(urn, "$")+1:] }

func (s liveStack) isSettled() {
	s.t.Helper()
	if steps := s.planned(); len(steps) > 0 {
		s.t.Fatalf("a further preview plans %q", steps)
	}
}

// plansNone fails if a preview has a step whose kind holds one of the words.
func (s liveStack) plansNone(words ...string) {
	s.t.Helper()
	for _, step := range s.planned() {
		op, _, _ := strings.Cut(step, " ")
		if slices.ContainsFunc(words, func(word string) bool { return strings.Contains(op, word) }) {
			s.t.Errorf("the preview plans: %s", step)
		}
	}
}

// inventory lists what exists in the clouds without the ids, so that two deploys compare. A duplicate shows twice.
func (s liveStack) inventory() []string {
	var list []string
	for _, r := range s.World.Resources() {
		list = append(list, r.Type+" "+shortURN(r.URN))
	}
	slices.Sort(list)
	return list
}

func (s liveStack) holds(want []string) {
	s.t.Helper()
	if got := s.inventory(); !slices.Equal(got, want) {
		s.t.Fatalf("the clouds hold:\n  %s\nwant:\n  %s", strings.Join(got, "\n  "), strings.Join(want, "\n  "))
	}
}

// resource returns the one resource of a type.
func (s liveStack) resource(typ string) simcloud.Resource {
	s.t.Helper()
	found := slices.DeleteFunc(s.World.Resources(), func(r simcloud.Resource) bool { return r.Type != typ })
	if len(found) != 1 {
		s.t.Fatalf("the clouds hold %d of type %s, want 1", len(found), typ)
	}
	return found[0]
}

// pool finds a pool as a job does, by its label.
func (s liveStack) pool(key string) simcloud.Pool {
	s.t.Helper()
	found := slices.DeleteFunc(s.World.Pools(), func(p simcloud.Pool) bool { return p.Labels["caldera/pool"] != key })
	if len(found) != 1 {
		s.t.Fatalf("%d pools are labelled %s, want 1", len(found), key)
	}
	return found[0]
}

func (s liveStack) autoscale(key string, count int) {
	s.t.Helper()
	must(s.t, s.World.ScalePool(s.t.Context(), s.pool(key).ID, count))
}

func (s liveStack) hasNodes(key string, want int) {
	s.t.Helper()
	if got := s.pool(key).Count; got != want {
		s.t.Fatalf("the pool %s has %d nodes, want %d", key, got, want)
	}
}

// managedCloud is what differs between the two sample stacks in these tests.
type managedCloud struct {
	name                  string
	clusterType, poolType string
	otherSize             string
	// clusterEdit writes to the cluster in place, and rebuildEdit replaces it.
	clusterEdit, rebuildEdit edits
	rebuildKey               string
}

var managedClouds = []managedCloud{
	{
		name: "aks", clusterType: "ManagedCluster", poolType: "AgentPool", otherSize: "Standard_D16ds_v5",
		clusterEdit: edits{"cluster.tier": "standard"}, rebuildEdit: edits{"network.policy": "calico"}, rebuildKey: "network.policy",
	},
	{
		name: "ovh", clusterType: "Kube", poolType: "KubeNodePool", otherSize: "b3-64",
		clusterEdit: edits{"cluster.name": "renamed"}, rebuildEdit: edits{"cluster.region": "DE1"}, rebuildKey: "cluster.region",
	},
}

func onEachCloud(t *testing.T, test func(*testing.T, managedCloud)) {
	t.Parallel()
	for _, cloud := range managedClouds {
		t.Run(cloud.name, func(t *testing.T) {
			t.Parallel()
			test(t, cloud)
		})
	}
}

// advised returns the first group of a pattern in what a run printed, so that a test can follow the advice.
func advised(t *testing.T, output, pattern string) string {
	t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(output)
	if match == nil {
		t.Fatalf("the output has no %s:\n%s", pattern, output)
	}
	return match[1]
}
