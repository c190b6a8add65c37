package rehearsal_test

import (
	"encoding/base64"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"caldera/rehearsal"
)

// field reads a JSONPath template from an object, given as kubectl's arguments.
func (s scene) field(template string, object ...string) string {
	s.t.Helper()
	return s.kubectl(slices.Concat([]string{"get", "--output", "jsonpath=" + template}, object)...)
}

func (s scene) expectField(template, want string, object ...string) {
	s.t.Helper()
	if got := s.field(template, object...); got != want {
		s.t.Errorf("%s of %v is %q, want %q", template, object, got, want)
	}
}

// realCharts returns $CHARTS if that is a folder. Without it, the rehearsal installs simulated charts.
func realCharts() string {
	if info, err := os.Stat(os.Getenv("CHARTS")); err == nil && info.IsDir() {
		return os.Getenv("CHARTS")
	}
	return ""
}

func skipWithoutChart(t *testing.T, name string) {
	t.Helper()
	if found, _ := filepath.Glob(filepath.Join(realCharts(), name+"*")); realCharts() == "" || len(found) == 0 {
		t.Skipf("set CHARTS to a folder that holds the real %s chart", name)
	}
}

var (
	cloudSecret    = []string{"--namespace=kube-system", "secret/azure-cloud-provider"}
	controller     = []string{"--namespace=kube-system", "deployment/cloud-controller-manager"}
	nodeManager    = []string{"--namespace=kube-system", "daemonset/cloud-node-manager"}
	diskController = []string{"--namespace=kube-system", "deployment/csi-azuredisk-controller"}
	diskNodes      = []string{"--namespace=kube-system", "daemonset/csi-azuredisk-node"}
)

const standardClass = "storageclass/azuredisk-standard-ssd-lrs"

func (s scene) cloudConfig() (config map[string]any) {
	s.t.Helper()
	text, err := base64.StdEncoding.DecodeString(s.field("{.data.cloud-config}", cloudSecret...))
	must(s.t, err)
	must(s.t, json.Unmarshal(text, &config))
	return config
}

func TestSelfManagedCluster(t *testing.T) {
	s := startLive(t, rehearsal.Options{Stack: sampleStack(t, "talos"), Charts: realCharts()})
	s.kubectl("create", "configmap", "theirs", "--namespace=kube-system")
	printed := s.pulumi("up", "--yes", "--diff")

	s.step("the API server holds the secret and the class", func(t *testing.T, s liveStack) {
		config := s.cloudConfig()
		if config["aadClientSecret"] != s.Secret("azure.clientSecret") || config["vmType"] != "standard" || config["securityGroupName"] != "talos-sg" {
			t.Errorf("the cloud config is %v", config)
		}
		s.expectField("{.provisioner} {.parameters.skuName} {.volumeBindingMode} {.allowVolumeExpansion}",
			"disk.csi.azure.com StandardSSD_LRS WaitForFirstConsumer true", standardClass)
	})

	s.step("the client secret is nowhere else", func(t *testing.T, s liveStack) {
		config := s.field("{.data.cloud-config}", cloudSecret...)
		for place, text := range map[string]string{
			"the preview and the update": printed,
			"the state":                  s.pulumi("stack", "export"),
			"the releases' objects":      s.kubectl("get", "configmaps,deployments,daemonsets", "--all-namespaces", "--output=json"),
		} {
			if strings.Contains(text, s.Secret("azure.clientSecret")) || strings.Contains(text, config) {
				t.Errorf("it is in %s", place)
			}
		}
	})

	s.step("the real cloud controller reads the secret", func(t *testing.T, s liveStack) {
		skipWithoutChart(t, "cloud-provider-azure")
		flags := s.field("{.spec.template.spec.containers[0].args}", controller...)
		mentions(t, flags, `"--cloud-config-secret-name=azure-cloud-provider"`, `"--enable-dynamic-reloading=true"`,
			`"--allocate-node-cidrs=false"`, `"--configure-cloud-routes=false"`)
		if strings.Contains(flags, "--cloud-config=/") {
			t.Errorf("a config file would win over the secret: %s", flags)
		}
		s.expectImages("v1.35.4")
	})

	s.step("the real disk driver reads the same secret", func(t *testing.T, s liveStack) {
		skipWithoutChart(t, "azuredisk-csi-driver")
		for _, pods := range [][]string{diskController, diskNodes} {
			mentions(t, s.field(`{.spec.template.spec.containers[?(@.name=="azuredisk")].args}`, pods...),
				`"--cloud-config-secret-name=azure-cloud-provider"`, `"--cloud-config-secret-namespace=kube-system"`)
		}
	})

	s.step("a new secret, version and reclaim policy", func(t *testing.T, s liveStack) {
		restartMarks := func() string {
			if slices.Contains(s.SimulatedCharts(), "azuredisk-csi-driver") {
				return s.field("{.data}", "--namespace=kube-system", "configmap/azuredisk-csi-driver-simulated")
			}
			return s.field("{.spec.template.metadata.annotations}", diskController...)
		}
		uid, old, marks := s.field("{.metadata.uid}", cloudSecret...), s.Secret("azure.clientSecret"), restartMarks()
		s.deploy(edits{
			"azure.clientSecret": map[string]any{"secure": "rotated"},
			"cluster.version":    "1.37",
			"storage.classes":    map[string]any{"azuredisk-standard-ssd-lrs": map[string]any{"reclaim": "Retain"}},
		})
		s.expectField("{.metadata.uid}", uid, cloudSecret...)
		if now := s.cloudConfig()["aadClientSecret"]; now == old || now != s.Secret("azure.clientSecret") {
			t.Error("the secret was not updated")
		}
		if restartMarks() == marks {
			t.Error("the disk driver's pods would go on with the old secret")
		}
		s.expectField("{.reclaimPolicy}", "Retain", standardClass)
		if !slices.Contains(s.SimulatedCharts(), "cloud-provider-azure") {
			s.expectImages("v1.37.0")
		}
	})

	s.step("destroy removes only what Caldera added", func(t *testing.T, s liveStack) {
		s.tryDestroy().succeeds()
		if left := s.kubectl("get", "secrets,configmaps,storageclasses", "--all-namespaces", "--output=name"); strings.Contains(left, "azure") ||
			!strings.Contains(left, "configmap/theirs") {
			t.Errorf("the cluster is left with:\n%s", left)
		}
	})
}

func (s scene) expectImages(tag string) {
	s.t.Helper()
	const image, repository = "{.spec.template.spec.containers[0].image}", "mcr.microsoft.com/oss/v2/kubernetes/"
	s.expectField(image, repository+"azure-cloud-controller-manager:"+tag, controller...)
	s.expectField(image, repository+"azure-cloud-node-manager:"+tag, nodeManager...)
}
