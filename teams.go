package main

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"caldera/internal/sdk/kube"
	"caldera/internal/spec"
)

const (
	rbacGroup = "rbac.authorization.k8s.io"
	// The names of the role in each team's namespace, and of the one that all teams share.
	teamRole    = "caldera-team"
	queueReader = "caldera-queue-reader"
)

var (
	readVerbs   = []string{"get", "list", "watch"}
	submitVerbs = []string{"get", "list", "watch", "create", "delete"}
	manageVerbs = []string{"get", "list", "watch", "create", "delete", "update", "patch"}
)

// teamRules gives no right to edit a pod or a PodGroup, which could move running work into another queue.
var teamRules = []kube.Fields{
	rule("batch.volcano.sh", manageVerbs, "jobs"),
	rule("scheduling.volcano.sh", submitVerbs, "podgroups"),
	rule("", submitVerbs, "pods"),
	rule("", readVerbs, "pods/log", "events"),
	rule("", manageVerbs, "persistentvolumeclaims", "secrets", "configmaps"),
}

func rule(group string, verbs []string, resources ...string) kube.Fields {
	return kube.Fields{"apiGroups": []string{group}, "resources": resources, "verbs": verbs}
}

func (d *deployment) teams(c *cluster) error {
	if len(d.spec.Teams) == 0 {
		return nil
	}
	return d.component("Teams", "teams", func(parent pulumi.ResourceOption) error {
		shared, err := kube.New(d.ctx, kube.ClusterRole, queueReader, kube.Fields{
			"metadata": kube.Fields{"name": queueReader},
			"rules":    []kube.Fields{rule("scheduling.volcano.sh", readVerbs, "queues")},
		}, c.in(parent)...)
		if err != nil {
			return err
		}
		for _, name := range spec.Keys(d.spec.Teams) {
			if err := d.team(c, parent, name, shared); err != nil {
				return err
			}
		}
		return nil
	})
}

func (d *deployment) team(c *cluster, parent pulumi.ResourceOption, name string, shared pulumi.Resource) error {
	namespace, err := c.namespace(d.ctx, name)
	if err != nil {
		return err
	}
	policy, err := d.queuePolicy(c, parent, name)
	if err != nil {
		return err
	}
	metadata := kube.Fields{"name": teamRole, "namespace": name}
	role, err := kube.New(d.ctx, kube.Role, name, kube.Fields{"metadata": metadata, "rules": teamRules}, c.in(parent, dependsOn(namespace))...)
	if err != nil {
		return err
	}
	groups := d.spec.Teams[name].Groups
	// The rights come after the policy that limits them, and go before it.
	_, err = kube.New(d.ctx, kube.RoleBinding, name, binding(metadata, kube.Role, teamRole, groups), c.in(parent, dependsOn(role, policy))...)
	if err != nil {
		return err
	}
	fields := binding(kube.Fields{"name": queueReader + "-" + name}, kube.ClusterRole, queueReader, groups)
	_, err = kube.New(d.ctx, kube.ClusterRoleBinding, name, fields, c.in(parent, dependsOn(shared))...)
	return err
}

func binding(metadata kube.Fields, kind kube.Kind, role string, groups []string) kube.Fields {
	fields := kube.Fields{"metadata": metadata, "roleRef": kube.Fields{"apiGroup": rbacGroup, "kind": kind.Name, "name": role}}
	var subjects []kube.Fields
	for _, group := range groups {
		subjects = append(subjects, kube.Fields{"apiGroup": rbacGroup, "kind": "Group", "name": group})
	}
	if len(subjects) > 0 {
		fields["subjects"] = subjects
	}
	return fields
}
