package capacity

import (
	"math/rand/v2"
	"net/netip"
	"testing"

	"caldera/internal/spec"
)

func TestNodeIsItsSizeLessWhatTheCloudReserves(t *testing.T) {
	for _, c := range []struct {
		cloud                    spec.Cloud
		size                     string
		maxPods                  int
		milliCPU, memoryMiB, gpu int64
	}{
		// AKS's own example: 8 GB with 30 pods leaves 7.25 GB.
		{spec.AKS, "Standard_D2s_v5", 30, 1900, 8192 - 750, 0},
		// A quarter of the memory is less than 250 pods ask for.
		{spec.AKS, "Standard_D2s_v5", 250, 1900, 8192 - 2048 - 100, 0},
		{spec.AKS, "Standard_NC4as_T4_v3", 50, 3860, 28*1024 - 1150, 1},
		{spec.AKS, "Standard_NC64as_T4_v3", 50, 63260, 440*1024 - 1150, 4},
		// OVH's own examples: 160m on a b3-8, and 230m on a b3-64.
		{spec.OVH, "b3-8", 0, 1840, 8192 - 1590, 0},
		{spec.OVH, "b3-64", 0, 15770, 65536 - 1590, 0},
	} {
		got := Node(c.cloud, spec.Pool{Size: c.size, MaxPods: c.maxPods})
		if want := (Amount{1, c.milliCPU, c.memoryMiB << 20, c.gpu, false}); got != want {
			t.Errorf("%s with %d pods: got %+v, want %+v", c.size, c.maxPods, got, want)
		}
	}
}

func TestAnUnknownSizeCountsOnlyOnceItHasNodes(t *testing.T) {
	idle, peak := Totals(spec.Spec{Cloud: spec.OVH, NodePools: map[string]spec.Pool{
		"system": {Size: "b3-8", Min: 1, Max: 2},
		"new":    {Size: "z9-1", Max: 3, GPUs: 2},
	}})
	if idle.Partial || idle.MilliCPU != 1840 || !peak.Partial || peak.Nodes != 5 || peak.GPUs != 6 {
		t.Errorf("idle %+v, peak %+v", idle, peak)
	}
}

func TestAddresses(t *testing.T) {
	pools := map[string]spec.Pool{
		"spot":   {Max: 3, MaxPods: 56, Spot: true, Surge: "10%"},
		"system": {Max: 11, MaxPods: 57, Surge: "10%"},
	}
	const nodes = "spot 3 + system (11 + 2 surge) = 16"
	for mode, want := range map[string][]string{
		spec.ModeNodeSubnet: {"spot 3 x 57 + system (11 + 2 surge) x 58 = 925"},
		spec.ModeOverlay:    {nodes, "spot 3 x 256 + system (11 + 2 surge) x 256 = 4096"},
		spec.ModePodSubnet:  {nodes, "spot 3 x 64 + system (11 + 2 surge) x 80 = 1232"},
	} {
		demands := Addresses(spec.Spec{Cloud: spec.AKS, Network: spec.Network{Mode: mode}, NodePools: pools})
		if len(demands) != len(want) {
			t.Fatalf("%s: got %+v", mode, demands)
		}
		for i, d := range demands {
			if d.Full.String() != want[i] {
				t.Errorf("%s, %s: got %q, want %q", mode, d.Path, d.Full, want[i])
			}
		}
		if last := demands[len(demands)-1]; mode == spec.ModePodSubnet && last.Floor.Total() != 16*16 {
			t.Errorf("the pod subnet's floor is %s", last.Floor)
		}
	}
}

func TestSmallestPrefixIsTheFirstThatFits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		// Totals close to a power of two are where it can go wrong.
		sum := Sum{{Nodes: max(1, 1<<random.IntN(20)-random.Int64N(8)), PerNode: 1}}
		d := Demand{Reserved: azureReserved}
		fits := func(bits int) bool {
			d.Range = netip.PrefixFrom(netip.MustParseAddr("10.0.0.0"), bits)
			return d.Fits(sum)
		}
		if bits := d.SmallestPrefix(sum); !fits(bits) || bits > smallestSubnet || bits < smallestSubnet && fits(bits+1) {
			t.Fatalf("%s: got /%d", sum, bits)
		}
	}
}
