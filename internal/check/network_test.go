package check

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"caldera/internal/finding"
)

func TestAKSRanges(t *testing.T) {
	const tiny = ", nodePools.work: , nodePools.system.max: 2"
	rulesHold(t, aks, []row{
		{"network.nodeSubnet: 10.240.0.0/29" + tiny, pass},
		{"network.nodeSubnet: 10.240.0.0/30" + tiny, "error ~ smaller than Azure & error ~ usable"},
		{"network.nodeSubnet: 10.255.255.0/24", pass},
		{"network.nodeSubnet: 11.0.0.0/24", "error ~ not inside"},
		{"network.nodeSubnet: 10.240.0.1/16", "error ~ use 10.240.0.0/16"},
		{"network.nodeSubnet: 10.240.0.0", "error ~ add a length"},
		{"network.nodeSubnet: 'fd00::/64'", "error ~ IPv4"},
		{"network.addressSpace: 10.240.0.0/15", pass},
		{"network.addressSpace: 10.240.0.0/16", "error network.podSubnet ~ (the default)"},
		{"network.podSubnet: 10.240.255.0/24, network.nodeSubnet: 10.240.0.0/16, nodePools.work: ", "error ~ overlaps & warning ~ full of pods"},
		{"network: {addressSpace: 172.16.0.0/12, nodeSubnet: 172.17.0.0/16, podSubnet: 172.18.0.0/16, serviceCidr: 10.0.0.0/16}", "error .addressSpace ~ 172.30.0.0/16"},
		{"network: {addressSpace: 20.0.0.0/8, nodeSubnet: 20.1.0.0/16, podSubnet: 20.2.0.0/16}", "warning .addressSpace"},

		{"network.serviceCidr: 172.29.0.0/16", pass},
		{"network.serviceCidr: 172.31.255.0/24", "error ~ keeps for itself"},
		{"network.serviceCidr: 169.254.0.0/24", "error ~ keeps for itself & error ~ not a private"},
		{"network.serviceCidr: 192.0.2.0/24", "error ~ keeps for itself & error ~ not a private"},
		{"network.serviceCidr: 8.8.0.0/16", "error ~ not a private"},
		{"network.serviceCidr: 224.0.0.0/16", "error ~ not a private"},
		{"network.serviceCidr: 100.64.0.0/13", pass},
		{"network.serviceCidr: 100.64.0.0/12", "warning"},
		{"network.serviceCidr: 100.64.0.0/11", "error"},
		{"network.serviceCidr: 172.16.0.0/28", pass},
		{"network.serviceCidr: 172.16.0.0/29", "error ~ tenth address"},
		{"network.serviceCidr: 10.242.0.0/16", "warning ~ overlaps the VNet"},
		{"network.serviceCidr: 10.241.255.0/24", "error ~ network.podSubnet"},
		{"network.serviceCidr: 10.240.0.0/24", "error ~ network.nodeSubnet"},

		{"network.podCidr: 192.168.0.0/16, network.mode: overlay", pass},
		{"network.podCidr: 10.244.0.0/16, network.mode: overlay", "error ~ network.addressSpace"},
		{"network.podCidr: 172.16.0.0/14, network.mode: overlay", "error ~ network.serviceCidr"},
		{"network.podCidr: 172.30.0.0/16, network.mode: overlay", "error ~ keeps for itself"},
		{"network.podCidr: 44.0.0.0/16, network.mode: overlay", "warning"},
		{"network.policy: none", pass},
		{"network.policy: azure", "error"},
	})
}

func TestSubnetsThatExist(t *testing.T) {
	const nodes = "network.nodeSubnetId: " + subnets + "nodes"
	const overlay = ", network.mode: overlay"
	rulesHold(t, aks, []row{
		{"network.podSubnetId: " + subnets + "pods, " + nodes, pass},
		{nodes, "error network.podSubnetId ~ required"},
		{"network.podSubnetId: " + subnets + "pods", "error ~ network.nodeSubnetId"},
		{"network.podSubnetId: " + subnets + "NODES, " + nodes, "error ~ nodes' subnet too"},
		{"network.podSubnetId: " + strings.Replace(subnets, "hub", "spoke", 1) + "pods, " + nodes, "error ~ another VNet"},
		{"network.podSubnetId: " + subnets + "pods, " + nodes + overlay, "error ~ mode: podSubnet"},
		{"network.nodeSubnet: 10.1.0.0/16, " + nodes + overlay, "error"},
		{"network.addressSpace: 10.0.0.0/8, " + nodes + overlay, "error"},
		{"network.podCidr: 10.244.0.0/16, " + nodes + overlay, pass},
		{"network.nodeSubnetId: " + provider + "Microsoft.Network/virtualNetworks/hub" + overlay, "error ~ subnets/NAME"},
		{"network.nodeSubnetId: " + subnets + long(63) + overlay, pass},
		{"network.nodeSubnetId: " + subnets + long(64) + overlay, "error ~ the subnet's"},
		{"network.nodeSubnetId: " + strings.Replace(subnets, "hub", long(64), 1) + "a" + overlay, "error ~ the VNet's"},
		{"network.nodeSubnetId: " + strings.Replace(subnets, "shared", long(64), 1) + "a" + overlay, "error ~ the resource group's"},
	})
}

func TestOVHNetwork(t *testing.T) {
	const standard = ", cluster.region: RBX-A, nodePools.system.size: b2-7, nodePools.work: "
	rulesHold(t, ovh, []row{
		{"network.nodeSubnet: 10.1.0.0/16", pass},
		{"network.nodeSubnet: 10.2.0.0/24", "error"},
		{"network.nodeSubnet: 10.3.255.0/24", "error"},
		{"network.nodeSubnet: 172.16.0.0/12", "error ~ 172.17.0.0/16"},
		{"network.nodeSubnet: 10.240.0.0/16", pass},
		{"network.nodeSubnet: 10.247.0.0/16" + standard, "error ~ 10.240.0.0/13"},
		{"network.nodeSubnet: 10.248.0.0/16" + standard, pass},
		{"network.nodeSubnet: 10.2.0.0/16" + standard, pass},
		{"network.nodeSubnet: 8.8.8.0/24", "warning"},
		{"network.nodeSubnet: 10.1.0.0/28", pass},
		{"network.nodeSubnet: 10.1.0.0/29", "error ~ /28"},
		{"network.vlanId: 4000, network.nodeSubnet: 10.1.0.0/16", pass},
		{"network.vlanId: 4001, network.nodeSubnet: 10.1.0.0/16", "warning"},
		{"network.vlanId: 4095, network.nodeSubnet: 10.1.0.0/16", "error"},
		{"network.vlanId: 7", "error ~ private network"},
		{"network.vlanId: 7" + standard, pass},
	})
}

func TestAddressSizing(t *testing.T) {
	const (
		flat    = "network.nodeSubnet: 10.240.0.0/24, network.mode: nodeSubnet, nodePools.work: , nodePools.system.maxPods: 30, nodePools.system.max: "
		overlay = "network.podCidr: 100.64.0.0/22, network.mode: overlay, nodePools.work: , nodePools.system.max: "
		pods    = "network.podSubnet: 10.241.0.0/24, nodePools.work: , nodePools.system.maxPods: 24, nodePools.system.max: "
	)
	rulesHold(t, aks, []row{
		{flat + "7", pass},
		{flat + "8", "error ~ 251 usable addresses, and the pools at their maximum need system (8 + 1 surge) x 31 = 279; use a /23"},
		{overlay + "3", pass},
		{overlay + "4", "error ~ = 1280; use a /21"},
		{pods + "6", pass},
		{pods + "7", "warning ~ (7 + 1 surge) x 32 = 256"},
		{pods + "13", "warning"},
		{pods + "14", "error ~ (14 + 2 surge) x 16 = 256; use a /23 or larger (a /22 for nodes full of pods)"},
		{"network.nodeSubnet: 10.240.0.0/28, nodePools.work.max: 6", pass},
		{"network.nodeSubnet: 10.240.0.0/28, nodePools.work.max: 7", "error ~ system (3 + 1 surge) + work (7 + 1 surge) = 12"},
		{"network.nodeSubnet: 10.240.0.0/28, nodePools.work.max: 7, nodePools.work.spot: true", pass},
	})
}

type randomPool struct {
	nodes, maxPods, surge int
	percent, spot         bool
}

// place hands out a range's addresses one by one, as Azure would, and reports whether all pools got theirs.
func place(pools []randomPool, mode string, bits int) bool {
	free := 1 << (32 - bits)
	if mode != "overlay" {
		free -= 5
	}
	for _, pool := range pools {
		extra := pool.surge
		for n := 0; pool.percent; n++ {
			if extra = n; n*100 >= pool.nodes*pool.surge {
				break
			}
		}
		if pool.spot {
			extra = 0
		}
		for range pool.nodes + extra {
			for range map[string]int{"nodeSubnet": 1 + pool.maxPods, "overlay": 256, "podSubnet": 16}[mode] {
				free--
			}
		}
	}
	return free >= 0
}

func TestAddressSizingMatchesACount(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		mode := []string{"nodeSubnet", "overlay", "podSubnet"}[random.IntN(3)]
		key, start := mode, "10.128.0.0"
		if mode == "overlay" {
			key, start = "podCidr", "100.64.0.0"
		}
		pools, edit := make([]randomPool, 1+random.IntN(5)), "nodePools: , network.mode: "+mode
		for i := range pools {
			p := randomPool{1 + random.IntN(40), 30 + random.IntN(221), 1 + random.IntN(50), random.IntN(2) == 0, i > 0 && random.IntN(3) == 0}
			surge := fmt.Sprintf("surge: %d%s", p.surge, map[bool]string{true: "%"}[p.percent])
			if p.spot {
				surge = "spot: true"
			}
			pools[i] = p
			edit += fmt.Sprintf(", nodePools.p%d: {size: Standard_D4ds_v5, system: %v, max: %d, maxPods: %d, %s}", i, i == 0, p.nodes, p.maxPods, surge)
		}
		smallest := 29
		for !place(pools, mode, smallest) {
			smallest--
		}
		errorsAt := func(bits int) finding.List {
			text, _ := edited(t, aks, fmt.Sprintf("%s, network.%s: %s/%d", edit, key, start, bits))
			return slices.DeleteFunc(Parse("a.yaml", text).Findings, func(f finding.Finding) bool { return f.Severity != finding.Error })
		}
		expect(t, errorsAt(smallest), "", pass)
		expect(t, errorsAt(smallest+1), "network."+key, fmt.Sprintf("error ~ use a /%d or larger", smallest))
	}
}
