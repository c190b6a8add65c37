package check

import (
	"cmp"
	"strings"

	"caldera/internal/catalog"
	"caldera/internal/spec"
)

var (
	isKubernetesVersion = pattern(`^1\.[1-9]\d(\.(0|[1-9]\d{0,2}))?$`)
	// The minors that the pinned cloud-provider-azure chart has images for.
	ccmVersions = catalog.Versions{Oldest: "1.21", Newest: "1.36"}
)

// admissionPolicyMinor is the first minor that serves ValidatingAdmissionPolicy as v1.
const admissionPolicyMinor = 30

func (c *checker) version() {
	const path = "cluster.version"
	version, offered := c.Cluster.Version, catalog.For(c.Cloud).Versions
	example := cmp.Or(offered.Newest, catalog.OVH.Versions.Newest)
	switch {
	case version == "" && c.Managed():
		c.Warnf(path, "no version is set, so the cloud chooses one, which Volcano may not support; pin one from %s, in quotes", offered)
		return
	case version == "":
		return
	case !isKubernetesVersion(version):
		c.Errorf(path, "%q is not a Kubernetes version; give a minor, in quotes, such as %q", version, example)
		return
	case c.Managed() && !offered.Contains(version):
		c.Warnf(path, "the cloud may refuse a new cluster at %s; the catalog lists %s", version, offered)
	}
	c.patchVersion()
	if supported, ok := catalog.VolcanoRange(c.Charts.Volcano.Version); ok && c.Volcano.Enabled && !supported.Contains(version) {
		c.Warnf(path, "Volcano %s supports Kubernetes %s; use one of those, or set `charts.volcano.version`",
			cmp.Or(c.Charts.Volcano.Version, catalog.VolcanoVersion), supported)
	}
	if c.Azure != nil && c.Charts.CCM.Version == "" && !ccmVersions.Contains(version) {
		c.Warnf(path, "the cloud controller manager's chart knows Kubernetes %s; check that images exist for %s", ccmVersions, version)
	}
	if minor, _ := catalog.Minor(version); len(c.Teams) > 0 && minor < admissionPolicyMinor {
		c.Errorf(path, "teams need admission policies, which %s lacks; use 1.%d or later", version, admissionPolicyMinor)
	}
}

func (c *checker) patchVersion() {
	const path = "cluster.version"
	version := c.Cluster.Version
	minor := version[:strings.LastIndex(version, ".")]
	switch {
	case strings.Count(version, ".") == 1:
	case c.Cloud == spec.OVH:
		c.Errorf(path, "OVH chooses the patch itself, so %s would show as a change on every run; use %q", version, minor)
	case c.Cluster.Upgrades == spec.UpgradesPatch && c.known("cluster.upgrades"):
		c.Errorf(path, "automatic upgrades move the patch, so it cannot be pinned; use %q, or set `upgrades: none`", minor)
	}
}
