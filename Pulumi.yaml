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
