package cluster

import (
	"errors"
	"io"
	"net"
	"net/http"
	"sync"
	"time"
)

// webhookProxy receives every connection that the API server would make to a service or a node. It passes those for
// Volcano's admission service to the webhook's process, and refuses the rest, so none leaves the machine.
type webhookProxy struct {
	server *http.Server

	mu        sync.Mutex
	service   string // host and port
	processes []string
}

func startWebhookProxy(socket string) (*webhookProxy, error) {
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return nil, err
	}
	p := &webhookProxy{}
	p.server = &http.Server{Handler: p, ReadHeaderTimeout: time.Minute}
	go func() { _ = p.server.Serve(listener) }()
	return p, nil
}

func (p *webhookProxy) route(service string, processes []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.service, p.processes = service, processes
}

func (p *webhookProxy) close() { _ = p.server.Close() }

func (p *webhookProxy) dial(address string) (net.Conn, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if address == p.service {
		for _, process := range p.processes {
			if conn, err := net.Dial("tcp", process); err == nil {
				return conn, nil
			}
		}
	}
	return nil, errors.New("nothing listens there on the simulated nodes")
}

func (p *webhookProxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	webhook, err := p.dial(r.RequestURI)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer webhook.Close()
	apiServer, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer apiServer.Close()
	_, _ = io.WriteString(apiServer, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		_, _ = io.Copy(webhook, apiServer)
		_ = webhook.Close()
	}()
	_, _ = io.Copy(apiServer, webhook)
}
