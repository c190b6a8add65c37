package check

import (
	"fmt"
	"strings"

	"caldera/internal/spec"
)

var (
	chartSchemes   = []string{"https", "http", "oci"}
	isChartVersion = pattern(`^v?\d+\.\d+\.\d+([-+][0-9A-Za-z.+-]+)?$`)
	// Old tutorials name a repository and versions that do not exist.
	isBeforeVolcanoCharts = pattern(`^v?(0\.|1\.[0-4]\.)`)
	isFalseVolcanoRepo    = pattern(`^https?://volcano\.sh/charts`)
)

func (c *checker) charts() {
	charts := c.Charts
	if charts.Mirror != "" {
		c.url("charts.mirror", charts.Mirror, chartSchemes...)
	}
	for key, chart := range map[string]spec.Chart{"volcano": charts.Volcano, "ccm": charts.CCM, "diskCsi": charts.DiskCSI, "gpu": charts.GPU} {
		c.chart("charts."+key, chart, idleValues[key])
	}
	if c.given("charts.gpu") && len(c.NodePools) > 0 && !c.HasGPUs() {
		c.Warnf("charts.gpu", "no pool has GPUs, so this chart is not installed; remove this key, or add a GPU pool")
	}
	if isBeforeVolcanoCharts(charts.Volcano.Version) {
		c.Errorf("charts.volcano.version", "Volcano's oldest chart is 1.5; remove this key to get the pinned one")
	}
	if isFalseVolcanoRepo(charts.Volcano.Source) {
		c.Errorf("charts.volcano.source", "there is no repository at volcano.sh/charts; remove this key to use the real one")
	}
	c.harmfulValues()
	c.schedulerConfig()
}

// idleValues holds, by chart, the values that guides name and the pinned chart never reads, each with a fix.
var idleValues = map[string]map[string]string{
	"volcano": {
		"nodeSelector":             "use `custom.default_ns`",
		"tolerations":              "use `custom.default_tolerations`",
		"replicas":                 "use `volcano.replicas`",
		"custom.default_resources": "use `custom.scheduler_resources` and its like",
	},
	"ccm": {
		"cloud-provider-azure":                              "move its keys up one level",
		"cloudControllerManager.clusterCidr":                "write `clusterCIDR`",
		"cloudControllerManager.allocateNodeCIDRs":          "use `azure.routes`",
		"cloudControllerManager.cloudConfigSecretNamespace": "remove it: the secret must be in kube-system",
		"cloudNodeManager.tolerations":                      "remove it: those pods tolerate everything",
		"imagePullSecrets":                                  "remove it",
	},
	"diskCsi": {
		"controller.cloudConfigSecretNamesapce": "write `cloudConfigSecretNamespace`",
		"node.cloudConfigSecretNamesapce":       "write `cloudConfigSecretNamespace`",
	},
}

func (c *checker) chart(path string, chart spec.Chart, idle map[string]string) {
	if chart.Version != "" && !isChartVersion(chart.Version) {
		c.Errorf(path+".version", "%q is not one exact version; give all three numbers, such as 1.15.0", chart.Version)
	}
	if strings.Contains(chart.Source, "://") {
		c.url(path+".source", chart.Source, chartSchemes...)
	}
	for key, fix := range idle {
		if helmValue(chart, key) != nil {
			c.Warnf(path+".values."+key, "the pinned chart never reads this value; %s", fix)
		}
	}
	for key := range chart.Values {
		if first, rest, dotted := strings.Cut(key, "."); dotted {
			c.Errorf(path+".values."+key, "Helm reads this as one key with a dot, which no chart has; nest it, as in `%s: {%s: ...}`", first, rest)
		}
	}
}

// harmfulValues are those that break a chart, or do something else than they seem to.
func (c *checker) harmfulValues() {
	if fmt.Sprint(helmValue(c.Charts.Volcano, "custom.metrics_enable")) == "true" {
		c.Warnf("charts.volcano.values.custom.metrics_enable", "this installs Prometheus and Grafana on NodePorts; Volcano serves its metrics without it")
	}
	for _, key := range []string{"cloudControllerManager.imageTag", "cloudNodeManager.imageTag"} {
		if path := "charts.ccm.values." + key; helmValue(c.Charts.CCM, key) == "" && !c.given(path) {
			c.Errorf(path, "an empty tag stops the chart from rendering; remove this key")
		}
	}
	if secrets, _ := helmValue(c.Charts.DiskCSI, "imagePullSecrets").([]any); len(secrets) > 0 {
		if _, isMap := secrets[0].(map[string]any); isMap {
			c.Errorf("charts.diskCsi.values.imagePullSecrets", "this chart takes plain names here; write [my-secret], not [{name: my-secret}]")
		}
	}
}

// helmValue returns the value at a dotted path, or nil.
func helmValue(chart spec.Chart, path string) any {
	var value any = chart.Values
	for key := range strings.SplitSeq(path, ".") {
		section, _ := value.(map[string]any)
		value = section[key]
	}
	return value
}
