package catalog

import (
	"slices"
	"strings"
	"testing"
)

func TestLookupsReturnTheCloudsSpelling(t *testing.T) {
	size, _ := AzureSize("standard_nc4AS_t4_V3")
	flavor, _ := OVHFlavor("B3-16")
	azureRegion, _ := Azure.Region("West Europe")
	ovhRegion, _ := OVH.Region("gra11")
	registryRegion, _ := OVHRegistryRegion("de")
	plan, _ := OVHRegistryPlan("medium")
	got := []string{size.Name, flavor.Name, azureRegion.Name, ovhRegion.Name, registryRegion, plan.Name}
	if want := []string{"Standard_NC4as_T4_v3", "b3-16", "westeurope", "GRA11", "DE", "MEDIUM"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if _, ok := OVHRegistryRegion("GRA9"); ok {
		t.Error("GRA9 has clusters, but is no registry region")
	}
	if _, ok := For("existing").Size("b3-16"); ok {
		t.Error("an existing cluster has no sizes")
	}
}

func TestTablesAreWhole(t *testing.T) {
	for name, cloud := range map[string]Cloud{"azure": Azure, "ovh": OVH} {
		if p := cloud.Prices; p.Date == "" || p.Region == "" || p.Currency == "" {
			t.Errorf("%s: prices lack their date, region or currency: %+v", name, p)
		}
		seen := map[string]bool{}
		for _, entry := range append(cloud.SizeNames(), cloud.RegionNames()...) {
			if seen[strings.ToLower(entry)] {
				t.Errorf("%s: %s is listed twice", name, entry)
			}
			seen[strings.ToLower(entry)] = true
		}
		for _, s := range cloud.Sizes {
			if s.VCPUs < 1 || s.MemoryGiB < 1 || (s.GPUs > 0) != (s.GPUModel != "") || (name == "azure") != (s.Family != "") {
				t.Errorf("%s: a field is missing: %+v", name, s)
			}
			for _, region := range s.Regions {
				if !slices.Contains(cloud.RegionNames(), region) {
					t.Errorf("%s is sold in %s, which is no region", s.Name, region)
				}
			}
		}
		for _, r := range cloud.Regions {
			if r.Registry != "" && !slices.Contains(cloud.RegistryRegions, r.Registry) {
				t.Errorf("%s names %s, which is no registry region", r.Name, r.Registry)
			}
		}
	}
}

func TestFitsEphemeral(t *testing.T) {
	for _, c := range []struct {
		size string
		disk int
		want bool
	}{
		{"Standard_D4ds_v5", 0, true}, {"Standard_D4ds_v5", 150, true}, {"Standard_D4ds_v5", 151, false},
		{"Standard_F16s_v2", 0, true}, {"Standard_D2ds_v5", 0, false}, {"Standard_D4s_v5", 30, false},
		{"Standard_DS2_v2", 86, true}, {"Standard_DS2_v2", 87, false}, {"Standard_NC24ads_A100_v4", 0, false},
	} {
		if size, _ := AzureSize(c.size); size.FitsEphemeral(c.disk) != c.want {
			t.Errorf("%s with %d GiB: want %v", c.size, c.disk, c.want)
		}
	}
}

func TestVolcanoRange(t *testing.T) {
	pinned, _ := VolcanoRange("")
	for version, want := range map[string]bool{
		"1.22": false, "1.23": true, "v1.35.6": true, "1.36": false, "1.3": false, "2.30": false, "": false,
	} {
		if pinned.Contains(version) != want {
			t.Errorf("%s contains %q: want %v", pinned, version, want)
		}
	}
	if older, _ := VolcanoRange("1.13.2"); older.Newest != "1.33" {
		t.Errorf("1.13.2 supports %s", older)
	}
	if _, ok := VolcanoRange("1.99.0"); ok {
		t.Error("an unknown release has a range")
	}
}
