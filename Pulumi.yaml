name: caldera
description: A batch cluster with Volcano queues, GPUs, disks and a Harbor registry
runtime:
  name: go
  options:
    # A fixed path lets Go skip the link when nothing has changed.
    buildTarget: bin/program
# From this version on, the hook that waits for Volcano's webhook sees every provider error.
requiredPulumiVersion: ">=3.244.0"
config:
  # Nothing may fall back on your current kubectl context, or on $HARBOR_URL.
  pulumi:disable-default-providers:
    value: [kubernetes, harbor]
# What `pulumi new` asks. It can ask only for flat keys, and it removes this section.
template:
  displayName: Caldera
  description: A batch cluster with Volcano on Azure AKS or OVHcloud
  quickstart: |
    Next: `go install ./cmd/caldera`, then `caldera check` and `pulumi up`.
    Your one pool is named `default`. To add others, replace the `cluster:flavor` and `cluster:*_nodes` keys
    with `nodePools`, as in the sample stacks, and keep that name and size.
  config:
    cloud:
      description: The cloud, aks or ovh
      default: aks
    cluster:region:
      description: The region, such as westeurope on aks or GRA11 on ovh
      default: westeurope
    cluster:flavor:
      description: The node size, such as Standard_D4ds_v5 on aks or b3-16 on ovh
      default: Standard_D4ds_v5
    cluster:min_nodes:
      description: The fewest nodes
      default: "2"
    cluster:max_nodes:
      description: The most nodes
      default: "4"
