package simcloud

import (
	"slices"
	"testing"
)

const harborHost = "harbor.example.com"

func newHarbor(t *testing.T) *client {
	t.Helper()
	t.Parallel()
	w := newWorld(t, NoMachines{})
	w.AddHarbor("https://"+harborHost, "admin", "right")
	return connect(t, w, harborPlugin(), props{"url": "https://" + harborHost, "username": "admin", "password": secret("right")})
}

func permission(project string, actions ...string) props {
	var accesses []props
	for _, action := range actions {
		accesses = append(accesses, props{"resource": "repository", "action": action})
	}
	return props{"kind": "project", "namespace": project, "accesses": accesses}
}

func TestEachHarborProviderHasItsOwnLogin(t *testing.T) {
	right := newHarbor(t)
	wrong := connect(t, right.w, harborPlugin(), props{"url": "https://" + harborHost, "username": "admin", "password": "wrong"})
	_, err := wrong.try("Project", props{"name": "a"})
	wantRefusal(t, err, "401")
	wantRefusal(t, wrong.remove(right.create("Project", props{"name": "a"})), "401")
}

func TestHarborProjectRules(t *testing.T) {
	h := newHarbor(t)
	hub := h.create("Registry", props{"name": "hub", "providerName": "docker-hub", "endpointUrl": "https://hub.docker.com"})
	quay := h.create("Registry", props{"name": "quay", "providerName": "quay", "endpointUrl": "https://quay.io"})
	project := h.refusesCreates("Project", props{"name": "cache", "registryId": hub.out["registryId"]}, []refusal{
		{props{"name": "Cache"}, "does not match"},
		{props{"registryId": hub.id}, "takes a number"},
		{props{"registryId": quay.out["registryId"]}, "cannot use quay"},
	})
	wantRefusal(t, h.remove(hub), "in use")

	rule := props{"mostRecentlyPushed": 5, "repoMatching": "**", "tagMatching": "**"}
	policy := h.refusesCreates("RetentionPolicy", props{"scope": project.id, "schedule": "daily", "rules": []props{rule}}, []refusal{
		{props{"scope": "cache"}, "no Project"},
		{props{"schedule": "monthly"}, "schedule"},
		{props{"schedule": "0 3 * * *"}, "schedule"},
		{props{"rules": []props{with(rule, props{"tagMatching": nil})}}, "one tag pattern"},
		{props{"rules": []props{with(rule, props{"mostRecentlyPushed": nil})}}, "what to keep"},
		{props{"rules": []props{rule, rule}}, "409"},
	})
	h.plans(policy, map[string][]props{"update": {nil}, "same": {{"schedule": "Daily"}}})
	h.refusesCreates("ImmutableTagRule", props{"projectId": project.id, "repoMatching": "**", "tagMatching": "v*"}, []refusal{
		{props{"projectId": project.out["projectId"]}, "no Project"},
	})
}

func TestHarborRobotsAndImages(t *testing.T) {
	h := newHarbor(t)
	a := h.create("Project", props{"name": "a"})
	h.create("Project", props{"name": "b"})
	inputs := props{"name": "ci", "level": "project", "permissions": []props{permission("a", "pull", "push")}}
	robot := h.refusesCreates("RobotAccount", inputs, []refusal{
		{props{"name": "CI"}, "does not match"},
		{props{"permissions": []props{permission("a", "pull"), permission("b", "pull")}}, "exactly one permission"},
		{props{"permissions": []props{permission(a.id, "pull")}}, "no project is named"},
		{props{"permissions": []props{permission("a", "write")}}, "no right"},
		{props{"duration": 0}, "duration"},
		{props{"secret": "password"}, "too weak"},
	})
	_, err := h.try("RobotAccount", inputs)
	wantRefusal(t, err, "409")
	h.refusesUpdates(robot, []refusal{{props{"permissions": []props{permission("b", "pull")}}, "cannot move"}})

	login := Login{harborHost, "robot$a+ci", robot.out.str("secret")}
	if rights, err := h.w.Rights(login); err != nil || !slices.Equal(rights, []string{"a:pull", "a:push"}) {
		t.Errorf("got %v, %v", rights, err)
	}
	wantRefusal(t, h.w.Push(login, "b", "train"), "may not push")
	check(t, h.w.Push(login, "a", "train"))
	wantRefusal(t, h.remove(a), "not empty")

	check(t, h.remove(robot))
	_, err = h.w.Rights(login)
	wantRefusal(t, err, "does not accept")
}
