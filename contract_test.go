package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"caldera/internal/sdk/harbor"
	"caldera/internal/sdk/ovh"
	"caldera/internal/spec"
)

// readReference reads a provider's schema or a chart's list of keys, which are not part of this repository.
func readReference(t *testing.T, path string, into any) {
	t.Helper()
	folder := os.Getenv("CALDERA_REFERENCE")
	if folder == "" {
		t.Skip("set CALDERA_REFERENCE to a folder that holds schemas/ and charts/")
	}
	text, err := os.ReadFile(filepath.Join(folder, path))
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(text, into); err != nil {
		t.Fatal(err)
	}
}

// everyFeature runs stacks that, between them, use every binding and set every Helm value.
func everyFeature(t *testing.T) []*mockRun {
	const taintedSystem = `nodePools: {system: {taints: ["CriticalAddonsOnly=true:NoSchedule"]}}`
	return []*mockRun{
		deploy(t, "Pulumi.ovh.yaml", everyRegistryKey, "cluster: {apiAccess: [203.0.113.7]}"),
		deploy(t, "Pulumi.ovh.yaml", "{cluster: {region: EU-WEST-PAR}, nodePools: {system: {zones: [eu-west-par-a]}, work: {zones: [eu-west-par-b]}}}"),
		deploy(t, "examples/stacks/Pulumi.gpu-ovh.yaml", taintedSystem),
		deploy(t, "examples/stacks/Pulumi.gpu-aks.yaml", taintedSystem, "{storage: {driver: chart}, volcano: {replicas: 2}}"),
		deploy(t, "Pulumi.talos.yaml"),
	}
}

type schemaType struct {
	Type                        string
	Ref                         string `json:"$ref"`
	Secret                      bool
	Items, AdditionalProperties *schemaType
	Properties, InputProperties map[string]*schemaType
	Required, RequiredInputs    []string
	Inputs, Outputs             *schemaType
}

type providerSchema struct {
	Version, PluginDownloadURL  string
	Provider                    *schemaType
	Resources, Functions, Types map[string]*schemaType
}

// bindings gives the Go type of each resource's outputs.
var bindings = map[string]any{
	"Kube": ovh.Kube{}, "KubeNodePool": ovh.KubeNodePool{}, "KubeIpRestrictions": ovh.KubeIpRestrictions{},
	"NetworkPrivate": ovh.NetworkPrivate{}, "NetworkPrivateSubnetV2": ovh.NetworkPrivateSubnetV2{}, "Gateway": ovh.Gateway{},
	"ContainerRegistry": ovh.ContainerRegistry{}, "ContainerRegistryUser": ovh.ContainerRegistryUser{},
	"ContainerRegistryIPRestrictionsManagement": ovh.ContainerRegistryIPRestrictionsManagement{},
	"ContainerRegistryIPRestrictionsRegistry":   ovh.ContainerRegistryIPRestrictionsRegistry{},
	"harbor": harbor.Provider{}, "Project": harbor.Project{}, "Registry": harbor.Registry{}, "RobotAccount": harbor.RobotAccount{},
	"RetentionPolicy": harbor.RetentionPolicy{}, "ImmutableTagRule": harbor.ImmutableTagRule{}, "GarbageCollection": harbor.GarbageCollection{},
}

func TestBindingsMatchTheSchemas(t *testing.T) {
	schemas := map[string]*providerSchema{"ovh": {}, "harbor": {}}
	for name, schema := range schemas {
		readReference(t, "schemas/"+name+".json", schema)
	}
	seen := map[string]any{}
	for _, run := range everyFeature(t) {
		for _, r := range run.resources {
			plugin, _, _ := strings.Cut(strings.TrimPrefix(r.kind, "pulumi:providers:"), ":")
			if schema := schemas[plugin]; schema != nil {
				seen[shortType(r.kind)] = nil
				schema.checkResource(t, r)
			}
		}
	}
	equal(t, "the resources that were checked", spec.Keys(seen), spec.Keys(bindings))
}

func (s *providerSchema) checkResource(t *testing.T, r *declared) {
	described := s.Resources[r.kind]
	if strings.HasPrefix(r.kind, "pulumi:providers:") {
		described = s.Provider
	}
	if described == nil {
		t.Fatalf("the schema has no %s", r.kind)
	}
	equal(t, r.id()+"'s plugin", [2]string{r.request.GetVersion(), r.request.GetPluginDownloadURL()}, [2]string{s.Version, s.PluginDownloadURL})
	s.checkValue(t, r.id(), r.plain(), &schemaType{Type: "object", Properties: described.InputProperties, Required: described.RequiredInputs})
	checkOutputs(t, bindings[shortType(r.kind)], described.Properties)
	for name, property := range described.Properties {
		if property.Secret != slices.Contains(r.request.GetAdditionalSecretOutputs(), name) {
			t.Errorf("%s: the output %s should have secret = %v", r.id(), name, property.Secret)
		}
	}
	for name, input := range r.inputs {
		if property := described.InputProperties[string(name)]; property != nil && property.Secret && !input.IsSecret() {
			t.Errorf("%s: the input %s is not a secret", r.id(), name)
		}
	}
}

func (s *providerSchema) checkValue(t *testing.T, path string, value any, described *schemaType) {
	if described == nil {
		t.Errorf("%s is not in the schema", path)
		return
	}
	if described.Ref != "" {
		described = s.Types[strings.TrimPrefix(described.Ref, "#/types/")]
	}
	equal(t, "the type of "+path, schemaTypeOf(reflect.TypeOf(value)), strings.Replace(described.Type, "integer", "number", 1))
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			s.checkValue(t, path+"[]", item, described.Items)
		}
	case values:
		for name, field := range value {
			if described.AdditionalProperties != nil {
				s.checkValue(t, path+"."+name, field, described.AdditionalProperties)
			} else {
				s.checkValue(t, path+"."+name, field, described.Properties[name])
			}
		}
		for _, name := range described.Required {
			if value[name] == nil {
				t.Errorf("%s lacks %s", path, name)
			}
		}
	}
}

func schemaTypeOf(goType reflect.Type) string {
	return map[reflect.Kind]string{
		reflect.String: "string", reflect.Bool: "boolean", reflect.Int: "number", reflect.Float64: "number", reflect.Slice: "array", reflect.Map: "object",
	}[goType.Kind()]
}

func checkOutputs(t *testing.T, binding any, properties map[string]*schemaType) {
	for field := range reflect.TypeOf(binding).Fields() {
		name, goType := field.Tag.Get("pulumi"), field.Type
		if name == "" {
			continue
		}
		if output, ok := reflect.Zero(goType).Interface().(pulumi.Output); ok {
			goType = output.ElementType()
		}
		if property := properties[name]; property == nil || strings.Replace(property.Type, "integer", "number", 1) != schemaTypeOf(goType) {
			t.Errorf("%T: the schema has no %s of type %s", binding, name, goType)
		}
	}
}

func TestFunctionsMatchTheSchema(t *testing.T) {
	var schema providerSchema
	readReference(t, "schemas/ovh.json", &schema)
	run := &mockRun{t: t}
	var results []any
	err := pulumi.RunErr(func(ctx *pulumi.Context) error {
		plan, _ := ovh.GetCapabilitiesContainerFilter(ctx, &ovh.GetCapabilitiesContainerFilterArgs{})
		pool, _ := ovh.LookupKubeNodePool(ctx, &ovh.LookupKubeNodePoolArgs{})
		results = []any{*plan, *pool}
		return nil
	}, pulumi.WithMocks("caldera", "test", run))
	if err != nil || len(run.calls) != len(results) {
		t.Fatalf("%d calls: %v", len(run.calls), err)
	}
	for i, call := range run.calls {
		function := schema.Functions[call.Token]
		if function == nil {
			t.Fatalf("the schema has no %s", call.Token)
		}
		function.Inputs.Type = "object"
		schema.checkValue(t, call.Token, call.Args.Mappable(), function.Inputs)
		checkOutputs(t, results[i], function.Outputs.Properties)
	}
}

// leaves calls visit with the path of each value that is not a map.
func leaves(tree values, above []string, visit func(path []string)) {
	for key, value := range tree {
		path := append(slices.Clip(above), key)
		if inner, ok := value.(values); ok {
			leaves(inner, path, visit)
		} else {
			visit(path)
		}
	}
}

// A chart ignores a key that it does not know, and says nothing.
func TestHelmValuesAreKeysOfTheirCharts(t *testing.T) {
	seen := map[string]bool{}
	for _, run := range everyFeature(t) {
		for _, id := range run.ids("Release/") {
			release := run.get(id)
			var chart struct {
				Version string
				Keys    []string
			}
			readReference(t, "charts/"+release.name+".json", &chart)
			seen[release.name] = true
			equal(t, id+"'s version", release.at("version"), chart.Version)
			leaves(release.at("values").(values), nil, func(path []string) {
				dotted := strings.Join(path, ".") + "."
				if !slices.ContainsFunc(chart.Keys, func(key string) bool { return strings.HasPrefix(dotted, key+".") }) {
					t.Errorf("%s does not read %s", release.name, dotted)
				}
			})
		}
	}
	equal(t, "charts that were checked", len(seen), 5)
}
