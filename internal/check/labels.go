package check

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"caldera/internal/finding"
	"caldera/internal/spec"
)

const (
	labelValueShape = "at most 63 letters, digits, `-`, `_` and `.`, with a letter or digit at both ends"
	labelKeyShape   = labelValueShape + ", after an optional `example.com/`"
	criticalAddons  = "CriticalAddonsOnly"
)

var (
	isLabelKey   = passes(validation.IsQualifiedName)
	isLabelValue = passes(validation.IsValidLabelValue)

	hasAKSReservedPrefix = pattern(`^(kubernetes\.azure\.com|([^/]*\.)?(kubernetes|k8s)\.io)/`)
	aksOwnLabels         = []string{"agentpool", "storageprofile", "storagetier", "accelerator"}
)

func (c *checker) labels(labelsPath string, pool spec.Pool) {
	for key, value := range pool.Labels {
		switch path := labelsPath + "." + key; {
		case !isLabelKey(key):
			c.Errorf(path, "this is no valid label key; use %s", labelKeyShape)
		case !isLabelValue(value):
			c.Errorf(path, "%q is no valid label value; use %s", value, labelValueShape)
		case key == spec.PoolLabel:
			c.Errorf(path, "Caldera sets this label to the pool's name; remove it")
		case c.Cloud != spec.AKS:
		case hasAKSReservedPrefix(key):
			c.Errorf(path, "AKS keeps kubernetes.io, k8s.io and kubernetes.azure.com for its own labels; use another prefix, or none")
		case slices.Contains(aksOwnLabels, key):
			c.Warnf(path, "AKS sets this label itself, and may refuse or overwrite it; use another key")
		}
	}
}

func (c *checker) taints(path string, pool spec.Pool) {
	seen := map[spec.Taint]bool{}
	for _, text := range pool.Taints {
		taint := spec.ParseTaint(text)
		slot := spec.Taint{Key: taint.Key, Effect: taint.Effect}
		switch {
		case taint.Effect == "":
			c.Errorf(path, "%q has no effect; write key=value:Effect, with %s", text, finding.OneOf(spec.TaintEffects))
		case !slices.Contains(spec.TaintEffects, taint.Effect):
			c.Errorf(path, "%q has an unknown effect; %s", text, finding.Suggest(taint.Effect, spec.TaintEffects))
		case !isLabelKey(taint.Key):
			c.Errorf(path, "%q has no valid key; use %s", text, labelKeyShape)
		case !isLabelValue(taint.Value):
			c.Errorf(path, "%q has no valid value; use %s", text, labelValueShape)
		case seen[slot]:
			c.Errorf(path, "%q repeats another taint's key and effect; keep one", text)
		case c.Cloud == spec.AKS && pool.System && taint.Key != criticalAddons && !strings.HasPrefix(taint.Effect, "Prefer"):
			c.Errorf(path, "AKS refuses %q on the system pool; use the key %s or the effect PreferNoSchedule, or taint another pool", text, criticalAddons)
		}
		seen[slot] = true
	}
	if c.Cloud == spec.AKS && len(c.NodePools) == 1 && seen[spec.Taint{Key: criticalAddons, Effect: "NoSchedule"}] {
		c.Warnf(path, "the only pool is kept for add-ons, so jobs have nowhere to run; add a pool, or remove the taint")
	}
}
