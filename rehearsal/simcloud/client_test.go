package simcloud

import (
	"fmt"
	"strings"
	"testing"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
)

// client talks to one provider instance as the engine does.
type client struct {
	t      *testing.T
	w      *World
	rpc    rpc.ResourceProviderClient
	tokens map[string]string // by type
}

// made is a resource as Pulumi's state would hold it.
type made struct {
	urn, id string
	in, out props
}

func newWorld(t *testing.T, backend Backend) *World {
	t.Helper()
	w, err := Start(backend)
	check(t, err)
	t.Cleanup(w.Close)
	return w
}

func connect(t *testing.T, w *World, p *plugin, config props) *client {
	t.Helper()
	conn, err := grpc.NewClient(fmt.Sprintf("127.0.0.1:%d", w.ports[p.name]), grpc.WithTransportCredentials(insecure.NewCredentials()))
	check(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	c := &client{t: t, w: w, rpc: rpc.NewResourceProviderClient(conn), tokens: map[string]string{}}
	for token := range p.kinds {
		c.tokens[lastPart(token)] = token
	}
	for token := range p.invokes {
		c.tokens[lastPart(token)] = token
	}
	_, err = c.rpc.Configure(t.Context(), &rpc.ConfigureRequest{Args: toWire(config)})
	check(t, err)
	return c
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantRefusal(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want a refusal with %q", err, text)
	}
}

// with returns a copy of base with edits on top. A nil removes its key.
func with(base, edits props) props {
	merged := base.clone()
	for key, value := range edits {
		merged[key] = value
	}
	return merged.clone()
}

func (c *client) checked(urn string, in props) (props, error) {
	resp, err := c.rpc.Check(c.t.Context(), &rpc.CheckRequest{Urn: urn, News: toWire(in)})
	if len(resp.GetFailures()) > 0 {
		return nil, fmt.Errorf("%v", resp.GetFailures())
	}
	return fromWire(resp.GetInputs()), err
}

func (c *client) urn(typ string) string { return "urn:pulumi:s::p::parent$" + c.tokens[typ] + "::test" }

func (c *client) try(typ string, in props) (made, error) {
	in, err := c.checked(c.urn(typ), in)
	if err != nil {
		return made{}, err
	}
	resp, err := c.rpc.Create(c.t.Context(), &rpc.CreateRequest{Urn: c.urn(typ), Properties: toWire(in)})
	return made{c.urn(typ), resp.GetId(), in, revealed(fromWire(resp.GetProperties()))}, err
}

func (c *client) create(typ string, in props) made {
	c.t.Helper()
	m, err := c.try(typ, in)
	check(c.t, err)
	return m
}

func (c *client) update(m made, edits props) error {
	_, err := c.rpc.Update(c.t.Context(), &rpc.UpdateRequest{Urn: m.urn, Id: m.id, Olds: toWire(m.out), News: toWire(with(m.in, edits))})
	return err
}

func (c *client) remove(m made) error {
	_, err := c.rpc.Delete(c.t.Context(), &rpc.DeleteRequest{Urn: m.urn, Id: m.id, Properties: toWire(m.out)})
	return err
}

// plan says "same", "update", "replace" or "delete first".
func (c *client) plan(m made, edits props) string {
	c.t.Helper()
	diff, err := c.rpc.Diff(c.t.Context(), &rpc.DiffRequest{
		Urn: m.urn, Id: m.id, OldInputs: toWire(m.in), Olds: toWire(m.out), News: toWire(with(m.in, edits)),
	})
	check(c.t, err)
	switch {
	case diff.GetDeleteBeforeReplace():
		return "delete first"
	case len(diff.GetReplaces()) > 0:
		return "replace"
	case diff.GetChanges() == rpc.DiffResponse_DIFF_SOME:
		return "update"
	}
	return "same"
}

func (c *client) invoke(name string, args props) (props, error) {
	resp, err := c.rpc.Invoke(c.t.Context(), &rpc.InvokeRequest{Tok: c.tokens[name], Args: toWire(args)})
	return fromWire(resp.GetReturn()), err
}

// refusal is an edit to a request that is otherwise accepted, and a part of the error that it must get.
type refusal struct {
	edits props
	want  string
}

// refusesCreates tries each edit, then shows that the request passes without them.
func (c *client) refusesCreates(typ string, base props, cases []refusal) made {
	c.t.Helper()
	before := len(c.w.Resources())
	for _, tc := range cases {
		_, err := c.try(typ, with(base, tc.edits))
		wantRefusal(c.t, err, tc.want)
	}
	if after := len(c.w.Resources()); after != before {
		c.t.Errorf("refused requests left %d resources behind", after-before)
	}
	return c.create(typ, base)
}

func (c *client) refusesUpdates(m made, cases []refusal) {
	c.t.Helper()
	for _, tc := range cases {
		wantRefusal(c.t, c.update(m, tc.edits), tc.want)
	}
}

// plans holds Diff to a table from the plan to the edits that must get it.
func (c *client) plans(m made, table map[string][]props) {
	c.t.Helper()
	for want, edits := range table {
		for _, edit := range edits {
			if got := c.plan(m, edit); got != want {
				c.t.Errorf("%s with %v: planned %q, want %q", lastPart(tokenInURN(m.urn)), edit, got, want)
			}
		}
	}
}

func (c *client) pool(name string) Pool {
	c.t.Helper()
	for _, pool := range c.w.Pools() {
		if pool.Name == name {
			return pool
		}
	}
	c.t.Fatalf("no pool is named %s", name)
	return Pool{}
}
