package plan

import (
	"caldera/internal/catalog"
	"caldera/internal/spec"
)

const hoursPerMonth = 730

// Cost is one cloud's monthly bill, at list prices and in its own currency.
type Cost struct {
	Provider     string   `json:"provider"`
	Currency     string   `json:"currency"`
	PricesDate   string   `json:"pricesDate"`
	PricesRegion string   `json:"pricesRegion"`
	Items        []Charge `json:"items"`
	Total        Charge   `json:"total"`
	LeftOut      string   `json:"leftOut"`
}

// Charge is a month of one thing.
type Charge struct {
	Name string `json:"name"`
	Idle Figure `json:"idle"`
	Peak Figure `json:"peak"`
	// UpperBound says that the price is that of regular hourly nodes, where spot or monthly ones cost less.
	UpperBound bool `json:"upperBound"`
}

func costs(s spec.Spec) []Cost {
	azure := newCost("Azure", catalog.Azure, "disks, load balancers, public addresses, traffic, logs, discounts and tax")
	ovh := newCost("OVHcloud", catalog.OVH, "volumes, load balancers, public addresses, traffic, discounts and tax")
	switch s.Cloud {
	case spec.AKS:
		azure.addCluster(s, catalog.Azure, s.Cluster.Tier == spec.TierStandard)
	case spec.OVH:
		region, known := catalog.OVH.Region(s.Cluster.Region)
		ovh.addCluster(s, catalog.OVH, region.Plan == spec.TierStandard)
		if !known {
			ovh.addFixed("control plane", unknown)
		}
		if s.Network.NodeSubnet.IsValid() {
			ovh.addFixed("gateway", Figure{Value: catalog.OVH.Prices.GatewayMonthly})
		}
	}
	if s.Registry != nil && s.Registry.Kind == spec.RegistryOVH {
		plan, known := catalog.OVHRegistryPlan(s.Registry.Plan)
		ovh.addFixed("registry ("+s.Registry.Plan+")", Figure{plan.Monthly, !known})
	}
	list := []Cost{}
	for _, cost := range []Cost{azure, ovh} {
		if len(cost.Items) > 0 {
			list = append(list, cost)
		}
	}
	return list
}

func newCost(provider string, cloud catalog.Cloud, leftOut string) Cost {
	prices := cloud.Prices
	return Cost{Provider: provider, Currency: prices.Currency, PricesDate: prices.Date, PricesRegion: prices.Region,
		Total: Charge{Name: "total"}, LeftOut: leftOut}
}

func (c *Cost) addCluster(s spec.Spec, cloud catalog.Cloud, paidControlPlane bool) {
	for _, key := range spec.Keys(s.NodePools) {
		pool := s.NodePools[key]
		size, _ := cloud.Size(pool.Size)
		node := Figure{size.Hourly * hoursPerMonth, size.Hourly == 0}
		c.add(Charge{"pool " + key, node.times(pool.Min), node.times(pool.Max), pool.Spot || pool.MonthlyBilled})
	}
	if paidControlPlane {
		c.addFixed("control plane", Figure{Value: cloud.Prices.ControlPlaneHourly * hoursPerMonth})
	}
}

func (c *Cost) addFixed(name string, monthly Figure) {
	c.add(Charge{Name: name, Idle: monthly, Peak: monthly})
}

func (c *Cost) add(item Charge) {
	c.Items = append(c.Items, item)
	c.Total.Idle, c.Total.Peak = c.Total.Idle.plus(item.Idle), c.Total.Peak.plus(item.Peak)
	c.Total.UpperBound = c.Total.UpperBound || item.UpperBound
}

// show puts a bound only on a price that is known, and above zero.
func (c Charge) show(f Figure) string {
	if c.UpperBound && !f.Unknown && f.Value > 0 {
		return "at most " + f.format(0)
	}
	return f.format(0)
}
