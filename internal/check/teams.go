package check

import (
	"slices"
	"strings"

	"caldera/internal/spec"
)

// systemNamespaces are those, besides `kube-*`, that Kubernetes, the clouds' add-ons and Caldera's charts use.
var systemNamespaces = []string{
	"default", "volcano-system", "volcano-monitoring", "gpu-operator", "calico-system", "tigera-operator", "gatekeeper-system",
}

func (c *checker) teams() {
	if len(c.Teams) == 0 {
		return
	}
	if c.Cloud == spec.AKS && !c.given("cluster.adminGroups") && c.known("cluster.adminGroups") {
		c.Errorf("teams", "on AKS, teams sign in through Entra ID, which is off; set `cluster.adminGroups`")
	}
	hasChildren, advise := map[string]bool{spec.RootQueue: true}, c.queueAdvisor()
	for _, queue := range c.Volcano.Queues {
		hasChildren[queue.Parent] = true
	}
	for _, name := range spec.Keys(c.Teams) {
		team, path := c.Teams[name], "teams."+name
		if c.name(path, name, namespaceName) && (strings.HasPrefix(name, "kube-") || slices.Contains(systemNamespaces, name)) {
			c.Errorf(path, "this is a system namespace, and the team could read its secrets; use another name")
		}
		switch _, exists := c.Volcano.Queues[team.Queue]; {
		case hasChildren[team.Queue]:
			c.Errorf(path+".queue", "%q has queues below it, so it takes no jobs; name one that has none", team.Queue)
		case !exists && team.Queue != spec.DefaultQueue && c.known("volcano.queues"):
			c.Errorf(path+".queue", "there is no queue %q; %s", team.Queue, advise(team.Queue))
		}
		c.teamGroups(path+".groups", team.Groups)
	}
}

func (c *checker) teamGroups(path string, groups []string) {
	switch {
	case !c.given(path):
		c.Warnf(path, "the team has no groups, so only admins can work in its namespace; list its members' groups")
	case c.Cloud == spec.AKS:
		c.entraGroups(path, groups)
	case slices.ContainsFunc(groups, func(group string) bool { return strings.HasPrefix(group, "system:") }):
		c.Warnf(path, "a `system:` group is Kubernetes' own, and may hold every user or pod; use a group from your sign-in")
	}
}
