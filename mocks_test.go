package main

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"go.yaml.in/yaml/v3"

	"caldera/internal/deployed"
)

const (
	mockSubscription = "/subscriptions/00000000-0000-4000-8000-000000000001"
	mockRobotSecret  = `robot "secret" \ $1`
	mockClientSecret = `client "secret" \ $1`
	mockKubeconfig   = `
current-context: mock
contexts: [{name: mock, context: {cluster: mock, user: mock}}]
clusters: [{name: mock, cluster: {server: "https://127.0.0.1:1"}}]
users: [{name: mock, user: {token: mock-token}}]
`
	mockEntraKubeconfig = `users: [{name: mock, user: {exec: {command: kubelogin, args: [get-token, --login, devicecode]}}}]`
)

// The stacks in the repository, and the secrets that a user would add to them.
var (
	sampleStacks = []string{
		"Pulumi.aks.yaml", "Pulumi.ovh.yaml", "Pulumi.talos.yaml",
		"examples/stacks/Pulumi.gpu-aks.yaml", "examples/stacks/Pulumi.gpu-ovh.yaml",
		"examples/stacks/Pulumi.hardened.yaml", "examples/stacks/Pulumi.teams.yaml",
	}
	talosSecrets = fmt.Sprintf("{cluster: {kubeconfig: %q}, azure: {clientSecret: %q}}", mockKubeconfig, mockClientSecret)
)

// declared is one resource as the program registered it.
type declared struct {
	kind, name string
	inputs     resource.PropertyMap
	request    *pulumirpc.RegisterResourceRequest
}

// mockRun runs the program on Pulumi's mocks, and keeps what it asked for.
type mockRun struct {
	t       *testing.T
	preview bool
	// outputs adds to, or overrides, what resources of a type return.
	outputs map[string]map[string]any

	lock      sync.Mutex
	resources []*declared
	calls     []pulumi.MockCallArgs
	exports   map[string]internals.UnsafeAwaitOutputResult
}

// deploy runs a stack file, with YAML edits merged over its config, and expects it to succeed.
func deploy(t *testing.T, file string, edits ...string) *mockRun {
	t.Helper()
	run := &mockRun{t: t}
	if err := run.start(file, edits...); err != nil {
		t.Fatal(err)
	}
	return run
}

func (m *mockRun) start(file string, edits ...string) error {
	m.t.Helper()
	config, secretKeys := stackConfig(m.t, file, edits)
	text, _ := json.Marshal(config)
	bin := m.t.TempDir()
	if err := os.WriteFile(filepath.Join(bin, "kubelogin"), nil, 0o755); err != nil {
		m.t.Fatal(err)
	}
	m.t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	m.t.Setenv(pulumi.EnvConfig, string(text))
	return pulumi.RunErr(func(ctx *pulumi.Context) error {
		if m.preview {
			if err := ctx.RegisterStackTransformation(withoutSecrets); err != nil {
				return err
			}
		}
		if err := program(ctx); err != nil {
			return err
		}
		m.exports = map[string]internals.UnsafeAwaitOutputResult{}
		for name, value := range ctx.GetCurrentExportMap() {
			result, err := internals.UnsafeAwaitOutput(ctx.Context(), pulumi.ToOutput(value))
			if err != nil {
				return err
			}
			m.exports[name] = result
		}
		return nil
	}, pulumi.WithMocks("caldera", "test", m), func(info *pulumi.RunInfo) {
		info.Config, info.ConfigSecretKeys, info.DryRun = config, secretKeys, m.preview
	})
}

// withoutSecrets works around Pulumi's mocks, which unlike its engine cannot take a secret that is unknown.
func withoutSecrets(args *pulumi.ResourceTransformationArgs) *pulumi.ResourceTransformationResult {
	switch props := args.Props.(type) {
	case *kubernetes.ProviderArgs:
		props.Kubeconfig = pulumi.Unsecret(props.Kubeconfig.(pulumi.Output)).(pulumi.StringOutput)
	case pulumi.Map:
		for key, value := range props {
			if output, ok := value.(pulumi.Output); ok {
				props[key] = pulumi.Unsecret(output)
			}
		}
	}
	return nil
}

// TestMain keeps the tests from seeing the user's own sign-in.
func TestMain(m *testing.M) {
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "OVH_") || strings.HasPrefix(name, "ARM_") {
			os.Unsetenv(name)
		}
	}
	os.Setenv("OVH_CLOUD_PROJECT_SERVICE", "0f3c9a7be5d14c28a6b1e49d72c05f83")
	os.Setenv("OVH_ENDPOINT", "https://127.0.0.1:1") // no ovh.conf has a section for this one
	os.Setenv("OVH_ACCESS_TOKEN", "mock")
	os.Exit(m.Run())
}

// stackConfig gives a stack file the form in which Pulumi hands it over.
func stackConfig(t *testing.T, file string, edits []string) (config map[string]string, secretKeys []string) {
	t.Helper()
	var stack struct{ Config values }
	if file != "" {
		text, err := os.ReadFile(file)
		if err != nil || yaml.Unmarshal(text, &stack) != nil {
			t.Fatalf("cannot read %s: %v", file, err)
		}
	}
	if file == "Pulumi.talos.yaml" {
		edits = append([]string{talosSecrets}, edits...)
	}
	for _, edit := range edits {
		var over values
		if err := yaml.Unmarshal([]byte(edit), &over); err != nil {
			t.Fatal(err)
		}
		stack.Config = merge(stack.Config, over)
	}
	config = map[string]string{}
	for key, value := range stack.Config {
		if value == nil {
			continue
		}
		if !strings.Contains(key, ":") {
			key = "caldera:" + key
		}
		text, isText := value.(string)
		if !isText {
			encoded, _ := json.Marshal(value)
			text = string(encoded)
		}
		config[key] = text
		if slices.ContainsFunc([]string{`"kubeconfig"`, `"clientSecret"`, `"password"`}, func(s string) bool { return strings.Contains(text, s) }) {
			secretKeys = append(secretKeys, key)
		}
	}
	return config, secretKeys
}

var mockOutputs = map[string]map[string]any{
	"UserAssignedIdentity":  {"principalId": "control-plane-principal"},
	"ManagedCluster":        {"resourceUID": "cluster-uid", "identityProfile": values{"kubeletidentity": values{"objectId": "kubelet-principal"}}},
	"NetworkPrivate":        {"regionsOpenstackIds": values{"GRA11": "openstack-uuid", "EU-WEST-PAR": "openstack-uuid"}},
	"Kube":                  {"kubeconfig": mockKubeconfig},
	"KubeNodePool":          {"status": "READY"},
	"ContainerRegistry":     {"url": "https://harbor.example"},
	"ContainerRegistryUser": {"user": "caldera", "password": "admin-password"},
	"Registry":              {"registryId": 7},
	"RobotAccount":          {"fullName": "robot$research+ci", "secret": mockRobotSecret},
}

func shortType(token string) string { return token[strings.LastIndex(token, ":")+1:] }

func (m *mockRun) NewResource(args pulumi.MockResourceArgs) (string, resource.PropertyMap, error) {
	m.lock.Lock()
	defer m.lock.Unlock()
	m.resources = append(m.resources, &declared{args.TypeToken, args.Name, args.Inputs, args.RegisterRPC})
	state, kind := args.Inputs.Copy(), shortType(args.TypeToken)
	if m.preview {
		return "", resource.PropertyMap{}, nil // the id and every output stay unknown
	}
	maps.Copy(state, resource.NewPropertyMapFromMap(merge(mockOutputs[kind], m.outputs[kind])))
	if strings.HasPrefix(args.TypeToken, "azure-native:") {
		return mockSubscription + "/" + kind + "/" + args.Name, state, nil
	}
	return kind + "/" + args.Name, state, nil
}

func (m *mockRun) Call(args pulumi.MockCallArgs) (resource.PropertyMap, error) {
	m.lock.Lock()
	defer m.lock.Unlock()
	m.calls = append(m.calls, args)
	kubeconfig := mockKubeconfig
	if args.Args.HasValue("format") {
		kubeconfig = mockEntraKubeconfig
	}
	result, known := map[string]values{
		shortType(deployed.ReadToken):       {"outputs": values{}},
		"getCapabilitiesContainerFilter":    {"id": "plan-id"},
		"getClientConfig":                   {"objectId": "deployer"},
		"listManagedClusterUserCredentials": {"kubeconfigs": []any{values{"value": base64.StdEncoding.EncodeToString([]byte(kubeconfig))}}},
	}[shortType(args.Token)]
	if !known {
		return nil, fmt.Errorf("unexpected call of %s", args.Token)
	}
	return resource.NewPropertyMapFromMap(result), nil
}

// find returns the resource named as "Type/name", or nil.
func (m *mockRun) find(id string) *declared {
	for _, r := range m.resources {
		if r.id() == id {
			return r
		}
	}
	return nil
}

func (m *mockRun) get(id string) *declared {
	m.t.Helper()
	r := m.find(id)
	if r == nil {
		m.t.Fatalf("no resource %s among %v", id, m.ids(""))
	}
	return r
}

// ids lists the resources whose "Type/name" starts with prefix.
func (m *mockRun) ids(prefix string) []string {
	var ids []string
	for _, r := range m.resources {
		if strings.HasPrefix(r.id(), prefix) {
			ids = append(ids, r.id())
		}
	}
	slices.Sort(ids)
	return ids
}

// pool returns the pool whose name starts with its key.
func (m *mockRun) pool(key string) *declared {
	m.t.Helper()
	for _, r := range m.resources {
		if strings.HasSuffix(r.kind, "Pool") && strings.TrimSuffix(r.name[:len(r.name)-4], "-") == key {
			return r
		}
	}
	m.t.Fatalf("no pool %s among %v", key, m.ids(""))
	return nil
}

// waitsFor reports whether one resource comes after another, however indirectly.
func (m *mockRun) waitsFor(id, earlier string) bool {
	m.t.Helper()
	m.get(earlier)
	request := m.get(id).request
	urns := slices.Clone(request.GetDependencies())
	if provider := request.GetProvider(); provider != "" {
		urns = append(urns, provider[:strings.LastIndex(provider, "::")])
	}
	for _, urn := range urns {
		next := shortType(string(resource.URN(urn).Type())) + "/" + resource.URN(urn).Name()
		if next == earlier || m.waitsFor(next, earlier) {
			return true
		}
	}
	return false
}

// inOrder expects each resource to wait for the one before it.
func (m *mockRun) inOrder(ids ...string) {
	m.t.Helper()
	for i := 1; i < len(ids); i++ {
		if !m.waitsFor(ids[i], ids[i-1]) {
			m.t.Errorf("%s does not wait for %s", ids[i], ids[i-1])
		}
	}
}

func (r *declared) id() string { return shortType(r.kind) + "/" + r.name }

// plain returns the inputs as JSON would hold them, with secrets revealed.
func (r *declared) plain() values {
	var reveal func(resource.PropertyValue) (any, bool)
	reveal = func(v resource.PropertyValue) (any, bool) {
		if !v.IsSecret() {
			return nil, false
		}
		return v.SecretValue().Element.MapRepl(nil, reveal), true
	}
	return r.inputs.MapRepl(nil, reveal)
}

// at returns the input at a path such as "a > 0 > b".
func (r *declared) at(path string) any {
	var value any = r.plain()
	for step := range strings.SplitSeq(path, " > ") {
		if i, err := strconv.Atoi(step); err == nil {
			list, _ := value.([]any)
			if i >= len(list) {
				return nil
			}
			value = list[i]
		} else {
			object, _ := value.(values)
			value = object[step]
		}
	}
	return value
}

// expect compares inputs with a YAML map of paths to values, in which null means unset.
func (r *declared) expect(t *testing.T, wanted string) {
	t.Helper()
	var paths values
	if err := yaml.Unmarshal([]byte(wanted), &paths); err != nil {
		t.Fatal(err)
	}
	for path, want := range paths {
		if got := r.at(path); jsonText(got) != jsonText(want) {
			t.Errorf("%s: %s is %s, want %s", r.id(), path, jsonText(got), jsonText(want))
		}
	}
}

func jsonText(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func equal(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s is %#v, want %#v", what, got, want)
	}
}
