# OVHcloud. docs/catalog.md says where each table comes from, and how to refresh it.
# Prices are rounded, before tax, and from a third party's copy of OVH's catalogue.
prices: {date: 2026-01, region: single-zone regions, currency: EUR, controlPlaneHourly: 0.09, gatewayMonthly: 2}

# As of 2026-04.
versions: {oldest: "1.31", newest: "1.35"}

# `regions` is left out for a flavor that is sold everywhere, or whose regions are not known.
sizes:
  - {name: d2-4, vcpus: 2, memory: 4, hourly: 0.02}
  - {name: d2-8, vcpus: 4, memory: 8, hourly: 0.04}
  - {name: b2-7, vcpus: 2, memory: 7, hourly: 0.07}
  - {name: b2-15, vcpus: 4, memory: 15, hourly: 0.13}
  - {name: b2-30, vcpus: 8, memory: 30, hourly: 0.26}
  - {name: b2-60, vcpus: 16, memory: 60, hourly: 0.51}
  - {name: b3-8, vcpus: 2, memory: 8, hourly: 0.05, regions: [DE1, GRA11, UK1, WAW1], hourlyOnly: true}
  - {name: b3-16, vcpus: 4, memory: 16, hourly: 0.09, regions: [DE1, GRA11, UK1, WAW1], hourlyOnly: true}
  - {name: b3-32, vcpus: 8, memory: 32, hourly: 0.19, regions: [DE1, GRA11, UK1, WAW1], hourlyOnly: true}
  - {name: b3-64, vcpus: 16, memory: 64, hourly: 0.37, regions: [DE1, GRA11, UK1, WAW1], hourlyOnly: true}
  - {name: b3-128, vcpus: 32, memory: 128, hourly: 0.74, regions: [DE1, GRA11, UK1, WAW1], hourlyOnly: true}
  - {name: c2-7, vcpus: 2, memory: 7, hourly: 0.10}
  - {name: c3-4, vcpus: 2, memory: 4, hourly: 0.04, regions: [DE1, GRA11, UK1, WAW1], hourlyOnly: true}
  - {name: c3-8, vcpus: 4, memory: 8, hourly: 0.08, regions: [DE1, GRA11, UK1, WAW1], hourlyOnly: true}
  - {name: c3-16, vcpus: 8, memory: 16, hourly: 0.17, regions: [DE1, GRA11, UK1, WAW1], hourlyOnly: true}
  - {name: c3-32, vcpus: 16, memory: 32, hourly: 0.33, regions: [DE1, GRA11, UK1, WAW1], hourlyOnly: true}
  - {name: r2-15, vcpus: 2, memory: 15, hourly: 0.10}
  - {name: r2-30, vcpus: 2, memory: 30, hourly: 0.11}
  - {name: r3-16, vcpus: 2, memory: 16, hourly: 0.06, regions: [DE1, GRA11, UK1, WAW1], hourlyOnly: true}
  - {name: r3-32, vcpus: 4, memory: 32, hourly: 0.12, regions: [DE1, GRA11, UK1, WAW1], hourlyOnly: true}
  - {name: r3-64, vcpus: 8, memory: 64, hourly: 0.24, regions: [DE1, GRA11, UK1, WAW1], hourlyOnly: true}
  - {name: t1-45, vcpus: 8, memory: 45, gpus: 1, gpuModel: V100, hourly: 1.65, regions: [BHS5, GRA5, GRA7, GRA11]}
  - {name: t1-le-45, vcpus: 8, memory: 45, gpus: 1, gpuModel: V100, hourly: 0.70, regions: [BHS5, GRA5, GRA7, GRA11]}
  - {name: t2-45, vcpus: 15, memory: 45, gpus: 1, gpuModel: V100S, hourly: 1.80, regions: [BHS5, DE1, GRA5, GRA7, GRA9, GRA11, UK1, WAW1]}
  - {name: t2-le-45, vcpus: 15, memory: 45, gpus: 1, gpuModel: V100S, hourly: 0.80, regions: [BHS5, DE1, GRA5, GRA7, GRA9, GRA11, UK1, WAW1]}
  - {name: rtx5000-28, vcpus: 4, memory: 28, gpus: 1, gpuModel: RTX5000, hourly: 0.36, regions: [GRA9]}
  - {name: l4-90, vcpus: 22, memory: 90, gpus: 1, gpuModel: L4, hourly: 0.75, regions: [GRA11]}
  - {name: l4-180, vcpus: 45, memory: 180, gpus: 2, gpuModel: L4, hourly: 1.50, regions: [GRA11]}
  - {name: l40s-90, vcpus: 15, memory: 90, gpus: 1, gpuModel: L40S, hourly: 1.40, regions: [GRA11]}
  - {name: a100-180, vcpus: 15, memory: 180, gpus: 1, gpuModel: A100, hourly: 2.75, regions: [GRA11]}
  - {name: h100-380, vcpus: 30, memory: 380, gpus: 1, gpuModel: H100, hourly: 2.80, regions: [GRA11]}
  - {name: h100-760, vcpus: 60, memory: 760, gpus: 2, gpuModel: H100, hourly: 5.60, regions: [GRA11]}

# As of 2026-11. `registry` is the registry region on the same site.
regions:
  - {name: GRA5, plan: free, registry: GRA}
  - {name: GRA7, plan: free, registry: GRA}
  - {name: GRA9, plan: free, registry: GRA}
  - {name: GRA11, plan: free, registry: GRA}
  - {name: SBG5, plan: free}
  - {name: DE1, plan: free, registry: DE}
  - {name: UK1, plan: free}
  - {name: WAW1, plan: free}
  - {name: SGP1, plan: free}
  - {name: SYD1, plan: free}
  - {name: BHS5, plan: free, registry: BHS}
  - {name: US-WEST-OR-1, plan: free}
  - {name: US-EAST-VA-1, plan: free}
  - {name: EU-WEST-PAR, plan: standard, registry: EU-WEST-PAR, zones: [eu-west-par-a, eu-west-par-b, eu-west-par-c]}
  - {name: EU-SOUTH-MIL, plan: standard, registry: EU-SOUTH-MIL, zones: [eu-south-mil-a, eu-south-mil-b, eu-south-mil-c]}
  # OVH's pages spell each of the last two regions in two ways.
  - {name: EU-WEST-RBX, plan: standard}
  - {name: RBX-A, plan: standard}
  - {name: AP-SOUTH-MUM, plan: standard, registry: AP-SOUTH-MUM}
  - {name: AP-SOUTH-MUM-1, plan: standard, registry: AP-SOUTH-MUM}

# As of 2026-07.
registryRegions: [GRA, DE, BHS, EU-WEST-PAR, EU-SOUTH-MIL, AP-SOUTH-MUM]

# From the smallest to the largest.
registryPlans:
  - {name: SMALL, storageGiB: 200, monthly: 17.6}
  - {name: MEDIUM, storageGiB: 600, scanner: true, monthly: 40}
  - {name: LARGE, storageGiB: 5120, scanner: true, monthly: 190}
