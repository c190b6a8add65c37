package spec

import (
	"cmp"
	"net/netip"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"caldera/internal/catalog"
	"caldera/internal/stackconfig"
)

// filler is a section with defaults that a tag cannot express. fill runs once the section's keys are decoded.
// Many defaults feed fields that the clouds cannot change, so what they yield must never change either.
type filler interface {
	fill(d *decoder, v *stackconfig.Value)
}

// DefaultStorageClass is the one class of a stack that lists none.
const DefaultStorageClass = "azuredisk-standard-ssd-lrs"

const (
	// derivedNameLimit fits a cluster's name on both clouds, and a label's value, which overlay mode makes of the resource group's.
	derivedNameLimit      = 63
	defaultRegistryRegion = "GRA"
)

var (
	defaultAKSNodeSubnet = netip.MustParsePrefix("10.240.0.0/16")
	defaultOVHNodeSubnet = netip.MustParsePrefix("10.100.0.0/16")
	notInClusterName     = regexp.MustCompile(`[^A-Za-z0-9_-]+`)
)

func (s *Spec) fill(d *decoder, v *stackconfig.Value) {
	if len(s.NodePools) == 1 {
		for key, pool := range s.NodePools {
			if !pool.System && !v.Field("nodePools").Field(key).Field("system").Blank() && d.Known("nodePools."+key+".system") {
				d.reject("nodePools."+key+".system", "a lone pool is the system pool; remove this key, or add a system pool")
			}
			pool.System = true
			s.NodePools[key] = pool
		}
	}
	for name, team := range s.Teams {
		team.Queue = cmp.Or(team.Queue, name)
		s.Teams[name] = team
	}
}

func (c *Cluster) fill(d *decoder, _ *stackconfig.Value) {
	if c.Name == "" {
		c.Name = derivedClusterName(d.config.Project+"-"+d.config.Stack, d.Spec.Cloud)
	}
	c.Version = strings.TrimLeft(c.Version, "vV")
	switch d.Spec.Cloud {
	case AKS:
		if location := d.config.Values["azure-native:location"]; c.Region == "" && location != nil {
			c.Region = location.Text
			d.unknown["cluster.region"] = d.unknown["cluster.region"] || location.Kind == stackconfig.Sealed
		}
		c.Region = azureRegion(c.Region)
		c.ResourceGroup = cmp.Or(c.ResourceGroup, Shorten("rg-"+c.Name, derivedNameLimit))
		if c.LogAnalyticsWorkspaceID != "" {
			c.LogAnalyticsRegion = cmp.Or(c.LogAnalyticsRegion, c.Region)
		}
	case OVH:
		region, _ := catalog.OVH.Region(c.Region)
		c.Region = cmp.Or(region.Name, strings.ToUpper(c.Region))
		c.Tier = cmp.Or(region.Plan, TierFree)
	}
}

// derivedClusterName fits Pulumi's names, which may hold dots and be long, to the clouds' rules.
func derivedClusterName(name string, cloud Cloud) string {
	name = strings.Trim(notInClusterName.ReplaceAllString(name, "-"), "-_")
	if name == "" || cloud == OVH && name[0] >= '0' && name[0] <= '9' {
		name = "c" + name // OVH wants a letter first.
	}
	return Shorten(name, derivedNameLimit)
}

func (s *Spec) needsPrivateNetwork() bool {
	region, _ := catalog.OVH.Region(s.Cluster.Region)
	return s.Cloud == OVH && region.NeedsPrivateNetwork()
}

func (n *Network) fill(d *decoder, _ *stackconfig.Value) {
	switch {
	case n.NodeSubnet.IsValid():
	case d.Spec.Cloud == AKS && n.NodeSubnetID == "":
		n.NodeSubnet = defaultAKSNodeSubnet
	case d.Spec.needsPrivateNetwork():
		n.NodeSubnet = defaultOVHNodeSubnet
	}
}

func (p *Pool) fill(d *decoder, v *stackconfig.Value) {
	if given := v.Field("max"); given.Blank() || p.Max == 0 && strings.TrimSpace(given.Text) != "0" {
		p.Max = max(p.Min, 1)
	}
	const azurePrefix = "Standard_"
	size, known := catalog.For(d.Spec.Cloud).Size(p.Size)
	switch {
	case known:
		p.Size, p.GPUs = size.Name, size.GPUs
	case d.Spec.Cloud == OVH:
		p.Size = strings.ToLower(p.Size)
	case strings.EqualFold(p.Size[:min(len(p.Size), len(azurePrefix))], azurePrefix):
		p.Size = azurePrefix + p.Size[len(azurePrefix):]
	}
}

// fill gives `deserved` each guaranteed resource, which Volcano's webhook demands whichever way queues share.
func (q *Queue) fill(*decoder, *stackconfig.Value) {
	q.Weight = max(q.Weight, 1)
	if q.Parent == RootQueue {
		q.Parent = ""
	}
	for resource, amount := range q.Guarantee {
		if q.Deserved == nil {
			q.Deserved = Resources{}
		}
		if _, set := q.Deserved[resource]; !set {
			q.Deserved[resource] = amount
		}
	}
}

// fill lower-cases Entra's ids. Other clusters' group names depend on case.
func (t *Team) fill(d *decoder, _ *stackconfig.Value) {
	if d.Spec.Cloud == AKS {
		for i, group := range t.Groups {
			t.Groups[i] = strings.ToLower(group)
		}
		slices.Sort(t.Groups)
		t.Groups = slices.Compact(t.Groups)
	}
}

func (s *Storage) fill(d *decoder, _ *stackconfig.Value) {
	if len(s.Classes) == 0 {
		var class StorageClass
		d.section(reflect.ValueOf(&class).Elem(), nil, "storage.classes."+DefaultStorageClass)
		s.Classes = map[string]StorageClass{DefaultStorageClass: class}
	}
}

func (r *Registry) fill(d *decoder, _ *stackconfig.Value) {
	if r.Kind == RegistryOVH {
		site, _ := catalog.For(d.Spec.Cloud).Region(d.Spec.Cluster.Region)
		r.Name = cmp.Or(r.Name, d.Spec.Cluster.Name)
		r.Region = cmp.Or(r.Region, site.Registry, defaultRegistryRegion)
	}
}

func (c *Charts) fill(_ *decoder, v *stackconfig.Value) {
	v.Walk(func(v *stackconfig.Value) { c.Secret = c.Secret || v.Secret })
}
