# yaml-language-server: $schema=../../caldera.schema.json
# GPU pools on AKS that grow from zero, and a tree of queues that share them. See docs/jobs.md.
config:
  cloud: aks
  cluster:
    name: gpu
    region: westeurope
    version: "1.35"
    upgrades: none       # an automatic upgrade restarts nodes, and the training on them
  network:
    addressSpace: 10.40.0.0/16
    nodeSubnet: 10.40.0.0/22
    podSubnet: 10.40.64.0/18
  nodePools:
    system: {size: Standard_D4ds_v5, min: 2, max: 3, system: true}
    gpu: {size: Standard_NC4as_T4_v3, min: 0, max: 4, taints: ["nvidia.com/gpu=present:NoSchedule"]}
    gpuspot: {size: Standard_NC4as_T4_v3, min: 0, max: 4, spot: true, taints: ["nvidia.com/gpu=present:NoSchedule"]}
  volcano:
    sharing: capacity
    preemption: true     # a queue takes its share back, and batch-high displaces batch-low
    queues:
      ml: {deserved: {cpu: 12, memory: 80Gi, nvidia.com/gpu: 4}}
      training: {parent: ml, deserved: {cpu: 9, memory: 60Gi, nvidia.com/gpu: 3}}
      notebooks: {parent: ml, deserved: {cpu: 3, memory: 20Gi, nvidia.com/gpu: 1}, capability: {nvidia.com/gpu: 2}}
