package main

import (
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"caldera/internal/sdk/kube"
	"caldera/internal/spec"
)

// disks installs the Azure disk driver where the cluster does not bring it, and the storage classes.
func (d *deployment) disks(c *cluster, parent pulumi.ResourceOption, controller []pulumi.Resource) error {
	var driver []pulumi.Resource
	if d.spec.InstallsDiskChart() {
		ours, err := d.diskDriverValues()
		if err != nil {
			return err
		}
		needs := dependsOn(slices.Concat(controller, c.diskDriverNeeds)...)
		release, err := d.install(diskChart, d.spec.Charts.DiskCSI, ours, c.in(parent, needs))
		if err != nil {
			return err
		}
		driver = append(driver, release)
	}
	for _, name := range spec.Keys(d.spec.Storage.Classes) {
		// The API refuses a change to these two as well, which the provider does not know.
		fixed := pulumi.ReplaceOnChanges([]string{"reclaimPolicy", "volumeBindingMode"})
		_, err := kube.New(d.ctx, kube.StorageClass, name, storageClass(name, d.spec.Storage.Classes[name]),
			c.in(parent, dependsOn(driver...), fixed, pulumi.DeleteBeforeReplace(true))...)
		if err != nil {
			return err
		}
	}
	return nil
}

func (d *deployment) diskDriverValues() (values, error) {
	ours := values{"windows": values{"enabled": false}}
	if d.spec.Azure == nil {
		// The controller holds host ports, so each copy needs a node, and a rolling update one more.
		// Only the system pool is sure to have them.
		spareNodes := d.spec.NodePools[d.spec.SystemPool()].Min - 1
		ours["controller"] = values{"replicas": max(1, min(2, spareNodes))}
		return ours, nil
	}
	config, err := encodeCloudConfig(d.spec.Azure)
	if err != nil {
		return nil, err
	}
	// The driver reads the secret, which it finds by its default name, only at start. A new digest restarts its pods.
	restart := values{"caldera/cloud-config": spec.Digest(16, string(config))}
	ours["linux"] = values{"podAnnotations": restart}
	// One copy, beside the cloud controller: a control-plane node is the only kind that is sure to exist.
	controller := values{"replicas": 1, "runOnControlPlane": true, "podAnnotations": restart}
	if !d.spec.Azure.ManagedIdentity {
		// Only a managed identity needs the host's network. There, the old pod's port keeps the new one off a lone node.
		controller["hostNetwork"] = false
	}
	ours["controller"] = controller
	return ours, nil
}

func storageClass(name string, class spec.StorageClass) kube.Fields {
	metadata := kube.Fields{"name": name}
	if class.Default {
		metadata["annotations"] = kube.Fields{"storageclass.kubernetes.io/is-default-class": "true"}
	}
	parameters := kube.Fields{"skuName": class.SKU}
	if class.SKU == "PremiumV2_LRS" || class.SKU == "UltraSSD_LRS" {
		parameters["cachingMode"] = "None" // the only mode that these take
	}
	return kube.Fields{
		"metadata":             metadata,
		"provisioner":          "disk.csi.azure.com",
		"parameters":           parameters,
		"reclaimPolicy":        class.Reclaim,
		"volumeBindingMode":    class.Binding,
		"allowVolumeExpansion": true,
	}
}
