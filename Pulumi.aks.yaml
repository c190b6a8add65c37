# yaml-language-server: $schema=caldera.schema.json
# A small batch cluster on Azure AKS. "Fixed" marks what cannot change after the first deploy.
config:
  cloud: aks
  cluster:
    name: batch          # fixed
    region: westeurope   # fixed
    version: "1.35"      # raise it one minor at a time
    # apiAccess: [203.0.113.0/24]   # your own addresses; unset, the API server is open to all
  network:               # all fixed
    addressSpace: 10.40.0.0/16   # must not overlap any network that you may peer with
    nodeSubnet: 10.40.0.0/22
    podSubnet: 10.40.64.0/18
  nodePools:
    system: {size: Standard_D4ds_v5, min: 2, max: 3, system: true}   # its name and size are fixed
    work: {size: Standard_D8ds_v5, min: 0, max: 4}                   # costs nothing while idle
  volcano:
    queues:
      research: {weight: 3}
      ci: {weight: 1, capability: {cpu: 8}}
  # The registry is on OVH. With Azure alone, run `pulumi config rm registry`.
  registry:
    kind: ovh
    region: GRA          # fixed
    email: ops@example.com
    projects:
      research: {namespaces: [research], pushRobot: true}
