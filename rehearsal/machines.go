package rehearsal

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"caldera/rehearsal/internal/cluster"
	"caldera/rehearsal/simcloud"
)

// roleSpread is how long a new Azure role assignment takes to reach the cluster. In Azure it can be minutes.
const roleSpread = 2 * time.Second

// machines is the simcloud.Backend that gives each cluster a real control plane and simulated nodes.
type machines struct {
	env     *Env
	logFile *os.File
	logger  *log.Logger
	started atomic.Int32

	background context.Context
	stop       context.CancelFunc
	work       sync.WaitGroup
	// spare yields the first control plane, which starts while Pulumi is still busy with other things.
	spare chan startResult

	mu       sync.Mutex
	clusters []*running // oldest first
}

type startResult struct {
	cluster *cluster.Cluster
	err     error
}

type running struct {
	*cluster.Cluster
	cloud      simcloud.Cluster
	autoscaler *cluster.Autoscaler
	adminSince time.Time // when the deployer got its role; zero without it
	admitted   bool
}

func newMachines(e *Env) (*machines, error) {
	file, err := os.Create(filepath.Join(e.Logs, "simulators.log"))
	if err != nil {
		return nil, err
	}
	m := &machines{env: e, logFile: file, logger: log.New(file, "", log.Ltime), spare: make(chan startResult, 1)}
	m.background, m.stop = context.WithCancel(context.Background())
	m.work.Go(func() {
		c, err := m.start(m.background)
		m.spare <- startResult{c, err}
		close(m.spare)
	})
	return m, nil
}

func (m *machines) start(ctx context.Context) (*cluster.Cluster, error) {
	return cluster.Start(ctx, cluster.Options{
		Dir: m.env.path("cluster" + strconv.Itoa(int(m.started.Add(1)))), Logs: m.env.path("logs"),
		Tools: m.env.tools, Log: m.logger, WebhookDelay: m.env.options.WebhookDelay,
	})
}

// follow does in the background what a cloud does for its clusters: it scales their pools and grants their roles.
func (m *machines) follow(world *simcloud.World) {
	m.work.Go(func() {
		cluster.Repeat(m.background, time.Second, m.logger, func(ctx context.Context) (err error) {
			for _, c := range m.all() {
				pools := slices.DeleteFunc(world.Pools(), func(p simcloud.Pool) bool { return p.ClusterID != c.cloud.ID })
				err = errors.Join(err, c.autoscaler.Scan(ctx, pools), c.spreadRole(ctx, world))
			}
			return err
		})
	})
}

func (c *running) spreadRole(ctx context.Context, world *simcloud.World) (err error) {
	assigned := world.DeployerIsAdmin(c.cloud.ID)
	switch {
	case !assigned && c.admitted:
		c.admitted = false
		return c.ExpelDeployer(ctx)
	case !assigned:
		c.adminSince = time.Time{}
	case c.adminSince.IsZero():
		c.adminSince = time.Now()
	case !c.admitted && time.Since(c.adminSince) >= roleSpread:
		err = c.AdmitDeployer(ctx)
		c.admitted = err == nil
	}
	return err
}

func (m *machines) CreateCluster(ctx context.Context, cloud simcloud.Cluster) (simcloud.Access, error) {
	result, unused := <-m.spare
	if !unused {
		result.cluster, result.err = m.start(ctx)
	}
	if result.err != nil {
		return simcloud.Access{}, result.err
	}
	c := result.cluster
	autoscaler := &cluster.Autoscaler{Cluster: c, Scale: m.env.World.ScalePool, ScaleDownAfter: m.env.options.ScaleDownAfter}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.clusters = append(m.clusters, &running{Cluster: c, cloud: cloud, autoscaler: autoscaler})
	return c.Access(), os.WriteFile(m.env.path("bin", "deployer-token"), []byte(c.DeployerToken), 0o600)
}

func (m *machines) DeleteCluster(_ context.Context, cloud simcloud.Cluster) error {
	c := m.find(cloud.ID)
	if c == nil {
		return nil
	}
	m.mu.Lock()
	m.clusters = slices.DeleteFunc(m.clusters, func(other *running) bool { return other == c })
	m.mu.Unlock()
	c.Stop()
	return nil
}

func (m *machines) SetPool(ctx context.Context, pool simcloud.Pool) error {
	c := m.find(pool.ClusterID)
	if c == nil {
		return fmt.Errorf("pool %s: its cluster has no control plane", pool.Name)
	}
	return c.SetPool(ctx, pool)
}

func (m *machines) RemovePool(ctx context.Context, pool simcloud.Pool) error {
	pool.Count = 0
	return m.SetPool(ctx, pool)
}

func (m *machines) all() []*running {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.clusters)
}

func (m *machines) find(id string) *running {
	for _, c := range m.all() {
		if c.cloud.ID == id {
			return c
		}
	}
	return nil
}

func (m *machines) newest() *cluster.Cluster {
	if all := m.all(); len(all) > 0 {
		return all[len(all)-1].Cluster
	}
	return nil
}

func (m *machines) close() {
	m.stop()
	m.work.Wait()
	if result := <-m.spare; result.cluster != nil {
		result.cluster.Stop()
	}
	for _, c := range m.all() {
		c.Stop()
	}
	m.logFile.Close()
}
