package check

import (
	"fmt"
	"regexp"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/util/validation"

	"caldera/internal/finding"
)

// nameRule is what some system demands of a name.
type nameRule struct {
	of          string // "an AKS cluster"
	least, most int
	allows      func(string) bool
	shape       string // what it may be made of
	// unconfirmed says that the limits are a console's, which the API may not share.
	unconfirmed bool
}

func pattern(expression string) func(string) bool { return regexp.MustCompile(expression).MatchString }

func passes(validate func(string) []string) func(string) bool {
	return func(text string) bool { return len(validate(text)) == 0 }
}

const azureNetworkShape = "letters, digits, `_`, `.` and `-`, starting with a letter or digit, and not ending in `.` or `-`"

var (
	isAzureNetworkName = pattern(`^[A-Za-z0-9]([\w.-]*\w)?$`)

	aksClusterName = nameRule{of: "an AKS cluster", least: 1, most: 63, allows: pattern(`^[A-Za-z0-9]([\w-]*[A-Za-z0-9])?$`),
		shape: "letters, digits, `-` and `_`, with a letter or digit at both ends"}
	aksPoolName = nameRule{of: "an AKS pool", least: 1, most: 12, allows: pattern(`^[a-z][a-z0-9]*$`),
		shape: "lower-case letters and digits, starting with a letter"}
	resourceGroupName = nameRule{of: "a resource group", least: 1, most: 90, allows: pattern(`^[\pL\pN_().-]*[\pL\pN_()-]$`),
		shape: "letters, digits, `_`, `-`, `.` and round brackets, not ending in `.`"}
	vnetName        = nameRule{of: "a VNet", least: 2, most: 64, allows: isAzureNetworkName, shape: azureNetworkShape}
	networkPartName = nameRule{of: "an Azure network resource", least: 1, most: 80, allows: isAzureNetworkName, shape: azureNetworkShape}

	ovhClusterName = nameRule{of: "an OVH cluster", least: 2, most: 64, allows: pattern(`^[A-Za-z][\w-]*[A-Za-z0-9]$`),
		shape: "letters, digits, `-` and `_`, starting with a letter and ending in a letter or digit", unconfirmed: true}
	ovhPoolName = nameRule{of: "an OVH pool", least: 1, most: 51, allows: pattern(`^[a-z0-9]([a-z0-9-]*[a-z0-9])?$`),
		shape: "lower-case letters, digits and `-`, with a letter or digit at both ends"}

	harborProjectName = nameRule{of: "a Harbor project", least: 1, most: 255, allows: pattern(`^[a-z0-9]+([._-][a-z0-9]+)*$`),
		shape: "lower-case letters and digits, with single `.`, `_` or `-` between them"}
	harborUserName = nameRule{of: "a Harbor user", least: 1, most: 255, allows: pattern(`^[^,"~#%$]+$`),
		shape: "characters, none of them `,`, `\"`, `~`, `#`, `%` or `$`"}

	namespaceName = nameRule{of: "a namespace", least: 1, most: validation.DNS1123LabelMaxLength, allows: passes(validation.IsDNS1123Label),
		shape: "lower-case letters, digits and `-`, with a letter or digit at both ends"}
	objectName = nameRule{of: "a Kubernetes object", least: 1, most: validation.DNS1123SubdomainMaxLength, allows: passes(validation.IsDNS1123Subdomain),
		shape: "lower-case letters, digits, `-` and `.`, with a letter or digit at both ends"}
)

// name reports whether name follows the rule, and adds a finding if not.
func (c *checker) name(path, name string, rule nameRule) bool {
	length := utf8.RuneCountInString(name)
	if length >= rule.least && length <= rule.most && rule.allows(name) {
		return true
	}
	report, problem := c.Errorf, fmt.Sprintf("%q is no valid name for %s", name, rule.of)
	if length > rule.most {
		problem = fmt.Sprintf("%d characters are too many for the name of %s", length, rule.of)
	}
	if rule.unconfirmed {
		report, problem = c.Warnf, problem+" in the console, and may be refused"
	}
	report(path, "%s; use %d to %d %s", problem, rule.least, rule.most, rule.shape)
	return false
}

var isGUID = pattern(`^(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)

// guid leaves the value out of its message: a client secret is easily pasted in place of an id.
func (c *checker) guid(path, id, lookUp string) {
	if id != "" && !isGUID(id) {
		c.Errorf(path, "this is not an id of the form 00000000-0000-0000-0000-000000000000; `%s` prints it", lookUp)
	}
}

func (c *checker) entraGroups(path string, groups []string) {
	for _, group := range groups {
		if !isGUID(group) {
			c.Errorf(path, "%q is not an Entra group's object id; `az ad group show --group NAME --query id` prints it", group)
		}
	}
}

// orElse is the second half of a message: the nearest of the known names, or the given advice.
func orElse(word string, known []string, advice string) string {
	if nearest := finding.Nearest(word, known); nearest != "" {
		return fmt.Sprintf("did you mean %q? If not, %s", nearest, advice)
	}
	return advice
}
