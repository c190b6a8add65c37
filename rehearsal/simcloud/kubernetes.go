package simcloud

import (
	"cmp"
	"path"
	"strings"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

// kubernetesPlugin stands in for the Kubernetes provider where there is no control plane. It accepts any object,
// and knows only that objects go with their cluster.
func kubernetesPlugin() *plugin {
	return &plugin{
		name: "kubernetes", version: "4.32.0", dialect: objects{},
		kinds: map[string]*kind{
			"*":                             {create: 1, update: 1, remove: 1, write: writeObject},
			"kubernetes:helm.sh/v3:Release": {create: 45, update: 30, remove: 10, write: writeObject},
		},
		admit: admitKubernetes,
	}
}

func admitKubernetes(c *call, _ Verb) {
	config := c.config.str("kubeconfig")
	c.parent = c.w.first("", func(r *record) bool { return r.access.Server != "" && strings.Contains(config, r.access.Server) })
	// Several patches can share an id, and so can two clusters' objects. Creating what was retained adopts it.
	c.old = c.w.first(c.typ, func(r *record) bool { return r.urn == c.urn && r.parent == c.parent && (c.id == "" || r.id == c.id) })
	for server := range c.w.gone {
		c.require(!strings.Contains(config, server), "configured Kubernetes cluster is unreachable")
	}
}

func writeObject(c *call) {
	c.id = path.Join(cmp.Or(c.in.str("metadata.namespace"), c.in.str("namespace")),
		cmp.Or(c.in.str("metadata.name"), c.in.str("name"), nameInURN(c.urn)))
	if c.typ == "Release" {
		c.out["status"] = props{"status": "deployed", "name": c.in["name"], "namespace": c.in["namespace"], "version": c.in["version"]}
	}
}

func diffKubernetesConfig(olds, news props) *rpc.DiffResponse {
	const key = "clusterIdentifier"
	if olds.has(key) && news.has(key) && !equal(olds[key], news[key]) {
		return &rpc.DiffResponse{Changes: rpc.DiffResponse_DIFF_SOME, Diffs: []string{key}, Replaces: []string{key}}
	}
	return &rpc.DiffResponse{} // the engine then compares the two itself
}

// objects is the dialect of the stand-in: another name is another object, and all else changes in place.
type objects struct{ bridged }

func (objects) diff(_ *kind, oldInputs, _, news props) *rpc.DiffResponse {
	const identity = "name namespace metadata.name metadata.namespace"
	keys := append(append(oldInputs.keys(), news.keys()...), strings.Fields(identity)...)
	return diffOf(keys, identity, func(key string) bool { return !equal(oldInputs.get(key), news.get(key)) })
}

func (objects) preview(_ *kind, _, news props) props {
	news.fill(props{"status": unknown})
	return news
}

// read also finds the service account that Kubernetes makes by itself, with its patches applied.
func (objects) read(c *call, oldOutputs props) (*record, props) {
	r := c.old
	if r == nil && c.typ == "ServiceAccount" && path.Base(c.id) == "default" {
		r = &record{id: c.id, out: props{"metadata": props{"name": "default", "namespace": path.Dir(c.id)}}}
		for _, patch := range c.w.children("ServiceAccountPatch", c.parent) {
			if patch.id == c.id {
				r.out.fill(patch.in)
			}
		}
	}
	if r != nil && len(oldOutputs) == 0 {
		return r, r.in
	}
	return r, c.in
}
