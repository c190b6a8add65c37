package check

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"caldera/internal/finding"
)

const (
	sealed   = "{secure: 'v1:AAAA'}"
	guid     = "6f1d2c3b-4a59-4e68-9b7a-0c1d2e3f4a51"
	guid2    = "6f1d2c3b-4a59-4e68-9b7a-0c1d2e3f4a52"
	provider = "/subscriptions/" + guid + "/resourceGroups/shared/providers/"
	subnets  = provider + "Microsoft.Network/virtualNetworks/hub/subnets/"
)

// The stacks that the tests edit. Their only finding is that the API server is open.
const (
	aks = `{cloud: aks, cluster: {name: batch, region: westeurope, version: "1.35"},
		nodePools: {system: {size: Standard_D4ds_v5, min: 2, max: 3, system: true}, work: {size: Standard_D8ds_v5, min: 0, max: 4}}}`
	ovh = `{cloud: ovh, ovhServiceName: 0f3c9a7be5d14c28a6b1e49d72c05f83, cluster: {name: batch, region: GRA11, version: "1.35"},
		nodePools: {system: {size: b3-16, min: 2, max: 3, system: true}, work: {size: b3-32, min: 0, max: 4}},
		registry: {email: ops@example.com}}`
	talos = `{cloud: existing, cluster: {version: "1.35", kubeconfig: ` + sealed + `},
		azure: {tenantId: ` + guid + `, subscriptionId: ` + guid + `, resourceGroup: talos, location: westeurope, vmType: standard,
		vnetName: talos, subnetName: nodes, securityGroupName: talos, clientId: ` + guid + `, clientSecret: ` + sealed + `}}`
	harbor = `{cloud: none, registry: {kind: external, url: "https://harbor.example.com", password: ` + sealed + `}}`
)

// row is an edit to a stack, and every finding that it must add.
//
// The edit is `path: value, ...` in YAML, and an empty value removes the key. The findings are `error` or `warning`,
// then a path, then ` ~ ` and a part of the message, with ` & ` between findings. A path that is left out, or starts
// with a dot, is relative to the first one edited.
type row struct{ edit, want string }

const pass = ""

// rulesHold checks each row's findings, and that the program's route gives the same.
func rulesHold(t *testing.T, base string, rows []row) {
	t.Helper()
	text, _ := edited(t, base, "")
	before := Parse("Pulumi.dev.yaml", text).Findings
	for _, r := range rows {
		t.Run(r.edit[:min(len(r.edit), 70)], func(t *testing.T) {
			text, first := edited(t, base, r.edit)
			added := slices.DeleteFunc(Parse("Pulumi.dev.yaml", text).Findings, func(f finding.Finding) bool {
				return slices.ContainsFunc(before, func(b finding.Finding) bool { return b.Path == f.Path && b.Message == f.Message })
			})
			expect(t, added, first, r.want)
			routesAgree(t, text)
		})
	}
}

// expect fails on a finding that is missing, and on one too many.
func expect(t *testing.T, found finding.List, relativeTo, want string) {
	t.Helper()
	left := slices.Clone(found)
	for wanted := range strings.SplitSeq(want, " & ") {
		if wanted == "" {
			continue
		}
		head, part, _ := strings.Cut(wanted, " ~ ")
		severity, path, _ := strings.Cut(head, " ")
		if path == "" || path[0] == '.' || path[0] == '[' {
			path = relativeTo + path
		}
		i := slices.IndexFunc(left, func(f finding.Finding) bool {
			return string(f.Severity) == severity && f.Path == path && strings.Contains(f.Message, part)
		})
		if i < 0 {
			t.Errorf("no %s at %s that says %q in %v", severity, path, part, found)
			continue
		}
		left = slices.Delete(left, i, i+1)
	}
	for _, f := range left {
		t.Errorf("unexpected %v", f)
	}
	for _, f := range found {
		if !strings.Contains(f.Message, "; ") || strings.Contains(f.Message, "%!") {
			t.Errorf("this does not read `what is wrong; what would work`: %v", f)
		}
	}
}

// edited returns the stack file and the first path edited. It works on nodes, so values keep their spelling.
func edited(t testing.TB, base, edit string) (text []byte, first string) {
	t.Helper()
	parse := func(text string) *yaml.Node {
		var document yaml.Node
		if err := yaml.Unmarshal([]byte(strings.ReplaceAll(text, "\t", " ")), &document); err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		return document.Content[0]
	}
	root, edits := parse("config: "+base), parse("{"+edit+" }").Content
	for pair := range slices.Chunk(edits, 2) {
		set(root.Content[1], strings.Split(pair[0].Value, "."), pair[1])
	}
	if len(edits) > 0 {
		first = edits[0].Value
	}
	return must(yaml.Marshal(root)), first
}

func set(section *yaml.Node, path []string, value *yaml.Node) {
	section.Style = 0
	i := 0
	for i < len(section.Content) && section.Content[i].Value != path[0] {
		i += 2
	}
	if i == len(section.Content) {
		section.Content = append(section.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: path[0]}, &yaml.Node{Kind: yaml.MappingNode})
	}
	switch {
	case len(path) > 1:
		set(section.Content[i+1], path[1:], value)
	case value.Tag == "!!null" && value.Value == "":
		section.Content = slices.Delete(section.Content, i, i+2)
	default:
		section.Content[i+1] = value
	}
}

func long(n int) string { return strings.Repeat("a", n) }

// many joins n copies of format, each with its number.
func many(n int, format string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(items, ", ")
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
