package main

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"caldera/internal/sdk/kube"
	"caldera/internal/spec"
)

// pullSecret is the secret's name in every namespace.
const pullSecret = "caldera-registry"

// pullSecrets gives each listed namespace a robot that can pull from exactly the projects that list it.
func (h *harborContents) pullSecrets(c *cluster, registryURL pulumi.StringOutput) error {
	projectsOf := map[string][]string{}
	for _, project := range spec.Keys(h.spec.Registry.Projects) {
		for _, namespace := range h.spec.Registry.Projects[project].Namespaces {
			projectsOf[namespace] = append(projectsOf[namespace], project)
		}
	}
	for _, name := range spec.Keys(projectsOf) {
		// Only a system robot can span projects. Starting as one lets it gain a second without a new secret.
		robot, err := h.robot("pull-"+name, "system", projectsOf[name], "pull")
		if err != nil {
			return err
		}
		namespace, err := c.namespace(h.ctx, name)
		if err != nil {
			return err
		}
		config := pulumi.All(registryURL, robot.FullName, robot.Secret).ApplyT(func(v []any) (string, error) {
			return dockerConfig(v[0].(string), v[1].(string), v[2].(string))
		})
		stored, err := kube.New(h.ctx, kube.Secret, "pull-"+name, kube.Fields{
			"metadata": kube.Fields{"name": pullSecret, "namespace": name},
			"type":     "kubernetes.io/dockerconfigjson",
			"data":     kube.Fields{".dockerconfigjson": config},
		}, c.in(h.parent, dependsOn(namespace))...)
		if err != nil {
			return err
		}
		if err := h.attachPullSecret(c, name, namespace, stored); err != nil {
			return err
		}
	}
	return nil
}

// dockerConfig returns the base64 of a .dockerconfigjson with one login.
func dockerConfig(registryURL, user, password string) (string, error) {
	address, err := url.Parse(registryURL)
	if err != nil {
		return "", fmt.Errorf("the registry's address: %w", err)
	}
	config, err := json.Marshal(map[string]any{"auths": map[string]any{address.Host: map[string]string{
		"username": user,
		"password": password,
		"auth":     base64.StdEncoding.EncodeToString([]byte(user + ":" + password)),
	}}})
	return base64.StdEncoding.EncodeToString(config), err
}

// attachPullSecret names the secret on the namespace's default service account, unless someone else has named others.
// A patch replaces that list whole, so the account is read first, on every run.
func (h *harborContents) attachPullSecret(c *cluster, name string, namespace, stored pulumi.Resource) error {
	metadata := kube.Fields{"name": "default", "namespace": name}
	// A new namespace gets its account a moment later. An empty patch makes sure of it, and owns nothing.
	account, err := kube.Patch(h.ctx, kube.ServiceAccount, "account-"+name, kube.Fields{"metadata": metadata},
		c.in(h.parent, dependsOn(namespace))...)
	if err != nil {
		return err
	}
	live, err := kube.GetServiceAccount(h.ctx, "account-"+name, account.ID(), h.parent, pulumi.Provider(c.adopter))
	if err != nil {
		return err
	}
	// A read whose id is still unknown has no URN, and the engine refuses a dependency on it. This way there is none then.
	present := account.ID().ApplyT(func(pulumi.ID) pulumi.StringMapArrayOutput { return live.ImagePullSecrets })
	list := present.ApplyT(func(present []map[string]string) (any, error) {
		ours := func(entry map[string]string) bool { return entry["name"] == pullSecret }
		switch {
		case len(present) == 0 || len(present) == 1 && ours(present[0]):
			return []any{map[string]any{"name": pullSecret}}, nil
		case slices.ContainsFunc(present, ours):
			return nil, nil
		}
		return nil, h.ctx.Log.Warn(fmt.Sprintf("registry.projects: the default service account of namespace %s has other pull secrets, "+
			"and was left alone; add this one with `kubectl -n %[1]s patch serviceaccount default --type=json "+
			`-p '[{"op":"add","path":"/imagePullSecrets/-","value":{"name":"%s"}}]'`+"`", name, pullSecret), nil)
	})
	_, err = kube.Patch(h.ctx, kube.ServiceAccount, "pull-"+name, kube.Fields{"metadata": metadata, "imagePullSecrets": list},
		c.in(h.parent, dependsOn(stored))...)
	return err
}
