package plan

import (
	"fmt"
	"net/netip"
	"strings"
	"unicode"

	"caldera/internal/page"
	"caldera/internal/spec"
)

// mostBoxes keeps a section readable, and the diagram within Mermaid's limits on text and edges.
const mostBoxes = 8

// chart builds a Mermaid flowchart. Ids are Caldera's own: a user's names go only into labels.
type chart struct{ strings.Builder }

func diagram(s spec.Spec) string {
	var c chart
	c.line("flowchart LR")
	hasNetwork := c.network(s)
	hasAddOns := s.Cloud != spec.None && c.cluster(s)
	if hasNetwork {
		c.line("network --- cluster")
	}
	if hasAddOns && s.Managed() {
		c.line("pools --- addons")
	}
	if s.Registry != nil {
		c.registry(*s.Registry)
		for _, project := range s.Registry.Projects {
			if len(project.Namespaces) > 0 {
				c.line("cluster -- pull secrets --> registry")
				break
			}
		}
	}
	return c.String()
}

func (c *chart) network(s spec.Spec) (drawn bool) {
	n := s.Network
	if !n.NodeSubnet.IsValid() && n.NodeSubnetID == "" {
		return false
	}
	title := "VNet " + n.AddressSpace.String()
	switch {
	case s.Cloud == spec.OVH:
		title = fmt.Sprintf("Private network, VLAN %d", n.VLANID)
	case n.NodeSubnetID != "":
		title = "Existing VNet"
	}
	c.group("network", title, func() {
		nodes := "Nodes"
		if n.Mode == spec.ModeNodeSubnet {
			nodes = "Nodes and pods"
		}
		c.box("nodeSubnet", nodes, subnet(n.NodeSubnet))
		switch {
		case s.Cloud == spec.OVH:
			c.box("gateway", "Gateway")
		case n.Mode == spec.ModePodSubnet:
			c.box("podSubnet", "Pods", subnet(n.PodSubnet))
		}
	})
	return true
}

func subnet(prefix netip.Prefix) string {
	if !prefix.IsValid() {
		return "an existing subnet"
	}
	return prefix.String()
}

func (c *chart) cluster(s spec.Spec) (hasAddOns bool) {
	addOns := addOns(s)
	c.group("cluster", cloudName(s.Cloud)+": "+s.Cluster.Name, func() {
		c.box("api", apiServer(s)...)
		if s.Managed() {
			c.line("api --- pools")
			c.group("pools", "Node pools", func() {
				boxes(c, "pool", s.NodePools, func(p spec.Pool) []string {
					return []string{span(Figure{Value: float64(p.Min)}, Figure{Value: float64(p.Max)}) + " × " + sizeLabel(p.Size, p.Spot)}
				})
			})
		} else if len(addOns) > 0 {
			c.line("api --- addons")
		}
		if len(addOns) > 0 {
			c.group("addons", "Add-ons", func() {
				for i, lines := range addOns {
					c.box(fmt.Sprint("addon", i), lines...)
				}
			})
		}
	})
	return len(addOns) > 0
}

func apiServer(s spec.Spec) []string {
	lines := []string{strings.TrimSpace("Kubernetes " + s.Cluster.Version)}
	switch {
	case !s.Managed():
	case s.Cluster.Private:
		lines = append(lines, "private API")
	case len(s.Cluster.APIAccess) > 0:
		lines = append(lines, "API open to "+page.Count(len(s.Cluster.APIAccess), "range"))
	default:
		lines = append(lines, "API open to all")
	}
	if s.Network.PodCIDR.IsValid() {
		lines = append(lines, "pod range "+s.Network.PodCIDR.String())
	}
	if s.Network.ServiceCIDR.IsValid() {
		lines = append(lines, "service range "+s.Network.ServiceCIDR.String())
	}
	return lines
}

func addOns(s spec.Spec) (boxes [][]string) {
	if s.Volcano.Enabled {
		queues := len(s.Volcano.Queues)
		if _, listed := s.Volcano.Queues[spec.DefaultQueue]; !listed {
			queues++
		}
		boxes = append(boxes, []string{"Volcano", page.Count(queues, "queue")})
	}
	if s.Azure != nil {
		boxes = append(boxes, []string{"Azure cloud controller"})
	}
	if s.InstallsDiskChart() {
		boxes = append(boxes, []string{"Azure disk CSI driver"})
	}
	if s.HasGPUs() && s.Cloud == spec.AKS {
		boxes = append(boxes, []string{"NVIDIA device plugin"})
	} else if s.HasGPUs() {
		boxes = append(boxes, []string{"NVIDIA GPU Operator"})
	}
	return boxes
}

func (c *chart) registry(r spec.Registry) {
	title := "Harbor: " + strings.TrimPrefix(r.URL, "https://")
	if r.Kind == spec.RegistryOVH {
		title = fmt.Sprintf("Harbor: %s, %s", r.Plan, r.Region)
	}
	if len(r.Projects) == 0 {
		c.box("registry", title)
		return
	}
	c.group("registry", title, func() {
		boxes(c, "project", r.Projects, func(p spec.Project) []string {
			switch {
			case p.Proxy != nil:
				return []string{"cache of " + p.Proxy.Provider}
			case p.Public:
				return []string{"public project"}
			}
			return []string{"private project"}
		})
	})
}

// boxes draws the first entries of a section, and one box for the rest.
func boxes[V any](c *chart, id string, section map[string]V, describe func(V) []string) {
	for i, name := range spec.Keys(section) {
		if i == mostBoxes {
			c.box(id+"Rest", fmt.Sprintf("and %d more", len(section)-i))
			return
		}
		c.box(fmt.Sprint(id, i), append([]string{name}, describe(section[name])...)...)
	}
}

func (c *chart) line(text string) { c.WriteString(text + "\n") }

func (c *chart) box(id string, lines ...string) {
	for i, line := range lines {
		lines[i] = label(line)
	}
	c.line(id + `["` + strings.Join(lines, "<br>") + `"]`)
}

func (c *chart) group(id, title string, fill func()) {
	c.line("subgraph " + id + `["` + label(title) + `"]`)
	c.line("direction LR")
	fill()
	c.line("end")
}

// label writes all but the plainest characters as Mermaid's entity codes, so that none is syntax.
func label(text string) string {
	var b strings.Builder
	for _, r := range page.Plain(text) {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" .,/-×", r) {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, "#%d;", r)
		}
	}
	return b.String()
}
