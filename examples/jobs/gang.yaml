# Three GPU pods that start together or not at all. Made for the gpu-aks and gpu-ovh stacks.
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata:
  name: gang
spec:
  schedulerName: volcano
  queue: training
  minAvailable: 3
  tasks:
    - name: worker
      replicas: 3
      template:
        spec:
          restartPolicy: Never
          nodeSelector:
            caldera/pool: gpu
          tolerations:
            - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
          containers:
            - name: worker
              image: nvidia/cuda:12.4.1-base-ubuntu22.04
              command: [sh, -c, nvidia-smi && sleep 60]
              resources:
                requests: {cpu: "1", memory: 2Gi}
                limits: {nvidia.com/gpu: 1}
