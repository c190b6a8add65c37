# yaml-language-server: $schema=caldera.schema.json
# Load balancers, disks and Volcano on a Talos cluster that runs on Azure VMs. See docs/self-managed.md.
# Put in your own ids and names, then set the two secrets:
#   pulumi config set --secret --path cluster.kubeconfig < kubeconfig
#   pulumi config set --secret --path azure.clientSecret
config:
  cloud: existing
  cluster:
    name: talos          # fixed
    version: "1.35"      # the cluster's own; it picks the cloud controller's images
  azure:
    tenantId: 6f1d2c3b-4a59-4e68-9b7a-0c1d2e3f4a51
    subscriptionId: 6f1d2c3b-4a59-4e68-9b7a-0c1d2e3f4a52
    resourceGroup: talos
    location: westeurope
    vmType: standard     # plain VMs, not scale sets
    vnetName: talos-vnet
    subnetName: talos-subnet
    securityGroupName: talos-sg
    clientId: 6f1d2c3b-4a59-4e68-9b7a-0c1d2e3f4a53
    principalId: 6f1d2c3b-4a59-4e68-9b7a-0c1d2e3f4a54   # Caldera assigns its roles
  volcano:
    queues:
      research: {weight: 1}
