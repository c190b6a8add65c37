package check

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"caldera/internal/finding"
	"caldera/internal/spec"
)

// environment reads `A=1 B=2`.
func environment(text string) map[string]string {
	env := map[string]string{}
	for pair := range strings.FieldsSeq(text) {
		name, value, _ := strings.Cut(pair, "=")
		env[name] = value
	}
	return env
}

func input(t *testing.T, base, edit, env string) ProgramInput {
	t.Helper()
	text, _ := edited(t, base, edit)
	return must(programInput(t, text, environment(env)))
}

// program leaves out the warning that the API server is open.
func program(in ProgramInput) (spec.Spec, finding.List) {
	s, found := Program(in)
	return s, slices.DeleteFunc(found, func(f finding.Finding) bool { return f.Path == "cluster.apiAccess" })
}

func TestOVHCredentials(t *testing.T) {
	const keys, oauth = "OVH_APPLICATION_KEY=k OVH_APPLICATION_SECRET=s OVH_CONSUMER_KEY=c", "OVH_CLIENT_ID=i OVH_CLIENT_SECRET=s"
	for _, test := range []struct{ edit, env, conf, want string }{
		{env: keys},
		{env: oauth},
		{env: "OVH_ACCESS_TOKEN=t"},
		{edit: "ovh:applicationKey: k, ovh:applicationSecret: " + sealed + ", ovh:consumerKey: c"},
		{edit: "ovh:clientId: i", env: "OVH_CLIENT_SECRET=s"},
		{edit: "ovh:accessToken: " + sealed},
		{conf: "[ovh-eu]\naccess_token=t"},
		{conf: "[default]\nendpoint = ovh-ca\n; comment\n[ovh-ca]\nclient_id=i\nclient_secret=s"},
		{want: "error ~ OVH_APPLICATION_KEY, OVH_APPLICATION_SECRET and OVH_CONSUMER_KEY"},
		{conf: "[ovh-ca]\naccess_token=t", want: "error ~ no OVH credentials"},
		{conf: "hunter2", want: "error ~ INI"},
		{env: "OVH_APPLICATION_KEY=k", want: "error ~ without OVH_APPLICATION_SECRET"},
		{env: "OVH_CLIENT_SECRET=s", want: "error ~ without OVH_CLIENT_ID"},
		{env: "OVH_APPLICATION_KEY=k OVH_APPLICATION_SECRET=s", want: "warning ~ OVH_CONSUMER_KEY"},
		{env: keys, conf: "[ovh-eu]\naccess_token=t", want: "error ~ OVH_APPLICATION_KEY and OVH_ACCESS_TOKEN"},
		{env: keys + " OVH_ENDPOINT=kimsufi-eu"},
		{env: oauth + " OVH_ENDPOINT=kimsufi-eu", want: "error ovh:endpoint"},
		{env: keys + " OVH_ENDPOINT=ovh-fr", want: "error ovh:endpoint"},
		{env: keys + " OVH_ENDPOINT=https://api.example.com/1.0"},
		{env: keys + " OVH_ENDPOINT=https://api.example.com/1.0/", want: "error ovh:endpoint ~ slash"},
		{env: keys, edit: "cluster.region: US-EAST-VA-1, nodePools: {a: {size: b2-7}}, ovh:endpoint: ovh-us"},
		{env: keys, edit: "cluster.region: US-EAST-VA-1, nodePools: {a: {size: b2-7}}", want: "warning ovh:endpoint"},
	} {
		t.Run(test.edit+test.env+test.conf, func(t *testing.T) {
			in := input(t, ovh, test.edit, test.env)
			write(t, in.Dir, "ovh.conf", test.conf)
			_, found := program(in)
			expect(t, found, "ovh", test.want)
		})
	}
	home := filepath.Dir(write(t, t.TempDir(), ".ovh.conf", "[ovh-eu]\naccess_token=t"))
	_, found := program(input(t, ovh, "", "HOME="+home))
	expect(t, found, "", pass)
	_, found = program(input(t, aks, "", ""))
	expect(t, found, "", pass)
}

func TestOVHProjectComesFromTheEnvironment(t *testing.T) {
	first, second := strings.Repeat("a", 32), strings.Repeat("b", 32)
	for env, want := range map[string]string{
		"OVH_SERVICE_NAME=" + second:                                         second,
		"OVH_SERVICE_NAME=" + second + " OVH_CLOUD_PROJECT_SERVICE=" + first: first,
	} {
		if s, found := program(input(t, ovh, "ovhServiceName: ", env+" OVH_ACCESS_TOKEN=t")); s.OVHServiceName != want || len(found) > 0 {
			t.Errorf("%s: got %q, %v", env, s.OVHServiceName, found)
		}
		if s, _ := program(input(t, ovh, "", env)); s.OVHServiceName == want {
			t.Errorf("%s beats the stack's own key", env)
		}
	}
}

func TestWhatOnlyTheProgramRefuses(t *testing.T) {
	kubeconfigOf := func(text string) string { return "cluster.kubeconfig: {secure: 'plain:" + text + "'}" }
	for _, test := range []struct{ base, edit, want string }{
		{ovh, "ovhServiceName: ", "error ovhServiceName"},
		{talos, "cluster.kubeconfig: ", "error cluster.kubeconfig"},
		{talos, "azure.clientSecret: ", "error azure.clientSecret"},
		{harbor, "registry.password: ", "error registry.password"},
		{aks, "cluster.adminGroups: " + guid, "error cluster.adminGroups ~ kubelogin"},
		{talos, kubeconfigOf("./kubeconfig"), "error cluster.kubeconfig ~ does not parse"},
		{talos, kubeconfigOf("{contexts: [name: a]}"), "error cluster.kubeconfig ~ no current context"},
		{talos, kubeconfigOf("{current-context: b, contexts: [name: a]}"), "error cluster.kubeconfig ~ no current context"},
		{talos, kubeconfigOf("{current-context: a, contexts: [name: a]}"), "error cluster.kubeconfig ~ no server"},
	} {
		in := input(t, test.base, test.edit, "OVH_ACCESS_TOKEN=t")
		_, found := program(in)
		expect(t, found, "", test.want)
		if _, offline := File(filepath.Join(in.Dir, "Pulumi.dev.yaml")); offline.HasErrors() {
			t.Errorf("check refuses %s: %v", test.edit, offline)
		}
	}
}

func TestSecretsArriveWhole(t *testing.T) {
	s, found := program(input(t, harbor, "registry.password: {secure: 'plain: 1.30 '}", ""))
	if got := s.Registry.Password.Reveal(); got != " 1.30 " || len(found) > 0 {
		t.Errorf("got %q, %v", got, found)
	}
	for edit, want := range map[string]bool{"charts.volcano.values.a: b": false, "charts.volcano.values.a: " + sealed: true} {
		if s, _ := program(input(t, talos, edit, "")); s.Charts.Secret != want {
			t.Errorf("%s: Charts.Secret = %v", edit, s.Charts.Secret)
		}
	}
}

func TestNoMessageHoldsASecret(t *testing.T) {
	const plain, encrypted = "Hunter2!", "{secure: 'plain:Hunter2!'}"
	for _, test := range []struct{ base, edit string }{
		{talos, "azure.clientSecret: " + plain},
		{talos, "azure.clientSecrt: " + plain},
		{talos, "azure.clientSecret: [" + plain + "]"},
		{talos, "azure.clientId: " + plain},
		{talos, "azure: " + plain},
		{talos, "cluster.kubeconfig: {token: " + plain + "}"},
		{talos, "cluster.kubeconfig: " + encrypted},
		{talos, "cluster.kubeconfig: {secure: 'plain:contexts: " + plain + "'}"},
		{talos, "azure.vmType: " + encrypted},
		{talos, "azure.location: " + encrypted},
		{talos, "azure.vnetName: " + encrypted},
		{aks, "registry: {kind: external, url: 'https://me:" + plain + "@example.com', password: " + plain + "}"},
		{ovh, "registry.password: " + plain},
		{ovh, "registryUserEmail: " + encrypted + ", registry: "},
		{ovh, "nodePools.work.taints: [" + encrypted + "]"},
	} {
		in := input(t, test.base, test.edit, "OVH_ACCESS_TOKEN=t")
		s, found := program(in)
		_, offline := File(filepath.Join(in.Dir, "Pulumi.dev.yaml"))
		shown := fmt.Sprintf("%v %v %#v", found, offline, s.Cluster)
		if len(found) == 0 || strings.Contains(strings.ToLower(shown), "hunter2") {
			t.Errorf("%s: %s", test.edit, shown)
		}
	}
}
