// Package catalog holds what Caldera knows of the clouds: sizes, regions, versions and prices.
//
// The data is embedded and dated, and the clouds move on: a name that is missing here deserves a warning,
// never a refusal. Lookups ignore case, and return the cloud's own spelling.
package catalog

import (
	"bytes"
	"embed"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

//go:embed data/*.yaml
var files embed.FS

// The clouds' tables.
var (
	Azure = load[Cloud]("azure")
	OVH   = load[Cloud]("ovh")
)

// Cloud is one cloud's tables. Callers must not change them.
type Cloud struct {
	Prices          Prices
	Versions        Versions // of Kubernetes, that a new cluster can have
	Sizes           []Size
	Regions         []Region
	RegistryRegions []string       `yaml:"registryRegions"`
	RegistryPlans   []RegistryPlan `yaml:"registryPlans"`
}

// Prices says what a cloud's prices stand for, and holds those that belong to no size.
type Prices struct {
	Date, Region, Currency string
	ControlPlaneHourly     float64 `yaml:"controlPlaneHourly"` // on the standard tier
	GatewayMonthly         float64 `yaml:"gatewayMonthly"`
}

// Size is an Azure VM size or an OVH flavor.
type Size struct {
	Name         string
	VCPUs        int
	MemoryGiB    int `yaml:"memory"`
	GPUs         int
	GPUModel     string   `yaml:"gpuModel"`
	TempDiskGiB  int      `yaml:"tempDisk"`
	CacheDiskGiB int      `yaml:"cacheDisk"`
	Family       string   // Azure: the quota that it counts against
	Retires      string   // Azure: the date of a retirement that is announced
	Hourly       float64  // 0 if unknown
	HourlyOnly   bool     `yaml:"hourlyOnly"` // OVH lists no monthly price
	Regions      []string // OVH: where it is known to be sold; empty for everywhere
}

// FitsEphemeral reports whether an OS disk can live on the VM's own temp disk or cache.
// A diskGiB of 0 is unset: AKS then takes the whole temp disk, if that has 128 GiB.
func (s Size) FitsEphemeral(diskGiB int) bool {
	if diskGiB == 0 {
		return s.TempDiskGiB >= 128
	}
	return diskGiB <= max(s.TempDiskGiB, s.CacheDiskGiB)
}

// Region is a place for a cluster.
type Region struct {
	Name     string
	Zones    []string // empty if it has none
	Plan     string   // OVH: `free` or `standard`, the only plan on offer there
	Registry string   // OVH: the registry region on the same site, if any
}

// NeedsPrivateNetwork reports whether an OVH cluster there must have a private network and a gateway.
func (r Region) NeedsPrivateNetwork() bool { return r.Plan == "standard" }

// RegistryPlan is a plan of OVH's Managed Private Registry.
type RegistryPlan struct {
	Name       string
	StorageGiB int `yaml:"storageGiB"`
	Scanner    bool
	Monthly    float64
}

// Size finds a size by name.
func (c Cloud) Size(name string) (Size, bool) {
	return find(c.Sizes, name, func(s Size) string { return s.Name })
}

// Region finds a region by name. Spaces do not count, so `West Europe` finds `westeurope`.
func (c Cloud) Region(name string) (Region, bool) {
	return find(c.Regions, strings.ReplaceAll(name, " ", ""), func(r Region) string { return r.Name })
}

// SizeNames lists the sizes, for suggestions.
func (c Cloud) SizeNames() []string { return names(c.Sizes, func(s Size) string { return s.Name }) }

// RegionNames lists the regions, for suggestions.
func (c Cloud) RegionNames() []string {
	return names(c.Regions, func(r Region) string { return r.Name })
}

// For returns the tables for a stack file's `cloud`. They are empty unless it is `aks` or `ovh`.
func For[Name ~string](cloud Name) Cloud {
	switch cloud {
	case "aks":
		return Azure
	case "ovh":
		return OVH
	}
	return Cloud{}
}

// AzureSize finds an Azure VM size.
func AzureSize(name string) (Size, bool) { return Azure.Size(name) }

// OVHFlavor finds an OVH flavor.
func OVHFlavor(name string) (Size, bool) { return OVH.Size(name) }

// OVHRegistryRegion finds a region that has registries. Their names differ from the clusters'.
func OVHRegistryRegion(name string) (string, bool) {
	return find(OVH.RegistryRegions, name, func(r string) string { return r })
}

// OVHRegistryPlan finds a registry plan.
func OVHRegistryPlan(name string) (RegistryPlan, bool) {
	return find(OVH.RegistryPlans, name, func(p RegistryPlan) string { return p.Name })
}

func find[Row any](rows []Row, name string, nameOf func(Row) string) (found Row, ok bool) {
	i := slices.IndexFunc(rows, func(row Row) bool { return strings.EqualFold(nameOf(row), name) })
	if i < 0 {
		return found, false
	}
	return rows[i], true
}

func names[Row any](rows []Row, nameOf func(Row) string) []string {
	list := make([]string, len(rows))
	for i, row := range rows {
		list[i] = nameOf(row)
	}
	return list
}

// load panics on a bad table: the data is compiled in, so any test of any package finds it.
func load[Table any](name string) (table Table) {
	text, err := files.ReadFile("data/" + name + ".yaml")
	if err == nil {
		decoder := yaml.NewDecoder(bytes.NewReader(text))
		decoder.KnownFields(true)
		err = decoder.Decode(&table)
	}
	if err != nil {
		panic(fmt.Sprintf("catalog: data/%s.yaml: %v", name, err))
	}
	return table
}
