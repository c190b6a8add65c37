package main

import (
	"cmp"
	"maps"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"caldera/internal/catalog"
	"caldera/internal/sdk"
	"caldera/internal/sdk/helm"
	"caldera/internal/spec"
)

// values is Helm values, or a part of them.
type values = map[string]any

// chart is a pinned Helm chart. Its release takes its name.
type chart struct{ name, repository, version, namespace string }

var (
	volcanoChart      = chart{"volcano", "https://volcano-sh.github.io/helm-charts", catalog.VolcanoVersion, "volcano-system"}
	ccmChart          = chart{"cloud-provider-azure", "https://raw.githubusercontent.com/kubernetes-sigs/cloud-provider-azure/master/helm/repo", "1.36.0", "kube-system"}
	diskChart         = chart{"azuredisk-csi-driver", "https://raw.githubusercontent.com/kubernetes-sigs/azuredisk-csi-driver/master/charts", "1.34.5", "kube-system"}
	devicePluginChart = chart{"nvidia-device-plugin", "https://nvidia.github.io/k8s-device-plugin", "0.20.0", "kube-system"}
	gpuOperatorChart  = chart{"gpu-operator", "https://helm.ngc.nvidia.com/nvidia", "v26.3.2", "gpu-operator"}
)

// releaseTimeout, in seconds, leaves time for new nodes to pull their first images.
const releaseTimeout = 900

// install registers a chart's release, with the user's values merged over ours.
func (d *deployment) install(c chart, user spec.Chart, ours values, opts []pulumi.ResourceOption) (*helm.Release, error) {
	args := &helm.ReleaseArgs{
		Name:      pulumi.String(c.name),
		Namespace: pulumi.String(c.namespace),
		Version:   pulumi.String(cmp.Or(user.Version, c.version)),
		Timeout:   pulumi.Int(releaseTimeout),
		Values:    sdk.Input(merge(ours, user.Values)),
	}
	if c.namespace != "kube-system" {
		args.CreateNamespace = pulumi.Bool(true)
	}
	if d.spec.Charts.Secret {
		args.Values = pulumi.ToSecret(args.Values)
	}
	switch source := cmp.Or(user.Source, d.spec.Charts.Mirror, c.repository); {
	case strings.HasPrefix(source, "oci://"):
		args.Chart = pulumi.String(strings.TrimSuffix(strings.TrimSuffix(source, "/"), "/"+c.name) + "/" + c.name)
	case strings.Contains(source, "://"):
		args.Chart, args.RepositoryOpts = pulumi.String(c.name), &helm.RepositoryOptsArgs{Repo: pulumi.String(source)}
	default:
		// A local chart has the version that it has.
		args.Chart, args.Version = pulumi.String(source), optional(user.Version)
	}
	// Two releases of one chart would collide on its cluster-wide objects.
	return helm.NewRelease(d.ctx, c.name, args, append(opts, pulumi.DeleteBeforeReplace(true))...)
}

// merge lays over on base as Helm does: maps merge, and anything else replaces.
func merge(base, over values) values {
	merged := values{}
	maps.Copy(merged, base)
	for key, value := range over {
		inner, baseIsMap := merged[key].(values)
		if overMap, ok := value.(values); ok && baseIsMap {
			value = merge(inner, overMap)
		}
		merged[key] = value
	}
	return merged
}
