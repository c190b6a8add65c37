package cluster

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"

	"caldera/rehearsal/internal/kube"
	"caldera/rehearsal/internal/proc"
	"caldera/rehearsal/internal/toolbox"
)

//go:embed stages.yaml
var kwokStages []byte

// controllers leaves out those that watch nodes' health or manage networks: simulated nodes have neither.
var controllers = []string{
	"clusterrole-aggregation", "cronjob", "daemonset", "deployment", "garbagecollector", "job", "namespace",
	"persistentvolume-binder", "pv-protection", "pvc-protection", "replicaset", "resourcequota",
	"root-ca-cert-publisher", "serviceaccount", "statefulset", "validatingadmissionpolicy-status-controller",
}

// egressConfig sends everything that the API server would dial inside the cluster to the webhook proxy.
const egressConfig = `apiVersion: apiserver.k8s.io/v1beta1
kind: EgressSelectorConfiguration
egressSelections:
  - name: cluster
    connection: {proxyProtocol: HTTPConnect, transport: {uds: {udsName: %q}}}
`

func (c *Cluster) startControlPlane(ctx context.Context) error {
	host, port, err := proc.FreeAddress()
	if err != nil {
		return err
	}
	c.server = "https://" + net.JoinHostPort(host, port)
	if err := c.writeControlPlaneFiles(host); err != nil {
		return err
	}
	c.API = kube.NewClient(c.server, c.authority.certificate, c.adminToken)
	if c.webhook, err = startWebhookProxy(c.path("egress")); err != nil {
		return err
	}
	etcd, err := c.startEtcd()
	if err != nil {
		return err
	}
	if err := c.startAPIServer(host, port, etcd); err != nil {
		return err
	}
	if err := c.waitFor(ctx, "/readyz"); err != nil {
		return err
	}
	if err := c.startControllers(); err != nil {
		return err
	}
	return c.waitFor(ctx, "/api/v1/namespaces/default/serviceaccounts/default")
}

func (c *Cluster) writeControlPlaneFiles(host string) (err error) {
	if c.authority, err = newAuthority(); err != nil {
		return err
	}
	certificate, key, err := c.authority.issue(host)
	if err != nil {
		return err
	}
	return writeFiles(c.options.Dir, map[string][]byte{
		"ca.crt":      c.authority.certificate,
		"server.crt":  certificate,
		"server.key":  key,
		"tokens.csv":  fmt.Appendf(nil, "%s,admin,1,system:masters\n%s,%s,2\n", c.adminToken, c.DeployerToken, Deployer),
		"egress.yaml": fmt.Appendf(nil, egressConfig, c.path("egress")),
		"stages.yaml": kwokStages,
		"kubeconfig":  c.Kubeconfig(),
	})
}

func (c *Cluster) startEtcd() (string, error) {
	var urls [2]string
	for i := range urls {
		host, port, err := proc.FreeAddress()
		if err != nil {
			return "", err
		}
		urls[i] = "http://" + net.JoinHostPort(host, port)
	}
	client, peer := urls[0], urls[1]
	return client, c.run(toolbox.Etcd, "--data-dir=etcd", "--unsafe-no-fsync",
		"--heartbeat-interval=10", "--election-timeout=100", // a lone member need not wait to elect itself
		"--listen-client-urls="+client, "--advertise-client-urls="+client,
		"--listen-peer-urls="+peer, "--initial-advertise-peer-urls="+peer, "--initial-cluster=default="+peer)
}

func (c *Cluster) startAPIServer(host, port, etcd string) error {
	return c.run(toolbox.APIServer, "--etcd-servers="+etcd,
		"--bind-address="+host, "--advertise-address="+host, "--secure-port="+port, "--endpoint-reconciler-type=none",
		"--tls-cert-file=server.crt", "--tls-private-key-file=server.key",
		"--token-auth-file=tokens.csv", "--authorization-mode=RBAC",
		"--service-account-issuer=https://kubernetes.default.svc",
		"--service-account-key-file=server.key", "--service-account-signing-key-file=server.key",
		"--service-cluster-ip-range=10.96.0.0/16", "--egress-selector-config-file=egress.yaml",
		"--allow-privileged",
		"--disable-admission-plugins=TaintNodesByCondition", // nothing would lift its not-ready taint
		"--feature-gates=WatchList=false",                   // etcd 3.4 cannot serve it
	)
}

func (c *Cluster) startControllers() error {
	common := []string{"--kubeconfig=kubeconfig", "--secure-port=0", "--leader-elect=false"}
	return errors.Join(
		c.run(toolbox.ControllerManager, append(common, "--controllers="+strings.Join(controllers, ","),
			"--root-ca-file=ca.crt", "--flex-volume-plugin-dir=flex", "--kube-api-qps=200", "--kube-api-burst=400")...),
		c.run(toolbox.Scheduler, common...),
		c.run(toolbox.Kwok, "--kubeconfig="+c.KubeconfigFile(), "--config="+c.path("stages.yaml"),
			"--manage-all-nodes", "--node-lease-duration-seconds=0", "--cidr=10.244.0.0/16"),
	)
}

func (c *Cluster) run(tool string, args ...string) error {
	daemon, err := c.startDaemon(tool, nil, args...)
	if err == nil {
		c.daemons = append(c.daemons, daemon)
	}
	return err
}

// waitFor waits until path answers, and gives up as soon as a process has died.
func (c *Cluster) waitFor(ctx context.Context, path string) error {
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	return kube.Wait(ctx, 3*time.Minute, func() error {
		if err := c.Err(); err != nil {
			giveUp(err)
		}
		return c.API.Get(ctx, path, nil)
	})
}
