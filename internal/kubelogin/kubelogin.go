// Package kubelogin makes an Entra ID kubeconfig sign in without a person at the keyboard.
// Azure hands it out in device-code mode, in which an unattended deploy waits for ever.
package kubelogin

import (
	"errors"
	"maps"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"
)

// aksServerID is the Entra application that stands for every AKS API server.
const aksServerID = "6dae42f8-4368-4678-94ff-3960e28e3630"

// Settings returns the azure-native provider's setting of that config key, else of that environment variable.
type Settings func(key, variable string) string

// Login is a way for kubelogin to sign in.
type Login struct {
	// Args holds no secret: other users of a machine can read a process's arguments.
	Args []string
	// Secrets holds, by environment variable, the secrets that kubelogin needs.
	Secrets map[string]string
}

// Follow returns the login that matches how the azure-native provider signs in.
func Follow(setting Settings) Login {
	enabled := func(key, variable string) bool {
		on, _ := strconv.ParseBool(setting(key, variable))
		return on
	}
	client := flag("--client-id", setting("clientId", "ARM_CLIENT_ID"))
	app := slices.Concat(client, flag("--tenant-id", setting("tenantId", "ARM_TENANT_ID")))
	certificate := setting("clientCertificatePath", "ARM_CLIENT_CERTIFICATE_PATH")
	secret := setting("clientSecret", "ARM_CLIENT_SECRET")
	switch {
	case certificate != "":
		return Login{
			Args:    slices.Concat(flag("--login", "spn"), app, flag("--client-certificate", certificate)),
			Secrets: map[string]string{"AZURE_CLIENT_CERTIFICATE_PASSWORD": setting("clientCertificatePassword", "ARM_CLIENT_CERTIFICATE_PASSWORD")},
		}
	case secret != "":
		return Login{Args: slices.Concat(flag("--login", "spn"), app), Secrets: map[string]string{"AZURE_CLIENT_SECRET": secret}}
	case enabled("useOidc", "ARM_USE_OIDC"):
		// On GitHub Actions there is no file: kubelogin asks the runner for a token itself.
		token := flag("--federated-token-file", setting("oidcTokenFilePath", "ARM_OIDC_TOKEN_FILE_PATH"))
		return Login{Args: slices.Concat(flag("--login", "workloadidentity"), app, token)}
	case enabled("useMsi", "ARM_USE_MSI"):
		return Login{Args: slices.Concat(flag("--login", "msi"), client)}
	}
	return Login{Args: flag("--login", "azurecli")}
}

// WithoutSecrets returns the login for a kubeconfig that is handed to others, who set those variables themselves.
func (l Login) WithoutSecrets() Login { return Login{Args: l.Args} }

// Apply returns kubeconfig with every user that runs kubelogin switched to this login.
func (l Login) Apply(kubeconfig string) (string, error) {
	var file struct {
		Users []struct {
			User map[string]any `yaml:"user"`
			Rest map[string]any `yaml:",inline"`
		} `yaml:"users"`
		Rest map[string]any `yaml:",inline"`
	}
	if yaml.Unmarshal([]byte(kubeconfig), &file) != nil {
		// The parser's own message may quote the credentials.
		return "", errors.New("the kubeconfig that Azure returned is not valid YAML")
	}
	for _, entry := range file.Users {
		if exec, ok := entry.User["exec"].(map[string]any); ok {
			given, _ := exec["args"].([]any)
			exec["args"] = slices.Concat([]string{"get-token"}, flag("--environment", valueOf(given, "--environment", "")),
				flag("--server-id", valueOf(given, "--server-id", aksServerID)), l.Args)
			exec["env"] = l.env()
		}
	}
	rewritten, err := yaml.Marshal(file)
	return string(rewritten), err
}

func (l Login) env() []map[string]string {
	var env []map[string]string
	for _, name := range slices.Sorted(maps.Keys(l.Secrets)) {
		env = append(env, map[string]string{"name": name, "value": l.Secrets[name]})
	}
	return env
}

func flag(name, value string) []string {
	if value == "" {
		return nil
	}
	return []string{name, value}
}

func valueOf(args []any, name, fallback string) string {
	if i := slices.Index(args, any(name)); i >= 0 && i+1 < len(args) {
		if value, ok := args[i+1].(string); ok {
			return value
		}
	}
	return fallback
}
