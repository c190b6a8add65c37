package check

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/ini.v1"

	"caldera/internal/finding"
)

// ovhSetting is one of the provider's settings, named as in ovh.conf.
type ovhSetting string

func (s ovhSetting) variable() string { return "OVH_" + strings.ToUpper(string(s)) }

func (s ovhSetting) configKey() string {
	first, second, _ := strings.Cut(string(s), "_")
	if second != "" {
		second = strings.ToUpper(second[:1]) + second[1:]
	}
	return "ovh:" + first + second
}

// ovhSignIns are the ways to sign in. The provider wants all of one, and nothing of another.
var ovhSignIns = [][]ovhSetting{
	{"application_key", "application_secret"},
	{"client_id", "client_secret"},
	{"access_token"},
}

var (
	ovhOAuthEndpoints = []string{"ovh-eu", "ovh-ca", "ovh-us"}
	ovhEndpoints      = append(slices.Clone(ovhOAuthEndpoints), "kimsufi-eu", "kimsufi-ca", "soyoustart-eu", "soyoustart-ca")
)

// ovhConfigFiles lists where the provider looks for ovh.conf. A later file wins.
func ovhConfigFiles(in ProgramInput) []string {
	files := []string{"/etc/ovh.conf"}
	if home := cmp.Or(in.Getenv("HOME"), in.Getenv("USERPROFILE")); home != "" {
		files = append(files, filepath.Join(home, ".ovh.conf"))
	}
	return append(files, filepath.Join(in.Dir, "ovh.conf"))
}

// ovhCredentials reads the settings as the provider does: from the stack, then the environment, then ovh.conf.
func (c *checker) ovhCredentials(in ProgramInput) {
	if !c.UsesOVH() || !c.known("registry.kind") {
		return
	}
	conf := ini.Empty()
	for _, file := range ovhConfigFiles(in) {
		// The parser's error quotes the line, which may hold a secret.
		if data, err := os.ReadFile(file); err == nil && conf.Append(data) != nil {
			c.Errorf("ovh", "%s is not a valid INI file; write `[section]` and `key=value` lines", file)
			return
		}
	}
	read := func(section string, setting ovhSetting) string {
		return cmp.Or(in.Config[setting.configKey()], in.Getenv(setting.variable()), conf.Section(section).Key(string(setting)).String())
	}
	endpoint := cmp.Or(read("default", "endpoint"), ovhEndpoints[0])
	isSet := func(setting ovhSetting) bool { return read(endpoint, setting) != "" }
	c.ovhSignIn(isSet)
	c.ovhEndpoint(endpoint, isSet("client_id"))
}

func (c *checker) ovhSignIn(isSet func(ovhSetting) bool) {
	var used []string
	for _, settings := range ovhSignIns {
		given := slices.IndexFunc(settings, isSet)
		if given < 0 {
			continue
		}
		used = append(used, settings[given].variable())
		if other := settings[len(settings)-1-given]; !isSet(other) {
			c.Errorf("ovh", "%s is set without %s; set that too, or `%s`", settings[given].variable(), other.variable(), other.configKey())
		}
	}
	switch {
	case len(used) == 0:
		c.Errorf("ovh", "there are no OVH credentials; set OVH_APPLICATION_KEY, OVH_APPLICATION_SECRET and OVH_CONSUMER_KEY, "+
			"or OVH_CLIENT_ID and OVH_CLIENT_SECRET, or OVH_ACCESS_TOKEN (or the same as `ovh:*` keys, or in ovh.conf)")
	case len(used) > 1:
		c.Errorf("ovh", "%s belong to different ways of signing in; keep one, counting `ovh:*` keys, the environment and ovh.conf",
			strings.Join(used, " and "))
	case isSet("application_key") && isSet("application_secret") && !isSet("consumer_key"):
		c.Warnf("ovh", "OVH_APPLICATION_KEY is set without OVH_CONSUMER_KEY, so OVH may refuse its calls; set that too")
	}
}

func (c *checker) ovhEndpoint(endpoint string, oauth bool) {
	switch isURL := strings.Contains(endpoint, "/"); {
	case isURL && strings.HasSuffix(endpoint, "/"):
		c.Errorf("ovh:endpoint", "the address in OVH_ENDPOINT ends in a slash; remove the slash")
	case !isURL && !slices.Contains(ovhEndpoints, endpoint):
		c.Errorf("ovh:endpoint", "OVH_ENDPOINT names no known endpoint; %s", finding.Suggest(endpoint, ovhEndpoints))
	case oauth && !slices.Contains(ovhOAuthEndpoints, endpoint):
		c.Errorf("ovh:endpoint", "OVH_CLIENT_ID does not work on this endpoint; use %s, or an application key", finding.OneOf(ovhOAuthEndpoints))
	case strings.HasPrefix(c.Cluster.Region, "US-") && !isURL && endpoint != "ovh-us":
		c.Warnf("ovh:endpoint", "OVH's US regions are likely to need their own endpoint; set it to ovh-us")
	}
}
