package simcloud

import (
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"
)

const registryRegions = "GRA DE BHS EU-WEST-PAR EU-SOUTH-MIL AP-SOUTH-MUM"

// registryPlans is in rising order.
var registryPlans = []string{"SMALL", "MEDIUM", "LARGE"}

func registryKind() *kind {
	return &kind{
		required: "serviceName region", optional: "name planId",
		computed: "name planId plans projectId size status url version iamEnabled",
		importID: "service/id", create: 162, update: 30, remove: 60, write: writeRegistry,
	}
}

func registryUserKind() *kind {
	const inputs = "serviceName registryId login email"
	return &kind{
		required: inputs, replaces: inputs, computed: "user password", secrets: "password",
		importID: "service/registry/id", create: 2, remove: 2, write: writeRegistryUser,
	}
}

func registryRestrictionsKind() *kind {
	return &kind{
		required: "serviceName registryId ipRestrictions", replaces: "serviceName registryId",
		create: 2, update: 2, remove: 2, write: writeRegistryRestrictions,
	}
}

// planID differs by region, so that a plan looked up in the wrong one is refused.
func planID(region, plan string) string {
	return uuid.NewSHA1(uuid.Nil, []byte(region+" "+plan)).String()
}

func planRank(region, id string) int {
	return slices.IndexFunc(registryPlans, func(plan string) bool { return planID(region, plan) == id })
}

func describePlan(region, plan string) props {
	return props{"id": planID(region, plan), "name": plan, "features": []props{{"vulnerability": plan != "SMALL"}}}
}

func getRegistryPlan(c *call) props {
	region, plan := c.in.str("region"), c.in.str("planName")
	c.require(c.in.str("serviceName") != "", "missing required property serviceName")
	c.require(oneOf(region, registryRegions) && slices.Contains(registryPlans, plan), "your query returned no results: plan %q in %q", plan, region)
	c.in.set(describePlan(region, plan))
	return c.in
}

func writeRegistry(c *call) {
	if c.old != nil {
		// An update sends only the name and the plan: the rest is accepted and ignored.
		c.out.set(props{"region": c.old.out["region"], "serviceName": c.old.out["serviceName"]})
	}
	region := c.out.str("region")
	c.require(oneOf(region, registryRegions), "400 Bad Request: there are no registries in %q", region)
	c.keep(props{
		"planId": planID(region, "SMALL"), "url": "https://" + c.id[:8] + "." + strings.ToLower(region) + ".registry.simulated.invalid",
		"status": "READY", "version": "2.15.1", "projectId": c.in["serviceName"], "size": 0, "iamEnabled": false,
	})
	rank := planRank(region, c.out.str("planId"))
	c.require(rank >= 0, "400 Bad Request: %q is not the id of a plan in %s", c.out.str("planId"), region)
	c.require(c.old == nil || rank >= planRank(region, c.old.out.str("planId")), "400 Bad Request: a plan can only go up")
	c.out.set(props{"plans": []props{describePlan(region, registryPlans[max(rank, 0)])}})
}

func writeRegistryUser(c *call) {
	c.parent = c.inProject("ContainerRegistry", c.in.str("registryId"))
	c.id = strconv.Itoa(c.w.nextSerial())
	login, email := c.in.str("login"), c.in.str("email")
	c.require(login != "" && !strings.ContainsAny(login, `,"~#%$`), "400 Bad Request: the login %q is not allowed", login)
	for _, other := range c.siblings() {
		c.require(other.in.str("login") != login && other.in.str("email") != email, "409 Conflict: the login or the email is taken")
	}
	c.out.set(props{"user": login, "password": newPassword()})
}

func writeRegistryRestrictions(c *call) {
	c.parent = c.inProject("ContainerRegistry", c.in.str("registryId"))
	c.id = c.in.str("serviceName") + "/" + c.parent.id
	for _, entry := range c.in.objs("ipRestrictions") {
		c.cidr("ip_block", entry.str("ip_block"))
		c.require(entry.has("description"), "panic: the provider crashes on an entry without a description")
	}
	if c.old == nil {
		c.old = c.w.byID(c.typ, c.id) // there is one list, which a write replaces whole
	}
}
