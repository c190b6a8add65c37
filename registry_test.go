package main

import (
	"encoding/base64"
	"encoding/json"
	"regexp"
	"strings"
	"testing"
)

// everyRegistryKey uses every resource that a registry can have.
const everyRegistryKey = `
registry:
  plan: MEDIUM
  apiAccess: [203.0.113.7]
  imageAccess: [198.51.100.0/24]
  projects:
    research: {quotaGiB: 50, keepLast: 10, immutableTags: "v*", namespaces: [research, ci--cd]}
    hub: {proxy: {provider: docker-hub, url: "https://hub.docker.com"}, namespaces: [research]}`

func TestRegistryIsBuiltAlongsideTheCluster(t *testing.T) {
	run := deploy(t, "Pulumi.aks.yaml")
	run.inOrder("ContainerRegistry/registry", "ContainerRegistryUser/user", "Project/research", "RobotAccount/pull-research", "Secret/pull-research")
	if run.waitsFor("RobotAccount/pull-research", "ResourceGroup/group") || run.waitsFor("Release/volcano", "ContainerRegistry/registry") {
		t.Error("the registry and the cluster wait for each other")
	}
	run.get("harbor/harbor").expect(t, "{insecure: false, url: 'https://harbor.example'}")
	run.get("Project/research").expect(t, "{public: false, storageQuota: -1, vulnerabilityScanning: false, forceDestroy: false}")
	equal(t, "retention that nobody asked for", len(run.ids("RetentionPolicy/"))+len(run.ids("GarbageCollection/")), 0)
}

func TestProjects(t *testing.T) {
	run := deploy(t, "Pulumi.ovh.yaml", everyRegistryKey)
	run.get("Project/research").expect(t, "{storageQuota: 50, vulnerabilityScanning: true}")
	run.get("Project/hub").expect(t, "registryId: 7")
	run.get("RetentionPolicy/research").expect(t, "{scope: Project/research, schedule: Daily, rules > 0 > mostRecentlyPushed: 10, rules > 1: null}")
	run.get("ImmutableTagRule/research").expect(t, "{projectId: Project/research, tagMatching: 'v*', repoMatching: '**'}")
	for _, id := range []string{"GarbageCollection/garbage-collection", "RobotAccount/push-research", "RetentionPolicy/research", "Project/base-images"} {
		run.inOrder(id, "ContainerRegistryIPRestrictionsManagement/api-access")
	}
}

func TestExternalHarborIsNotOwned(t *testing.T) {
	run := deploy(t, "", "{cloud: none, registry: {kind: external, url: 'https://own.example', password: admin-password, projects: {ci: {keepLast: 3}}}}")
	equal(t, "resources", run.ids(""), []string{
		"Completion/completion", "Deployment/caldera", "Project/ci", "Protection/protection", "Registry/registry", "RetentionPolicy/ci", "harbor/harbor",
	})
}

func TestRobotsHaveOnlyTheirOwnRights(t *testing.T) {
	run := deploy(t, "Pulumi.ovh.yaml", everyRegistryKey)
	const pull = "{resource: repository, action: pull}"
	run.get("RobotAccount/pull-research").expect(t, "{level: system, permissions: [{kind: project, namespace: hub, accesses: ["+pull+"]}, "+
		"{kind: project, namespace: research, accesses: ["+pull+"]}]}")
	run.get("RobotAccount/push-research").expect(t, "{level: project, permissions: [{kind: project, namespace: research, accesses: ["+pull+
		", {resource: repository, action: push}]}]}")
	for _, id := range run.ids("RobotAccount/") {
		if name := run.get(id).at("name").(string); !regexp.MustCompile(`^[a-z0-9]+(?:[._-][a-z0-9]+)*$`).MatchString(name) {
			t.Errorf("Harbor would refuse the name %q", name)
		}
	}
}

func TestPullSecretKeepsTextAsText(t *testing.T) {
	stored := deploy(t, "Pulumi.ovh.yaml").get("Secret/pull-research")
	stored.expect(t, "{metadata: {name: caldera-registry, namespace: research}, type: kubernetes.io/dockerconfigjson}")
	text, _ := base64.StdEncoding.DecodeString(stored.at("data > .dockerconfigjson").(string))
	var config struct{ Auths map[string]map[string]string }
	if err := json.Unmarshal(text, &config); err != nil {
		t.Fatal(err)
	}
	equal(t, "the logins", config.Auths, map[string]map[string]string{"harbor.example": {
		"username": "robot$research+ci", "password": mockRobotSecret,
		"auth": base64.StdEncoding.EncodeToString([]byte("robot$research+ci:" + mockRobotSecret)),
	}})
}

func TestOthersPullSecretsAreLeftAlone(t *testing.T) {
	for present, want := range map[string]string{
		"":                        "[{name: caldera-registry}]",
		"caldera-registry":        "[{name: caldera-registry}]",
		"theirs":                  "null",
		"theirs caldera-registry": "null",
	} {
		list := []any{}
		for name := range strings.FieldsSeq(present) {
			list = append(list, values{"name": name})
		}
		run := &mockRun{t: t, outputs: map[string]map[string]any{"ServiceAccount": {"imagePullSecrets": list}}}
		if err := run.start("Pulumi.ovh.yaml"); err != nil {
			t.Fatal(err)
		}
		run.get("ServiceAccountPatch/pull-research").expect(t, "{metadata > annotations: null, imagePullSecrets: "+want+"}")
	}
}

// The rehearsal's Kubernetes provider is too old to show this: it takes over any object that exists.
func TestNamespacesAreAdoptedSharedAndKept(t *testing.T) {
	run := deploy(t, "examples/stacks/Pulumi.teams.yaml", "registry: {email: ops@example.com, projects: {models: {namespaces: [vision, default]}}}")
	equal(t, "namespaces", run.ids("Namespace/"), []string{"Namespace/default", "Namespace/speech", "Namespace/vision"})
	run.get("kubernetes/namespaces").expect(t, "upsertExistingObjects: true")
	for _, r := range run.resources {
		isNamespace := shortType(r.kind) == "Namespace"
		if adopts := strings.Contains(r.request.GetProvider(), "::namespaces::"); adopts != isNamespace || isNamespace && !r.request.GetRetainOnDelete() {
			t.Errorf("%s: adopts is %v, and kept is %v", r.id(), adopts, r.request.GetRetainOnDelete())
		}
	}
	run.inOrder("ValidatingAdmissionPolicy/vision", "ValidatingAdmissionPolicyBinding/vision", "RoleBinding/vision")
}
