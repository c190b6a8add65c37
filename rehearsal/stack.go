package rehearsal

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/config"

	"caldera/rehearsal/internal/stackfile"
	"caldera/rehearsal/simcloud"
)

var (
	passphrase = rand.Text()
	salt       = []byte(rand.Text()[:8])
	// crypter is shared by the process's environments, since deriving its key is slow by design.
	crypter = sync.OnceValue(func() config.Crypter { return config.NewSymmetricCrypterFromPassphrase(passphrase, salt) })
	// saltLine ends in the word by which Pulumi checks a passphrase.
	saltLine = sync.OnceValues(func() (string, error) {
		check, err := crypter().EncryptValue(context.Background(), "pulumi")
		return "v1:" + base64.StdEncoding.EncodeToString(salt) + ":" + check, err
	})
)

func (e *Env) createStack(ctx context.Context) error {
	if err := e.SetStack(ctx, e.options.Stack); err != nil {
		return err
	}
	_, err := e.Pulumi(ctx, "stack", "init", e.options.StackName)
	return err
}

// SetStack replaces the stack file. It fills in what only a real account has, and points the charts at loopback.
// Each `secure:` value becomes a made-up secret, which changes when the value's text does.
func (e *Env) SetStack(ctx context.Context, text string) error {
	project, err := os.ReadFile(filepath.Join(e.Dir, "Pulumi.yaml"))
	if err != nil {
		return err
	}
	file, err := stackfile.Parse([]byte(text), project)
	if err != nil {
		return fmt.Errorf("the stack file: %w", err)
	}
	if err := e.fillSecrets(ctx, file); err != nil {
		return err
	}
	e.fillAccounts(file, text)
	e.mirrorCharts(file)
	line, err := saltLine()
	if err != nil {
		return err
	}
	filled, err := file.Encode(line)
	if err != nil {
		return err
	}
	return os.WriteFile(e.StackFile, filled, 0o600)
}

func (e *Env) fillSecrets(ctx context.Context, file *stackfile.File) (err error) {
	secrets := file.Secrets()
	for path, needed := range map[string]bool{
		"registry.password":  file.Get("registry.kind") == "external",
		"azure.clientSecret": file.Has("azure.clientId") && file.Get("azure.managedIdentity") != "true",
	} {
		if needed && !file.Has(path) {
			secrets[path] = ""
		}
	}
	for path, ciphertext := range secrets {
		secrets[path] = fmt.Sprintf("Simulated-%x", sha256.Sum256([]byte(passphrase+path+ciphertext)))[:40]
	}
	if _, encrypted := secrets["ovhServiceName"]; encrypted {
		secrets["ovhServiceName"] = simcloud.OVHProject
	}
	// Whatever kubeconfig the file holds is dropped, so that a rehearsal can never reach a real cluster.
	if file.Get("cloud") == "existing" || file.Has("cluster.kubeconfig") {
		if secrets["cluster.kubeconfig"], err = e.existingCluster(ctx, file.Has("azure")); err != nil {
			return err
		}
	}
	for path, value := range secrets {
		ciphertext, err := crypter().EncryptValue(ctx, value)
		if err != nil {
			return err
		}
		file.SetSecret(path, ciphertext)
	}
	e.secrets = secrets
	return nil
}

// fillAccounts puts into the simulated clouds what the stack file says is there already.
func (e *Env) fillAccounts(file *stackfile.File, text string) {
	e.World.AddExistingIn(text)
	for _, key := range []string{"azure.resourceGroup", "azure.vnetResourceGroup"} {
		if file.Has(key) {
			e.World.AddExisting("/subscriptions/" + file.Get("azure.subscriptionId") + "/resourceGroups/" + file.Get(key))
		}
	}
	if file.Get("registry.kind") == "external" {
		e.World.AddHarbor(file.Get("registry.url"), cmp.Or(file.Get("registry.login"), "caldera"),
			cmp.Or(e.secrets["registry.password"], file.Get("registry.password")))
	}
}

// mirrorCharts sends every chart that would come from another machine to the rehearsal's own repository.
func (e *Env) mirrorCharts(file *stackfile.File) {
	if e.charts == nil || file.Get("cloud") == "none" {
		return
	}
	for _, chart := range file.Keys("charts") {
		if source := "charts." + chart + ".source"; strings.Contains(file.Get(source), "://") {
			file.Delete(source)
		}
		if version := file.Get("charts." + chart + ".version"); version != "" {
			e.charts.Offer(version)
		}
	}
	file.Set("charts.mirror", e.charts.URL)
}
