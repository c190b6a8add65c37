# yaml-language-server: $schema=../../caldera.schema.json
# A GPU pool on OVH that grows from zero, and a tree of queues that share it. See docs/jobs.md.
config:
  cloud: ovh
  cluster:
    name: gpu
    region: GRA11
    version: "1.35"
    upgrades: none       # an automatic upgrade restarts nodes, and the training on them
  nodePools:
    system: {size: b3-8, min: 2, max: 3, system: true}
    gpu: {size: l4-90, min: 0, max: 4, taints: ["nvidia.com/gpu=present:NoSchedule"]}
  volcano:
    sharing: capacity
    preemption: true     # a queue takes its share back, and batch-high displaces batch-low
    queues:
      ml: {deserved: {cpu: 80, memory: 320Gi, nvidia.com/gpu: 4}}
      training: {parent: ml, deserved: {cpu: 60, memory: 240Gi, nvidia.com/gpu: 3}}
      notebooks: {parent: ml, deserved: {cpu: 20, memory: 80Gi, nvidia.com/gpu: 1}, capability: {nvidia.com/gpu: 2}}
