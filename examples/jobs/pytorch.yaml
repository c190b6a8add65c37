# PyTorch on three GPUs, with its checkpoints on a volume that all the pods share. Made for the gpu-aks stack.
# If a pod is evicted, the whole job restarts from the last checkpoint.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: checkpoints
spec:
  storageClassName: azurefile-csi-premium   # AKS's own; a disk can be mounted on one node only
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 100Gi}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: train
data:
  train.py: |
    import os

    import torch
    import torch.distributed as dist

    CHECKPOINT = "/checkpoints/model.pt"

    dist.init_process_group("nccl")
    model = torch.nn.parallel.DistributedDataParallel(torch.nn.Linear(32, 1).cuda())
    optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
    first = 0
    if os.path.exists(CHECKPOINT):
        saved = torch.load(CHECKPOINT)
        model.load_state_dict(saved["model"])
        first = saved["step"] + 1

    for step in range(first, 2000):
        x = torch.randn(256, 32).cuda()
        loss = torch.nn.functional.mse_loss(model(x), x.sum(dim=1, keepdim=True))
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        if step % 100 == 0 and dist.get_rank() == 0:
            torch.save({"model": model.state_dict(), "step": step}, CHECKPOINT + ".new")
            os.replace(CHECKPOINT + ".new", CHECKPOINT)
            print(f"step {step}: loss {loss.item():.4f}", flush=True)
    dist.destroy_process_group()
---
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata:
  name: pytorch
spec:
  schedulerName: volcano
  queue: training
  minAvailable: 3
  plugins:
    # Sets MASTER_ADDR, MASTER_PORT, WORLD_SIZE and RANK in every pod.
    pytorch: [--master=master, --worker=worker, --port=23456]
  policies:
    - {event: PodEvicted, action: RestartJob}
  tasks:
    - name: master
      replicas: 1
      template: &pod
        spec:
          restartPolicy: OnFailure
          nodeSelector:
            caldera/pool: gpu
          tolerations:
            - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
          containers:
            - name: train
              image: pytorch/pytorch:2.5.1-cuda12.4-cudnn9-runtime
              command: [python, /code/train.py]
              resources:
                requests: {cpu: "2", memory: 8Gi}
                limits: {nvidia.com/gpu: 1}
              volumeMounts:
                - {name: code, mountPath: /code}
                - {name: checkpoints, mountPath: /checkpoints}
          volumes:
            - {name: code, configMap: {name: train}}
            - {name: checkpoints, persistentVolumeClaim: {claimName: checkpoints}}
    - name: worker
      replicas: 2
      template: *pod
