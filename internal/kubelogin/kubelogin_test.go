package kubelogin

import (
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

const fromAzure = `
current-context: batch
users:
  - name: clusterUser
    user:
      exec:
        apiVersion: client.authentication.k8s.io/v1beta1
        command: kubelogin
        args: [get-token, --environment, AzureChinaCloud, --server-id, server, --client-id, azure-cli, --tenant-id, t, --login, devicecode]
`

func TestKubeconfigFollowsTheDeployersSignIn(t *testing.T) {
	const app = "--client-id app --tenant-id tenant"
	for name, c := range map[string]struct {
		env        map[string]string
		args, envs string
	}{
		"CLI":         {map[string]string{"ARM_USE_OIDC": "false"}, "--login azurecli", ""},
		"secret":      {map[string]string{"ARM_CLIENT_SECRET": "s3: cret"}, "--login spn " + app, "AZURE_CLIENT_SECRET=s3: cret"},
		"GitHub OIDC": {map[string]string{"ARM_USE_OIDC": "true"}, "--login workloadidentity " + app, ""},
		"OIDC by file": {
			map[string]string{"ARM_USE_OIDC": "true", "ARM_OIDC_TOKEN_FILE_PATH": "/token"},
			"--login workloadidentity " + app + " --federated-token-file /token", "",
		},
		"managed identity": {map[string]string{"ARM_USE_MSI": "true"}, "--login msi --client-id app", ""},
		"certificate": {
			map[string]string{"ARM_CLIENT_CERTIFICATE_PATH": "/app.pfx", "ARM_CLIENT_CERTIFICATE_PASSWORD": "s3: cret"},
			"--login spn " + app + " --client-certificate /app.pfx", "AZURE_CLIENT_CERTIFICATE_PASSWORD=s3: cret",
		},
	} {
		t.Run(name, func(t *testing.T) {
			c.env["ARM_CLIENT_ID"], c.env["ARM_TENANT_ID"] = "app", "tenant"
			login := Follow(func(_, variable string) string { return c.env[variable] })
			text, err := login.Apply(fromAzure)
			var file struct {
				Context string `yaml:"current-context"`
				Users   []struct {
					Name string
					User struct {
						Exec struct {
							Command string
							Args    []string
							Env     []struct{ Name, Value string }
						}
					}
				}
			}
			if err != nil || yaml.Unmarshal([]byte(text), &file) != nil {
				t.Fatalf("%v: %s", err, text)
			}
			exec, envs := file.Users[0].User.Exec, ""
			for _, variable := range exec.Env {
				envs += variable.Name + "=" + variable.Value
			}
			if got := strings.Join(exec.Args, " "); got != "get-token --environment AzureChinaCloud --server-id server "+c.args || envs != c.envs {
				t.Errorf("got the arguments %q and the environment %q", got, envs)
			}
			if file.Context != "batch" || file.Users[0].Name != "clusterUser" || exec.Command != "kubelogin" {
				t.Errorf("the rest of the file changed:\n%s", text)
			}
			if shared, _ := login.WithoutSecrets().Apply(fromAzure); strings.Contains(shared, "cret") {
				t.Errorf("the shared kubeconfig holds a secret:\n%s", shared)
			}
		})
	}
}

func TestBrokenKubeconfigIsNotEchoed(t *testing.T) {
	if _, err := (Login{}).Apply("users: hunter2"); err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
}
