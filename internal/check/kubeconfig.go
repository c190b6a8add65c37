package check

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"caldera/internal/spec"
)

type kubeconfigEntry struct {
	Name    string
	Context struct{ Cluster string }
	Cluster struct{ Server string }
}

// kubeconfig checks that the decrypted kubeconfig leads to a server. No message holds any part of it.
func (c *checker) kubeconfig() {
	const path = "cluster.kubeconfig"
	if !c.Cluster.Kubeconfig.Given() {
		return
	}
	var file struct {
		Current            string `yaml:"current-context"`
		Contexts, Clusters []kubeconfigEntry
	}
	err := yaml.Unmarshal([]byte(c.Cluster.Kubeconfig.Reveal()), &file)
	context := entryNamed(file.Contexts, file.Current)
	switch command := spec.SecretCommand(path); {
	case err != nil:
		c.Errorf(path, "this does not parse as a kubeconfig; store the file's text, not its path, with `%s`", command)
	case file.Current == "" || context.Name == "":
		c.Errorf(path, "the kubeconfig has no current context; choose one with `kubectl config use-context`, then run `%s`", command)
	case entryNamed(file.Clusters, context.Context.Cluster).Cluster.Server == "":
		c.Errorf(path, "the kubeconfig's current context leads to no server; export it with "+
			"`kubectl config view --minify --flatten > kubeconfig`, then run `%s`", command)
	}
}

func entryNamed(entries []kubeconfigEntry, name string) kubeconfigEntry {
	if i := slices.IndexFunc(entries, func(e kubeconfigEntry) bool { return e.Name == name }); i >= 0 {
		return entries[i]
	}
	return kubeconfigEntry{}
}
