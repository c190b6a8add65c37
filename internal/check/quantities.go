package check

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"caldera/internal/finding"
	"caldera/internal/spec"
)

// amounts holds the quantities of one key that could be read.
type amounts map[string]resource.Quantity

var (
	commonResources = []string{"cpu", "memory", "pods", "ephemeral-storage", spec.GPUResource}
	// isModest keeps out what the parser takes and would spend minutes comparing, such as 1e999999999.
	isModest     = pattern(`^[+-]?(\d{1,20}\.?\d{0,12}|\.\d{1,12})([eE][+-]?\d{1,2}|[A-Za-z]{0,2})$`)
	everydayUnit = regexp.MustCompile(`^(?i)([\d.]+) *([kmgtp])i?b?$`)
	oneMebibyte  = resource.MustParse("1Mi")
)

func (c *checker) amounts(resourcesPath string, resources spec.Resources) amounts {
	parsed := amounts{}
	for name, text := range resources {
		path := resourcesPath + "." + name
		if !c.resourceName(path, name) {
			continue
		}
		if quantity, ok := c.quantity(path, name, text); ok {
			parsed[name] = quantity
		}
	}
	return parsed
}

// resourceName refuses what no node can have. Volcano takes any name, and then limits nothing.
func (c *checker) resourceName(path, name string) bool {
	extended := strings.Contains(name, "/")
	switch {
	case slices.Contains(commonResources, name):
	case !isLabelKey(name), !extended && !isBytes(name):
		advice := finding.Suggest(name, commonResources)
		if strings.Contains(strings.ToLower(name), "gpu") {
			advice = fmt.Sprintf("did you mean %q?", spec.GPUResource)
		}
		c.Errorf(path, "no node has a resource of this name; %s", advice)
		return false
	case extended && finding.Nearest(name, []string{spec.GPUResource}) != "":
		c.Warnf(path, "NVIDIA's plugin offers no resource of this name by default; did you mean %q?", spec.GPUResource)
	}
	return true
}

func isBytes(name string) bool {
	return name == "memory" || name == "ephemeral-storage" || strings.HasPrefix(name, "hugepages-")
}

func (c *checker) quantity(path, name, text string) (quantity resource.Quantity, ok bool) {
	var err error
	if ok = isModest(text); ok {
		quantity, err = resource.ParseQuantity(text)
	}
	whole := quantity.DeepCopy()
	switch {
	case !ok || err != nil:
		c.Errorf(path, "%q is not a Kubernetes quantity; %s", text, quantityAdvice(name, text))
	case quantity.Sign() < 0:
		c.Errorf(path, "%s is negative; use 0 or more, or leave it out for no limit", text)
	case name != "cpu" && !isBytes(name) && !whole.RoundUp(0):
		c.Errorf(path, "%s is not a whole number, and this resource cannot be split; use %s", text, &whole)
	default:
		if isBytes(name) && !quantity.IsZero() && quantity.Cmp(oneMebibyte) < 0 {
			c.Warnf(path, "%s counts bytes, and is less than one Mi; add a unit, as in 64Gi", text)
		}
		return quantity, true
	}
	return quantity, false
}

func quantityAdvice(name, text string) string {
	switch parts := everydayUnit.FindStringSubmatch(text); {
	case isBytes(name) && parts != nil:
		return fmt.Sprintf("write %s%si", parts[1], strings.ToUpper(parts[2]))
	case isBytes(name):
		return "write a number and a unit, such as 64Gi"
	case name == "cpu":
		return "write cores, such as 8, 0.5 or 500m"
	}
	return "write a whole number"
}

// exceeds reports whether both have the resource, and a has more of it.
func (a amounts) exceeds(limits amounts, name string) bool {
	amount, has := a[name]
	limit, limited := limits[name]
	return has && limited && amount.Cmp(limit) > 0
}

func (a amounts) add(more amounts) {
	for name, amount := range more {
		sum := a[name].DeepCopy()
		sum.Add(amount)
		a[name] = sum
	}
}

func (a amounts) show(name string) string {
	amount := a[name]
	return amount.String()
}
