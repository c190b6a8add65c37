// Package cluster runs a real Kubernetes control plane, and Volcano's real programs, on loopback.
// The nodes are simulated, by kwok: no container runs.
package cluster

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"caldera/rehearsal/internal/kube"
	"caldera/rehearsal/internal/proc"
	"caldera/rehearsal/internal/toolbox"
	"caldera/rehearsal/simcloud"
)

// Options describe a cluster's surroundings.
type Options struct {
	Dir, Logs string // folders for its files, which Stop removes, and for its processes' logs
	Tools     map[string]toolbox.Tool
	Log       *log.Logger // for what goes wrong in the background
	// WebhookDelay holds Volcano's webhook back for this long after its pod is ready, as a slow start does.
	WebhookDelay time.Duration
}

// Cluster is a running control plane.
type Cluster struct {
	// API signs in as an administrator.
	API *kube.Client
	// DeployerToken signs in as the user Deployer, who has no rights until AdmitDeployer.
	DeployerToken string

	options    Options
	authority  *authority
	server     string
	adminToken string
	daemons    []*proc.Daemon
	webhook    *webhookProxy

	nodesMu         sync.Mutex // held while nodes are read and then changed
	devicePlugin    bool
	appliedReleases map[string]bool

	stopLoops context.CancelFunc
	loops     sync.WaitGroup
}

// Start returns an empty cluster, with no nodes, once it answers.
func Start(ctx context.Context, options Options) (*Cluster, error) {
	background, stop := context.WithCancel(context.Background())
	c := &Cluster{options: options, adminToken: rand.Text(), DeployerToken: rand.Text(), stopLoops: stop}
	if err := c.startControlPlane(ctx); err != nil {
		c.Stop()
		return nil, fmt.Errorf("starting the control plane: %w", err)
	}
	volcano := &volcanoRunner{Cluster: c, pods: map[string]*volcanoPod{}}
	c.loops.Go(func() {
		Repeat(background, 250*time.Millisecond, options.Log, volcano.sync)
		volcano.stopAllBut(nil)
	})
	c.loops.Go(func() { Repeat(background, 500*time.Millisecond, options.Log, c.applyAddOns) })
	return c, nil
}

// Repeat calls work at each interval until ctx ends, and logs its errors.
func Repeat(ctx context.Context, interval time.Duration, logger *log.Logger, work func(context.Context) error) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(interval):
		}
		if err := work(ctx); err != nil && ctx.Err() == nil {
			logger.Print(err)
		}
	}
}

// Stop ends every process of the cluster, and removes its files.
func (c *Cluster) Stop() {
	c.stopLoops()
	c.loops.Wait()
	for _, daemon := range slices.Backward(c.daemons) {
		daemon.Stop()
	}
	if c.webhook != nil {
		c.webhook.close()
	}
	_ = os.RemoveAll(c.options.Dir)
}

// Err reports a process of the control plane that has died.
func (c *Cluster) Err() error {
	var errs []error
	for _, daemon := range c.daemons {
		errs = append(errs, daemon.Err())
	}
	return errors.Join(errs...)
}

// Access says how an administrator reaches the cluster.
func (c *Cluster) Access() simcloud.Access {
	return simcloud.Access{Server: c.server, CA: c.authority.certificate, Token: c.adminToken}
}

// Kubeconfig returns an administrator's kubeconfig.
func (c *Cluster) Kubeconfig() []byte { return c.kubeconfig(c.adminToken) }

// KubeconfigFile returns the path of a file that holds Kubeconfig.
func (c *Cluster) KubeconfigFile() string { return c.path("kubeconfig") }

// Deployer is the user who signs in through the simulated kubelogin.
const Deployer = "deployer"

// AdmitDeployer gives the deployer every right, as its role assignment in Azure does.
func (c *Cluster) AdmitDeployer(ctx context.Context) error {
	return c.API.Create(ctx, "/apis/rbac.authorization.k8s.io/v1/clusterrolebindings", kube.Object{
		"metadata": kube.Object{"name": "simulated-azure-rbac"},
		"roleRef":  kube.Object{"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "cluster-admin"},
		"subjects": []kube.Object{{"kind": "User", "name": Deployer}},
	}, nil)
}

// ExpelDeployer undoes AdmitDeployer.
func (c *Cluster) ExpelDeployer(ctx context.Context) error {
	return c.API.Delete(ctx, "/apis/rbac.authorization.k8s.io/v1/clusterrolebindings/simulated-azure-rbac")
}

func (c *Cluster) kubeconfig(token string) []byte {
	const name = "rehearsal"
	text, _ := json.MarshalIndent(kube.Object{
		"apiVersion": "v1", "kind": "Config", "current-context": name,
		"clusters": []kube.Object{{"name": name, "cluster": kube.Object{
			"server": c.server, "certificate-authority-data": c.authority.certificate,
		}}},
		"users":    []kube.Object{{"name": name, "user": kube.Object{"token": token}}},
		"contexts": []kube.Object{{"name": name, "context": kube.Object{"cluster": name, "user": name}}},
	}, "", "  ")
	return text
}

func (c *Cluster) path(name ...string) string {
	return filepath.Join(c.options.Dir, filepath.Join(name...))
}

func (c *Cluster) startDaemon(tool string, env []string, args ...string) (*proc.Daemon, error) {
	return proc.Start(c.options.Dir, filepath.Join(c.options.Logs, tool+".log"), env, c.options.Tools[tool].Path, args...)
}

func writeFiles(dir string, files map[string][]byte) error {
	errs := []error{os.MkdirAll(dir, 0o700)}
	for name, content := range files {
		errs = append(errs, os.WriteFile(filepath.Join(dir, name), content, 0o600))
	}
	return errors.Join(errs...)
}
