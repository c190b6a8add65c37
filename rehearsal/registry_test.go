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
	"caldera/rehearsal/simcloud"
)

var externalHarbor = edits{"kind": "external", "url": "https://harbor.example.com", "login": "admin"}

// Namespace vision pulls from two projects, speech from one, and shared has pull secrets of its own.
var registryProjects = edits{
	"models": edits{"namespaces": list("vision"), "pushRobot": true, "keepLast": 10, "immutableTags": "v*", "quotaGiB": 50},
	"base":   edits{"namespaces": list("vision", "speech", "shared")},
	"hub":    edits{"proxy": edits{"provider": "docker-hub", "url": "https://hub.docker.com"}},
}

func TestRegistryOnOVH(t *testing.T) {
	t.Parallel()
	s := startLive(t, rehearsal.Options{Stack: edits{
		"volcano": edits{"enabled": false}, "registry.projects": nil,
	}.apply(t, sampleStack(t, "ovh"))})
	s.tryUp().succeeds()
	s.kubectl("create", "namespace", "shared")
	s.applyObject(`{"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "default", "namespace": "shared"},
		"imagePullSecrets": [{"name": "theirs"}]}`)
	deployed := s.deploy(edits{"registry.projects": registryProjects})
	expectWorkingRegistry(s)

	s.step("someone else's pull secrets are left alone", func(t *testing.T, s liveStack) {
		s.podPullsWith("shared", "before", "theirs")
		s.kubectl("-n", "shared", "patch", "serviceaccount", "default", "--type=json", "-p", advised(t, deployed.output, `-p '([^']+)'`))
		s.podPullsWith("shared", "after", "theirs caldera-registry")
	})
	s.step("a rotation reaches the pull secret", func(t *testing.T, s liveStack) {
		old, other := s.pullLogin("vision"), s.pullLogin("speech")
		s.tryUp("--replace", "**RobotAccount::pull-vision").succeeds().does("delete RobotAccount pull-vision", "create RobotAccount pull-vision")
		if _, err := s.World.Rights(old); err == nil {
			t.Error("the old secret still works")
		}
		s.hasRights(s.pullLogin("vision"), "base:pull", "models:pull")
		s.hasRights(other, "base:pull")
		s.podPullsWith("vision", "rotated", "caldera-registry")
	})
	s.step("a dropped namespace loses only its secret", func(t *testing.T, s liveStack) {
		old := s.pullLogin("speech")
		s.deploy(edits{"registry.projects.base.namespaces": list("vision")})
		if _, err := s.World.Rights(old); err == nil {
			t.Error("the namespace's robot still works")
		}
		if left := s.kubectl("-n", "speech", "get", "secrets,pods", "-o", "name"); left != "pod/first\n" {
			t.Errorf("the namespace holds %q, want only its pod", left)
		}
		s.podPullsWith("speech", "later", "")
		s.podPullsWith("shared", "later", "theirs caldera-registry")
	})
}

// TestRegistryOnAKS also has its real cluster's credentials rotated, and the cluster replaced.
func TestRegistryOnAKS(t *testing.T) {
	t.Parallel()
	stack := edits{"cluster.protect": false, "registry": externalHarbor}.apply(t, sampleStack(t, "aks"))
	s := startLive(t, rehearsal.Options{Stack: edits{"registry.projects": registryProjects}.apply(t, stack)})
	s.tryUp().succeeds()
	expectWorkingRegistry(s)

	s.step("a rotated kubeconfig replaces nothing", func(t *testing.T, s liveStack) {
		// Other bytes for the CA are what makes the Kubernetes provider suspect another cluster.
		s.World.RotateCredentials(func(a simcloud.Access) simcloud.Access {
			a.CA = append(slices.Clip(a.CA), '\n')
			return a
		})
		steps := s.planned()
		if len(steps) == 0 || slices.ContainsFunc(steps, func(step string) bool { return !strings.HasPrefix(step, "update pulumi:providers:") }) {
			t.Errorf("the preview plans %q, want updates of providers alone", steps)
		}
	})
	s.step("a replaced cluster gets its add-ons again", func(t *testing.T, s liveStack) {
		old := s.Cluster()
		s.deploy(edits{"network.policy": "calico"})
		if s.Cluster() == old {
			t.Fatal("the cluster was not replaced")
		}
		s.kubectl("get", "queue/research", "queue/ci", "priorityclass/batch-high", "storageclass/azuredisk-standard-ssd-lrs")
		s.hasRights(s.pullLogin("vision"), "base:pull", "models:pull")
		s.podPullsWith("vision", "first", "caldera-registry")
	})
}

func expectWorkingRegistry(s liveStack) {
	outputs, err := s.Outputs(s.t.Context())
	must(s.t, err)
	push := pushLogin(outputs, "models")

	s.step("each robot has its own rights and no more", func(_ *testing.T, s liveStack) {
		s.hasRights(s.pullLogin("vision"), "base:pull", "models:pull")
		s.hasRights(s.pullLogin("speech"), "base:pull")
		s.hasRights(push, "models:pull", "models:push")
	})
	s.step("a new pod carries the pull secret", func(_ *testing.T, s liveStack) {
		s.podPullsWith("vision", "first", "caldera-registry")
		s.podPullsWith("speech", "first", "caldera-registry")
	})
	s.step("the state holds no secret in plain text", func(t *testing.T, s liveStack) {
		state, revealed := string(s.exportState()), string(s.exportState("--show-secrets"))
		for name, secret := range map[string]string{
			"the admin's password": outputs["registryPassword"].(string), "a push secret": push.Password,
			"a pull secret": s.pullLogin("vision").Password, "a .dockerconfigjson": s.pullSecretData("vision"),
		} {
			// The end of each has no character that JSON escapes.
			if end := secret[len(secret)-20:]; strings.Contains(state, end) || !strings.Contains(revealed, end) {
				t.Errorf("%s must be in the state, and encrypted", name)
			}
		}
	})
	s.step("a second deploy changes nothing", func(_ *testing.T, s liveStack) { s.tryUp("--expect-no-changes").succeeds().does() })
}

func TestStacksShareAnExternalHarbor(t *testing.T) {
	t.Parallel()
	stack := edits{"cloud": "existing", "volcano.enabled": false, "registry": externalHarbor}.apply(t, "config: {}")
	withProject := func(name string) string {
		return edits{"registry.projects." + name: edits{"namespaces": list("jobs"), "pushRobot": true}}.apply(t, stack)
	}
	s := startClouds(t, withProject("theirs"))
	theirs, err := os.ReadFile(s.StackFile)
	must(t, err)
	must(t, os.WriteFile(filepath.Join(s.Dir, "Pulumi.second.yaml"), theirs, 0o600))
	s.pulumi("stack", "init", "second", "--no-select")
	s.tryUp("--stack", "second").succeeds()
	s.write(withProject("ours"))
	s.tryUp().succeeds()

	s.step("a project that holds images outlasts a destroy", func(t *testing.T, s liveStack) {
		outputs, err := s.Outputs(t.Context())
		must(t, err)
		must(t, s.World.Push(pushLogin(outputs, "ours"), "ours", "train"))
		s.tryDestroy().fails("the project ours is not empty")

		must(t, s.World.Remove(s.resource("Repository")))
		s.tryDestroy().succeeds()
		if left := s.resource("Project").Outputs["name"]; left != "theirs" {
			t.Errorf("the project %v is left, want the other stack's", left)
		}
	})
}

func pushLogin(outputs map[string]any, project string) simcloud.Login {
	robot := outputs["pushRobots"].(map[string]any)[project].(map[string]any)
	host := strings.TrimPrefix(outputs["registryURL"].(string), "https://")
	return simcloud.Login{Host: host, User: robot["username"].(string), Password: robot["password"].(string)}
}

func (s liveStack) pullSecretData(namespace string) string {
	s.t.Helper()
	typ, data, _ := strings.Cut(s.kubectl("-n", namespace, "get", "secret", "caldera-registry", "-o", `jsonpath={.type} {.data.\.dockerconfigjson}`), " ")
	if typ != "kubernetes.io/dockerconfigjson" {
		s.t.Fatalf("the pull secret has the type %q", typ)
	}
	return data
}

// pullLogin decodes a namespace's pull secret as a kubelet does.
func (s liveStack) pullLogin(namespace string) simcloud.Login {
	s.t.Helper()
	text, err := base64.StdEncoding.DecodeString(s.pullSecretData(namespace))
	must(s.t, err)
	var config struct {
		Auths map[string]struct {
			Username, Password string
			Auth               []byte
		}
	}
	must(s.t, json.Unmarshal(text, &config))
	for host, entry := range config.Auths {
		if len(config.Auths) == 1 && string(entry.Auth) == entry.Username+":"+entry.Password {
			return simcloud.Login{Host: host, User: entry.Username, Password: entry.Password}
		}
	}
	s.t.Fatalf("the pull secret of %s does not hold one consistent login", namespace)
	return simcloud.Login{}
}

func (s liveStack) hasRights(login simcloud.Login, want ...string) {
	s.t.Helper()
	if got, err := s.World.Rights(login); err != nil || !slices.Equal(got, want) {
		s.t.Errorf("%s has the rights %q (%v), want %q", login.User, got, err, want)
	}
}

// podPullsWith starts a pod that names no pull secret, and checks those that the API server gave it.
func (s liveStack) podPullsWith(namespace, pod, want string) {
	s.t.Helper()
	got := s.kubectl("-n", namespace, "run", pod, "--image=simulated", "-o", "jsonpath={.spec.imagePullSecrets[*].name}")
	if got != want {
		s.t.Errorf("a new pod in %s has the pull secrets %q, want %q", namespace, got, want)
	}
}

func (s liveStack) applyObject(object string) {
	s.t.Helper()
	_, err := s.Kubectl(s.t.Context(), object, "apply", "--server-side", "-f", "-")
	must(s.t, err)
}
