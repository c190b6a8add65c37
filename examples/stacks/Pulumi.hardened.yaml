# yaml-language-server: $schema=../../caldera.schema.json
# An AKS cluster for a security review, on resources that the company already has. See docs/security.md.
config:
  cloud: aks
  cluster:
    name: hardened
    region: westeurope
    version: "1.35"
    tier: standard
    apiAccess: [203.0.113.0/24]   # the deployer's addresses among them; or private: true
    adminGroups: [6f1d2c3b-4a59-4e68-9b7a-0c1d2e3f4a60]
    azurePolicy: true
    keyVaultSecrets: true
    maintenance: {day: Sunday, start: "02:00", hours: 4}
    logAnalyticsWorkspaceId: /subscriptions/6f1d2c3b-4a59-4e68-9b7a-0c1d2e3f4a52/resourceGroups/platform/providers/Microsoft.OperationalInsights/workspaces/logs
    diskEncryptionSetId: /subscriptions/6f1d2c3b-4a59-4e68-9b7a-0c1d2e3f4a52/resourceGroups/platform/providers/Microsoft.Compute/diskEncryptionSets/nodes
    containerRegistryId: /subscriptions/6f1d2c3b-4a59-4e68-9b7a-0c1d2e3f4a52/resourceGroups/platform/providers/Microsoft.ContainerRegistry/registries/images
    tags: {owner: platform}
  network:
    nodeSubnetId: /subscriptions/6f1d2c3b-4a59-4e68-9b7a-0c1d2e3f4a52/resourceGroups/platform/providers/Microsoft.Network/virtualNetworks/spoke/subnets/nodes
    podSubnetId: /subscriptions/6f1d2c3b-4a59-4e68-9b7a-0c1d2e3f4a52/resourceGroups/platform/providers/Microsoft.Network/virtualNetworks/spoke/subnets/pods
  nodePools:
    system:
      size: Standard_D4ds_v5
      min: 3
      max: 5
      system: true
      zones: [1, 2, 3]
      hostEncryption: true
      taints: ["CriticalAddonsOnly=true:NoSchedule"]
    work: {size: Standard_D8ds_v5, min: 1, max: 10, hostEncryption: true}
  volcano:
    replicas: 2
    queues:
      research: {weight: 1}
