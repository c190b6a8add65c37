# yaml-language-server: $schema=caldera.schema.json
# A small batch cluster on OVHcloud. "Fixed" marks what cannot change after the first deploy.
# The project's id comes from $OVH_CLOUD_PROJECT_SERVICE, or from `pulumi config set ovhServiceName ID`.
config:
  cloud: ovh
  cluster:
    name: batch
    region: GRA11        # fixed
    version: "1.35"      # raise it one minor at a time
    # apiAccess: [203.0.113.0/24]   # your own addresses; unset, the API server is open to all
  network:
    nodeSubnet: 10.40.0.0/22   # fixed; must not overlap another network of your vRack
  nodePools:
    system: {size: b3-8, min: 2, max: 3, system: true}
    work: {size: b3-32, min: 0, max: 4}   # costs nothing while idle
  volcano:
    queues:
      research: {weight: 3}
      ci: {weight: 1, capability: {cpu: 8}}
  registry:
    kind: ovh
    region: GRA          # fixed
    plan: SMALL          # can only go up
    email: ops@example.com
    projects:
      research: {namespaces: [research], pushRobot: true}
      base-images: {public: true}
