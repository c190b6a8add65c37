# yaml-language-server: $schema=../../caldera.schema.json
# Two teams on one AKS cluster, each bound to its own namespace and queue. See docs/teams.md.
config:
  cloud: aks
  cluster:
    name: shared
    region: westeurope
    version: "1.35"
    upgrades: none
    adminGroups: [6f1d2c3b-4a59-4e68-9b7a-0c1d2e3f4a60]
  nodePools:
    system: {size: Standard_D4ds_v5, min: 2, max: 3, system: true}
    gpu: {size: Standard_NC4as_T4_v3, min: 0, max: 4, taints: ["nvidia.com/gpu=present:NoSchedule"]}
  volcano:
    queues:
      vision: {weight: 3}
      speech: {weight: 1}
  teams:
    vision: {groups: [6f1d2c3b-4a59-4e68-9b7a-0c1d2e3f4a61]}
    speech: {groups: [6f1d2c3b-4a59-4e68-9b7a-0c1d2e3f4a62]}
