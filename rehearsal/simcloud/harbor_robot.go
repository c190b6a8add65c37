package simcloud

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const robotRights = `repository:pull repository:push repository:list repository:read repository:delete
	artifact:read artifact:list artifact:create artifact:delete tag:create tag:list tag:delete scan:create scan:read scan:stop`

func writeRobot(c *call) {
	name, level, permissions := c.in.str("name"), c.in.str("level"), c.in.objs("permissions")
	c.requireName("400 Bad Request", name, harborName)
	c.require(oneOf(level, "project system"), "400 Bad Request: the level %q is not project or system", level)
	c.require(c.in.num("duration") == -1 || c.in.num("duration") > 0, "400 Bad Request: duration is -1 or a number of days")
	c.require(len(permissions) > 0, "400 Bad Request: a robot needs a permission")
	c.require(level == "system" || len(permissions) == 1, "400 Bad Request: a project robot takes exactly one permission")
	c.require(!c.in.has("secret") || isStrong(c.in.str("secret")), "400 Bad Request: the secret is too weak")

	server, fullName := c.parent, "robot$"+name
	for _, permission := range permissions {
		project := judgePermission(c, server, permission)
		if level == "project" {
			c.require(project != nil, "400 Bad Request: a project robot needs one project")
			c.parent, fullName = project, "robot$"+permission.str("namespace")+"+"+name
		}
	}
	c.require(c.old == nil || c.old.parent == c.parent, "400 Bad Request: a robot cannot move to another project")
	c.requireUniqueName()
	c.keep(props{"secret": newPassword()})
	c.out.set(props{"fullName": fullName, "robotId": strconv.Itoa(c.number("/robots"))})
}

// judgePermission returns the one project that a permission names, if it does.
func judgePermission(c *call, server *record, permission props) *record {
	c.require(len(permission.objs("accesses")) > 0, "400 Bad Request: a permission needs an access")
	kind, namespace := permission.str("kind"), permission.str("namespace")
	if kind == "system" {
		c.require(namespace == "/", "400 Bad Request: a system permission takes the namespace /")
		return nil
	}
	c.require(kind == "project", "400 Bad Request: there is no kind of permission %q", kind)
	for _, access := range permission.objs("accesses") {
		right := access.str("resource") + ":" + access.str("action")
		c.require(oneOf(right, robotRights), "400 Bad Request: there is no right %s", right)
	}
	project := c.w.projectNamed(server, namespace)
	c.require(project != nil || namespace == "*", "404 Not Found: no project is named %q", namespace)
	return project
}

func isStrong(secret string) bool {
	return len(secret) >= 8 && len(secret) <= 128 && strings.ContainsFunc(secret, unicode.IsUpper) &&
		strings.ContainsFunc(secret, unicode.IsLower) && strings.ContainsFunc(secret, unicode.IsDigit)
}

// Login is a credential for a registry, as `docker login` takes it.
type Login struct{ Host, User, Password string }

// Rights lists what a login may do with images, as sorted "project:pull" and "project:push". It leaves out pulling
// from public projects, which needs no login. The error is for a login that the registry does not accept.
func (w *World) Rights(login Login) ([]string, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	server := w.harborAt("https://" + login.Host)
	if server == nil {
		return nil, fmt.Errorf("no registry is at %s", login.Host)
	}
	admin := w.isHarborAdmin(server, login.User, login.Password)
	robot := w.first("RobotAccount", func(r *record) bool {
		return r.within(server) && r.out.str("fullName") == login.User && r.out.str("secret") == login.Password && !r.in.flag("disable")
	})
	if !admin && robot == nil {
		return nil, fmt.Errorf("%s does not accept the login of %s", login.Host, login.User)
	}
	var rights []string
	for _, project := range w.children("Project", server) {
		for _, action := range []string{"pull", "push"} {
			if name := project.in.str("name"); admin || robotMay(robot, name, action) {
				rights = append(rights, name+":"+action)
			}
		}
	}
	slices.Sort(rights)
	return rights, nil
}

func robotMay(robot *record, project, action string) bool {
	return slices.ContainsFunc(robot.in.objs("permissions"), func(permission props) bool {
		return oneOf(permission.str("namespace"), project+" *") && slices.ContainsFunc(permission.objs("accesses"), func(access props) bool {
			return access.str("resource") == "repository" && access.str("action") == action && access.str("effect") != "deny"
		})
	})
}

// Push stores an image in a project, if the login may. It then shows among the Resources as a "Repository".
func (w *World) Push(login Login, project, repository string) error {
	rights, err := w.Rights(login)
	if err != nil {
		return err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	target := w.projectNamed(w.harborAt("https://"+login.Host), project)
	if target == nil || !slices.Contains(rights, project+":push") || len(target.uses) > 0 { // a proxy cache takes no pushes
		return fmt.Errorf("%s may not push to %s", login.User, project)
	}
	w.records = append(w.records, &record{typ: "Repository", id: project + "/" + repository, parent: target})
	return nil
}
