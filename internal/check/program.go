package check

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"caldera/internal/finding"
	"caldera/internal/spec"
	"caldera/internal/stackconfig"
)

// ProgramInput is what a Pulumi program knows when it starts.
type ProgramInput struct {
	Project, Stack string
	// Config is $PULUMI_CONFIG, and SecretKeys is $PULUMI_CONFIG_SECRET_KEYS.
	Config     map[string]string
	SecretKeys []string
	// Getenv reads the environment. Nil stands for os.Getenv.
	Getenv func(string) string
	// Dir is the project's folder. Empty, it is the working directory, where Pulumi starts the program.
	Dir string
}

// Program checks the configuration that Pulumi hands to the program. Its findings have no file or line.
// The spec is only fit for use if none of them is an error.
func Program(in ProgramInput) (spec.Spec, finding.List) {
	if in.Getenv == nil {
		in.Getenv = os.Getenv
	}
	config, found := stackconfig.FromPulumi(in.Project, in.Stack, in.Config, in.SecretKeys)
	if config == nil {
		return spec.Spec{}, found
	}
	reader.RecallSpellings(config, in.Dir)
	decoded := spec.Decode(config)
	for _, name := range ovhProjectVariables {
		if s := &decoded.Spec; s.UsesOVH() && s.OVHServiceName == "" {
			s.OVHServiceName = strings.TrimSpace(in.Getenv(name))
		}
	}
	found = run(decoded, func(c *checker) {
		c.supplied(c.Errorf)
		c.ovhCredentials(in)
		c.kubeconfig()
		c.kubelogin(in.Getenv("PATH"))
	})
	for i := range found {
		found[i].Message = redact(found[i], decoded)
	}
	return decoded.Spec, sorted(found)
}

var ovhProjectVariables = []string{"OVH_CLOUD_PROJECT_SERVICE", "OVH_SERVICE_NAME"}

// supplied reports what a deploy needs and a file may lack, since a pipeline can add it.
func (c *checker) supplied(report func(path, format string, args ...any)) {
	need := func(path string, secret spec.Secret) {
		if !secret.Given() {
			report(path, "this secret is not set, and a deploy needs it; run `%s`", spec.SecretCommand(path))
		}
	}
	if c.Cloud == spec.Existing {
		need("cluster.kubeconfig", c.Cluster.Kubeconfig)
	}
	if c.Azure != nil && c.Azure.ClientID != "" && !c.Azure.ManagedIdentity && c.known("azure.managedIdentity") {
		need("azure.clientSecret", c.Azure.ClientSecret)
	}
	if c.Registry != nil && c.Registry.Kind == spec.RegistryExternal {
		need("registry.password", c.Registry.Password)
	}
	if c.UsesOVH() && c.OVHServiceName == "" && c.known("registry.kind") {
		report("ovhServiceName", "the OVH project's id is not set, and a deploy needs it; set this key, or $%s",
			strings.Join(ovhProjectVariables, " or $"))
	}
}

func (c *checker) kubelogin(path string) {
	if len(c.Cluster.AdminGroups) == 0 {
		return
	}
	for _, dir := range filepath.SplitList(path) {
		if _, err := exec.LookPath(filepath.Join(dir, "kubelogin")); err == nil && filepath.IsAbs(dir) {
			return
		}
	}
	c.Errorf("cluster.adminGroups", "signing in through Entra ID needs `kubelogin`, which is not on PATH; install it with `az aks install-cli`")
}

// redact hides a finding's value if it may have been encrypted: any key can be, not only the secrets.
func redact(f finding.Finding, decoded *spec.Decoded) string {
	source, exact := decoded.Source(f.Path)
	if !exact || !source.Secret || source.Kind == stackconfig.Map {
		return f.Message
	}
	message := f.Message
	source.Walk(func(v *stackconfig.Value) {
		if text := strings.TrimSpace(v.Text); v.Kind == stackconfig.Text && text != "" {
			message = finding.Hide(message, text)
		}
	})
	return message
}
