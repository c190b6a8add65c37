package simcloud

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const (
	patternInputs  = "repoMatching repoExcluding tagMatching tagExcluding"
	proxyProviders = "docker-hub docker-registry harbor github google aws azure alibaba jfrog"
)

var (
	harborName = regexp.MustCompile(`^[a-z0-9]+(?:[._-][a-z0-9]+)*$`)
	// A cron has six fields, of which the first, the seconds, is 0.
	harborSchedule = regexp.MustCompile(`^((?i:hourly|daily|weekly)|0( [-\w*/,?]+){5})?$`)
	// scheduleWords holds the schedules that read back in another spelling.
	scheduleWords = map[string]string{
		"hourly": "Hourly", "daily": "Daily", "weekly": "Weekly",
		"0 0 * * * *": "Hourly", "0 0 0 * * *": "Daily", "0 0 0 * * 0": "Weekly",
	}
)

// harborPlugin follows pulumi-harbor's schema. Its durations are assumed.
func harborPlugin() *plugin {
	const module = "harbor:index/"
	kinds := map[string]*kind{
		module + "project:Project": {
			required: "name", replaces: "name registryId", computed: "registryId projectId",
			optional: `registryId public storageQuota vulnerabilityScanning forceDestroy deploymentSecurity cveAllowlists
				autoSbomGeneration enableContentTrust enableContentTrustCosign`,
			defaults: props{"public": false, "storageQuota": -1, "vulnerabilityScanning": true, "forceDestroy": false},
			write:    writeProject, erase: eraseProject,
		},
		module + "registry:Registry": {
			required: "name providerName endpointUrl", optional: "accessId accessSecret description insecure",
			replaces: "providerName", computed: "registryId status", secrets: "accessSecret", write: writeEndpoint,
		},
		module + "robotAccount:RobotAccount": {
			required: "name level permissions", optional: "description disable duration secret", replaces: "name level",
			computed: "secret fullName robotId", secrets: "secret", defaults: props{"duration": -1}, write: writeRobot,
		},
		module + "retentionPolicy:RetentionPolicy": {required: "scope rules", optional: "schedule", replaces: "scope", write: writeRetention},
		module + "immutableTagRule:ImmutableTagRule": {
			required: "projectId", optional: "disabled " + patternInputs, replaces: "projectId", write: writeImmutableRule,
		},
		module + "garbageCollection:GarbageCollection": {required: "schedule", optional: "deleteUntagged workers", write: writeGarbageCollection},
	}
	for _, k := range kinds {
		k.create, k.update, k.remove = 1, 1, 1
	}
	return &plugin{name: "harbor", version: "3.10.21", dialect: bridged{}, kinds: kinds, admit: admitHarbor}
}

// AddHarbor adds a Harbor that exists outside OVH, with one administrator. Nothing ever dials its URL.
func (w *World) AddHarbor(url, login, password string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	server := w.harborAt(url)
	if server == nil {
		server = &record{typ: "Harbor", id: url, out: props{"url": strings.TrimRight(url, "/")}}
		w.records = append(w.records, server)
	}
	w.records = append(w.records, &record{typ: "HarborUser", id: login, parent: server, out: props{"user": login, "password": password}})
}

func (w *World) harborAt(url string) *record {
	return w.first("", func(r *record) bool {
		return oneOf(r.typ, "Harbor ContainerRegistry") && !r.creating && r.out.str("url") == strings.TrimRight(url, "/")
	})
}

func (w *World) isHarborAdmin(server *record, login, password string) bool {
	return slices.ContainsFunc(w.children("", server), func(r *record) bool {
		return r.out.get("user") == login && r.out.get("password") == password
	})
}

// admitHarbor checks the login on each request, since the real provider does not when it is configured.
func admitHarbor(c *call, verb Verb) {
	url := c.config.str("url")
	c.parent = c.w.harborAt(url)
	c.require(c.parent != nil, "dial %s: no such host", url)
	c.require(c.w.isHarborAdmin(c.parent, c.config.str("username"), c.config.str("password")), "401 Unauthorized: wrong login for %s", url)
	if !c.old.within(c.parent) {
		c.old = nil // it is on another server
	}
	c.require(verb != Update || c.old != nil, "404 Not Found: %s", c.id)
}

// number gives a new resource its id, and returns the number in it.
func (c *call) number(collection string) int {
	if c.old == nil {
		c.id = fmt.Sprintf("%s/%d", collection, c.w.nextSerial())
	}
	var n int
	_, _ = fmt.Sscan(lastPart(c.id), &n) // the id was made just above
	return n
}

func (c *call) requireUniqueName() {
	name := c.in.str("name")
	c.require(!slices.ContainsFunc(c.siblings(), func(r *record) bool { return r.in.str("name") == name }), "409 Conflict: %s %s already exists", c.typ, name)
}

func (w *World) projectNamed(server *record, name string) *record {
	return w.first("Project", func(r *record) bool { return r.parent == server && !r.creating && r.in.str("name") == name })
}

// inHarborProject makes the resource a part of the project whose path an input holds.
func (c *call) inHarborProject(input string) {
	project := c.need("404 Not Found", "Project", c.in.str(input))
	c.require(project.parent == c.parent, "404 Not Found: %s is on another server", project.id)
	c.parent = project
}

func writeProject(c *call) {
	name, quota := c.in.str("name"), c.in.num("storageQuota")
	c.requireName("400 Bad Request", name, harborName)
	c.require(len(name) <= 255, "400 Bad Request: the project's name is too long")
	c.require(quota >= -1 && quota <= 1<<20, "400 Bad Request: storageQuota %d is out of range", quota)
	c.requireUniqueName()
	c.require(name != "library", "409 Conflict: the project library already exists")
	if id := c.in.num("registryId"); id != 0 {
		endpoint := c.use("400 Bad Request", "Registry", fmt.Sprintf("/registries/%d", id))
		c.require(oneOf(endpoint.in.str("providerName"), proxyProviders), "400 Bad Request: a proxy cache cannot use %s", endpoint.in.str("providerName"))
	}
	c.require(c.in.num("registryId") != 0 || isEmpty(c.in["registryId"]), "registryId takes a number, not %v", c.in["registryId"])
	c.out.fill(props{"projectId": c.number("/projects"), "registryId": 0})
}

func eraseProject(c *call) {
	c.require(len(c.w.children("Repository", c.old)) == 0 || c.in.flag("forceDestroy"),
		"412 Precondition Failed: the project %s is not empty", c.old.in.str("name"))
}

func writeEndpoint(c *call) {
	provider := c.in.str("providerName")
	c.require(oneOf(provider, proxyProviders+" gitlab quay huawei helm artifact-hub"), "400 Bad Request: there is no registry type %q", provider)
	c.require(len(c.in.str("name")) <= 64, "400 Bad Request: the endpoint's name is longer than 64 characters")
	c.require(strings.HasPrefix(c.in.str("endpointUrl"), "http"), "400 Bad Request: the endpoint is unhealthy")
	c.requireUniqueName()
	c.out.set(props{"registryId": c.number("/registries"), "status": "healthy"})
}

func (c *call) judgeSchedule() {
	schedule := c.in.str("schedule")
	c.require(harborSchedule.MatchString(schedule), "400 Bad Request: the schedule %q is not Hourly, Daily, Weekly or a six-field cron", schedule)
	if word, ok := scheduleWords[strings.ToLower(schedule)]; ok {
		c.out["schedule"] = word
	}
}

// requirePatterns refuses at once what the real Harbor accepts and then fails on at every run.
func (c *call) requirePatterns(rule props) {
	for _, subject := range []string{"repo", "tag"} {
		c.require((rule.str(subject+"Matching") == "") != (rule.str(subject+"Excluding") == ""), "400 Bad Request: a rule needs one %s pattern", subject)
	}
}

func writeRetention(c *call) {
	c.inHarborProject("scope")
	c.require(len(c.siblings()) == 0, "400 Bad Request: the project already has a retention policy")
	c.judgeSchedule()
	rules := c.in.objs("rules")
	c.require(len(rules) >= 1 && len(rules) <= 15, "400 Bad Request: a policy takes 1 to 15 rules")
	for i, rule := range rules {
		c.requirePatterns(rule)
		c.require(rule.flag("alwaysRetain") || 0 < max(rule.num("mostRecentlyPushed"), rule.num("mostRecentlyPulled"),
			rule.num("nDaysSinceLastPush"), rule.num("nDaysSinceLastPull")), "400 Bad Request: a rule must say what to keep")
		c.require(!slices.ContainsFunc(rules[:i], func(other props) bool { return equal(other, rule) }), "409 Conflict: two rules are the same")
	}
	c.number("/retentions")
}

func writeImmutableRule(c *call) {
	c.inHarborProject("projectId")
	c.requirePatterns(c.in)
	c.require(!slices.ContainsFunc(c.siblings(), func(r *record) bool { return equal(r.in, c.in) }), "409 Conflict: the rule exists")
	c.number(c.parent.id + "/immutabletagrules")
}

func writeGarbageCollection(c *call) {
	c.judgeSchedule()
	c.require(!c.in.has("workers") || c.in.num("workers") >= 1 && c.in.num("workers") <= 5, "400 Bad Request: workers is 1 to 5")
	c.id = "/system/gc/schedule"
	if existing := c.w.children(c.typ, c.parent); len(existing) > 0 {
		c.old = existing[0] // a server has one schedule
	}
}
