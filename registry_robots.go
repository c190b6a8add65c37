package main

import (
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"caldera/internal/sdk/harbor"
	"caldera/internal/spec"
)

// stackTag keeps the names of two stacks apart on one Harbor. The cluster's name would not do: it can change.
func (d *deployment) stackTag() string {
	return "caldera-" + spec.Digest(8, d.ctx.Organization()+"/"+d.ctx.Project()+"/"+d.ctx.Stack())
}

// robot registers a robot that may take these actions on the repositories of these projects. Harbor makes its secret.
func (h *harborContents) robot(name, level string, projects []string, actions ...string) (*harbor.RobotAccount, error) {
	args := &harbor.RobotAccountArgs{
		Name:        pulumi.String(h.stackTag() + "-" + robotSuffix(name)),
		Description: pulumi.Sprintf("%s of the Caldera stack %s/%s", name, h.ctx.Project(), h.ctx.Stack()),
		Level:       pulumi.String(level),
	}
	var accesses []harbor.RobotAccountPermissionAccessArgs
	for _, action := range actions {
		accesses = append(accesses, harbor.RobotAccountPermissionAccessArgs{Resource: pulumi.String("repository"), Action: pulumi.String(action)})
	}
	for _, project := range projects {
		args.Permissions = append(args.Permissions, harbor.RobotAccountPermissionArgs{
			Kind: pulumi.String("project"), Namespace: h.projects[project].Name, Accesses: accesses,
		})
	}
	// A name is taken only once, so a rotation deletes first.
	robot, err := harbor.NewRobotAccount(h.ctx, name, args, h.opts(pulumi.DeleteBeforeReplace(true))...)
	return robot, h.keep(robot, err)
}

// robotSuffix fits Harbor's rule for names, which unlike a namespace's allows no two dashes in a row.
func robotSuffix(name string) string {
	if strings.Contains(name, "--") {
		return spec.Digest(12, name)
	}
	return spec.Shorten(name, 100)
}

// pushRobots gives each project that asks for it a robot of its own.
func (h *harborContents) pushRobots() error {
	logins := pulumi.Map{}
	for _, name := range spec.Keys(h.spec.Registry.Projects) {
		if !h.spec.Registry.Projects[name].PushRobot {
			continue
		}
		robot, err := h.robot("push-"+name, "project", []string{name}, "pull", "push")
		if err != nil {
			return err
		}
		logins[name] = pulumi.StringMap{"username": robot.FullName, "password": robot.Secret}
	}
	if len(logins) > 0 {
		h.ctx.Export("pushRobots", pulumi.ToSecret(logins))
	}
	return nil
}
