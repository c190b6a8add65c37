# Azure and AKS. docs/catalog.md says where each table comes from, and how to refresh it.
prices: {date: 2026-06-18, region: eastus, currency: USD, controlPlaneHourly: 0.10}

# As of 2026-08-21. 1.37 was then planned for 2026-10.
versions: {oldest: "1.35", newest: "1.37"}

# Disks are in GiB, and left out where there is none or where the size is not known.
# `family` is the quota's name in `az vm list-usage`. Prices are Linux, pay as you go.
sizes:
  - {name: Standard_B2s, vcpus: 2, memory: 4, tempDisk: 8, cacheDisk: 30, family: standardBSFamily, hourly: 0.0416, retires: 2028-11-15}
  - {name: Standard_B2ms, vcpus: 2, memory: 8, tempDisk: 16, cacheDisk: 30, family: standardBSFamily, hourly: 0.0832, retires: 2028-11-15}
  - {name: Standard_B4ms, vcpus: 4, memory: 16, tempDisk: 32, cacheDisk: 30, family: standardBSFamily, hourly: 0.166, retires: 2028-11-15}
  - {name: Standard_DS2_v2, vcpus: 2, memory: 7, tempDisk: 14, cacheDisk: 86, family: standardDSv2Family, hourly: 0.146, retires: 2028-05-01}
  - {name: Standard_DS3_v2, vcpus: 4, memory: 14, tempDisk: 28, cacheDisk: 172, family: standardDSv2Family, hourly: 0.293, retires: 2028-05-01}
  - {name: Standard_D2s_v3, vcpus: 2, memory: 8, tempDisk: 16, cacheDisk: 50, family: standardDSv3Family, hourly: 0.096}
  - {name: Standard_D4s_v3, vcpus: 4, memory: 16, tempDisk: 32, cacheDisk: 100, family: standardDSv3Family, hourly: 0.192}
  - {name: Standard_D2s_v5, vcpus: 2, memory: 8, family: standardDSv5Family, hourly: 0.096}
  - {name: Standard_D4s_v5, vcpus: 4, memory: 16, family: standardDSv5Family, hourly: 0.192}
  - {name: Standard_D8s_v5, vcpus: 8, memory: 32, family: standardDSv5Family, hourly: 0.384}
  - {name: Standard_D16s_v5, vcpus: 16, memory: 64, family: standardDSv5Family, hourly: 0.768}
  - {name: Standard_D2ds_v5, vcpus: 2, memory: 8, tempDisk: 75, family: standardDDSv5Family, hourly: 0.113}
  - {name: Standard_D4ds_v5, vcpus: 4, memory: 16, tempDisk: 150, family: standardDDSv5Family, hourly: 0.226}
  - {name: Standard_D8ds_v5, vcpus: 8, memory: 32, tempDisk: 300, family: standardDDSv5Family, hourly: 0.452}
  - {name: Standard_D16ds_v5, vcpus: 16, memory: 64, tempDisk: 600, family: standardDDSv5Family, hourly: 0.904}
  - {name: Standard_E4ds_v5, vcpus: 4, memory: 32, tempDisk: 150, family: standardEDSv5Family, hourly: 0.288}
  - {name: Standard_F16s_v2, vcpus: 16, memory: 32, tempDisk: 128, cacheDisk: 256, family: standardFSv2Family, hourly: 0.677, retires: 2028-11-15}
  - {name: Standard_NC4as_T4_v3, vcpus: 4, memory: 28, gpus: 1, gpuModel: T4, tempDisk: 176, family: Standard NCASv3_T4 Family, hourly: 0.526}
  - {name: Standard_NC8as_T4_v3, vcpus: 8, memory: 56, gpus: 1, gpuModel: T4, tempDisk: 352, family: Standard NCASv3_T4 Family, hourly: 0.752}
  - {name: Standard_NC16as_T4_v3, vcpus: 16, memory: 110, gpus: 1, gpuModel: T4, tempDisk: 352, cacheDisk: 144, family: Standard NCASv3_T4 Family, hourly: 1.204}
  - {name: Standard_NC64as_T4_v3, vcpus: 64, memory: 440, gpus: 4, gpuModel: T4, tempDisk: 2816, family: Standard NCASv3_T4 Family, hourly: 4.352}
  - {name: Standard_NC24ads_A100_v4, vcpus: 24, memory: 220, gpus: 1, gpuModel: A100, tempDisk: 64, cacheDisk: 256, family: StandardNCADSA100v4Family, hourly: 3.673}
  - {name: Standard_NC48ads_A100_v4, vcpus: 48, memory: 440, gpus: 2, gpuModel: A100, tempDisk: 128, family: StandardNCADSA100v4Family, hourly: 7.346}
  - {name: Standard_NC96ads_A100_v4, vcpus: 96, memory: 880, gpus: 4, gpuModel: A100, tempDisk: 256, family: StandardNCADSA100v4Family, hourly: 14.692}
  - {name: Standard_NC40ads_H100_v5, vcpus: 40, memory: 320, gpus: 1, gpuModel: H100, family: StandardNCadsH100v5Family, hourly: 6.98}
  # Its 28,000 GiB are NVMe data disks, which are not known to take the OS disk.
  - {name: Standard_ND96isr_H100_v5, vcpus: 96, memory: 1900, gpus: 8, gpuModel: H100, family: standardNDSH100v5Family, hourly: 98.32}

# As of 2026-04.
regions:
  - {name: australiaeast, zones: ["1", "2", "3"]}
  - {name: austriaeast, zones: ["1", "2", "3"]}
  - {name: belgiumcentral, zones: ["1", "2", "3"]}
  - {name: brazilsouth, zones: ["1", "2", "3"]}
  - {name: canadacentral, zones: ["1", "2", "3"]}
  - {name: centralindia, zones: ["1", "2", "3"]}
  - {name: centralus, zones: ["1", "2", "3"]}
  - {name: chilecentral, zones: ["1", "2", "3"]}
  - {name: denmarkeast, zones: ["1", "2", "3"]}
  - {name: eastasia, zones: ["1", "2", "3"]}
  - {name: eastus, zones: ["1", "2", "3"]}
  - {name: eastus2, zones: ["1", "2", "3"]}
  - {name: francecentral, zones: ["1", "2", "3"]}
  - {name: germanywestcentral, zones: ["1", "2", "3"]}
  - {name: indonesiacentral, zones: ["1", "2", "3"]}
  - {name: israelcentral, zones: ["1", "2", "3"]}
  - {name: italynorth, zones: ["1", "2", "3"]}
  - {name: japaneast, zones: ["1", "2", "3"]}
  - {name: japanwest, zones: ["1", "2", "3"]}
  - {name: koreacentral, zones: ["1", "2", "3"]}
  - {name: malaysiawest, zones: ["1", "2", "3"]}
  - {name: mexicocentral, zones: ["1", "2", "3"]}
  - {name: newzealandnorth, zones: ["1", "2", "3"]}
  - {name: northeurope, zones: ["1", "2", "3"]}
  - {name: norwayeast, zones: ["1", "2", "3"]}
  - {name: polandcentral, zones: ["1", "2", "3"]}
  - {name: qatarcentral, zones: ["1", "2", "3"]}
  - {name: southafricanorth, zones: ["1", "2", "3"]}
  - {name: southcentralus, zones: ["1", "2", "3"]}
  - {name: southeastasia, zones: ["1", "2", "3"]}
  - {name: spaincentral, zones: ["1", "2", "3"]}
  - {name: swedencentral, zones: ["1", "2", "3"]}
  - {name: switzerlandnorth, zones: ["1", "2", "3"]}
  - {name: uaenorth, zones: ["1", "2", "3"]}
  - {name: uksouth, zones: ["1", "2", "3"]}
  - {name: westeurope, zones: ["1", "2", "3"]}
  - {name: westus2, zones: ["1", "2", "3"]}
  - {name: westus3, zones: ["1", "2", "3"]}
  - {name: australiacentral}
  - {name: australiacentral2}
  - {name: australiasoutheast}
  - {name: brazilsoutheast}
  - {name: canadaeast}
  - {name: francesouth}
  - {name: germanynorth}
  - {name: koreasouth}
  - {name: northcentralus}
  - {name: norwaywest}
  - {name: southafricawest}
  - {name: southindia}
  - {name: switzerlandwest}
  - {name: uaecentral}
  - {name: ukwest}
  - {name: westcentralus}
  - {name: westindia}
  - {name: westus}
