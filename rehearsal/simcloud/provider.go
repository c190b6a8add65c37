package simcloud

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/pulumi/pulumi/sdk/v3/go/common/util/rpcutil/rpcerror"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/stats"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"
)

// plugin describes one Pulumi package.
type plugin struct {
	name, version string
	dialect       dialect
	kinds         map[string]*kind // by token; "*" stands for any other
	invokes       map[string]func(*call) props
	// admit judges what all of the package's requests have in common, such as the login.
	admit func(*call, Verb)
}

// dialect is how a family of providers plans changes and reports state.
type dialect interface {
	check(k *kind, urn string, olds, news props)
	diff(k *kind, oldInputs, oldOutputs, news props) *rpc.DiffResponse
	// request turns inputs into what the provider sends to the cloud. oldOutputs is empty on create.
	request(k *kind, oldOutputs, news props) props
	preview(k *kind, oldOutputs, news props) props
	state(k *kind, inputs, outputs props) props
	// read answers a refresh or an import with the record, or nil if it is gone, and its inputs.
	read(c *call, oldOutputs props) (*record, props)
}

func tokenInURN(urn string) string {
	parts := strings.SplitN(urn, "::", 4)
	types := parts[max(0, len(parts)-2)]
	return types[strings.LastIndex(types, "$")+1:]
}

func (p *plugin) kindOf(urn string) *kind {
	if k := p.kinds[tokenInURN(urn)]; k != nil {
		return k
	}
	return p.kinds["*"]
}

// provider serves a plugin. The engine opens one connection for each provider instance, so the configuration belongs
// to the connection.
type provider struct {
	rpc.UnimplementedResourceProviderServer
	*plugin
	w *World
}

type configKey struct{}

// perConnection gives each connection a place for its configuration.
type perConnection struct{}

func (perConnection) TagConn(ctx context.Context, _ *stats.ConnTagInfo) context.Context {
	config := new(atomic.Value)
	config.Store(props{})
	return context.WithValue(ctx, configKey{}, config)
}
func (perConnection) TagRPC(ctx context.Context, _ *stats.RPCTagInfo) context.Context { return ctx }
func (perConnection) HandleConn(context.Context, stats.ConnStats)                     {}
func (perConnection) HandleRPC(context.Context, stats.RPCStats)                       {}

func configOf(ctx context.Context) props {
	return ctx.Value(configKey{}).(*atomic.Value).Load().(props)
}

func newServer(w *World, p *plugin) *grpc.Server {
	server := grpc.NewServer(grpc.StatsHandler(perConnection{}))
	rpc.RegisterResourceProviderServer(server, &provider{plugin: p, w: w})
	return server
}

func fromWire(s *structpb.Struct) props { return props(s.AsMap()).clone() }

func toWire(p props) *structpb.Struct {
	s, err := structpb.NewStruct(p.clone())
	if err != nil {
		panic(err) // clone leaves only the types that the wire takes
	}
	return s
}

// simulated labels an error, so that nobody takes it for a real cloud's.
func (p *provider) simulated(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("simulated %s: %w", p.name, err)
}

func (p *provider) GetPluginInfo(context.Context, *emptypb.Empty) (*rpc.PluginInfo, error) {
	return &rpc.PluginInfo{Version: p.version}, nil
}

func (p *provider) Attach(context.Context, *rpc.PluginAttach) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, nil
}

// DiffConfig replaces a provider only when it names another cluster, which none but Kubernetes' can.
func (p *provider) DiffConfig(_ context.Context, req *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	return diffKubernetesConfig(fromWire(req.GetOldInputs()), fromWire(req.GetNews())), nil
}

func (p *provider) Configure(ctx context.Context, req *rpc.ConfigureRequest) (*rpc.ConfigureResponse, error) {
	ctx.Value(configKey{}).(*atomic.Value).Store(revealed(fromWire(req.GetArgs())))
	return &rpc.ConfigureResponse{SupportsPreview: true}, nil
}

func (p *provider) Check(_ context.Context, req *rpc.CheckRequest) (*rpc.CheckResponse, error) {
	k := p.kindOf(req.GetUrn())
	if k == nil {
		return nil, p.simulated(fmt.Errorf("the type %s is not simulated", tokenInURN(req.GetUrn())))
	}
	news := fromWire(req.GetNews())
	var failures []*rpc.CheckFailure
	for _, key := range news.keys() {
		// Azure's typed SDK cannot misspell an input, but bindings that are written by hand can.
		if p.dialect == (bridged{}) && !k.takes(key) {
			failures = append(failures, &rpc.CheckFailure{Property: key, Reason: "the simulated provider has no such input"})
		}
	}
	news.fill(k.defaults)
	p.dialect.check(k, req.GetUrn(), fromWire(req.GetOlds()), news)
	for key := range strings.FieldsSeq(k.required) {
		if !news.has(key) {
			failures = append(failures, &rpc.CheckFailure{Property: key, Reason: "missing required property"})
		}
	}
	return &rpc.CheckResponse{Inputs: toWire(news), Failures: failures}, nil
}

func (p *provider) Diff(_ context.Context, req *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	k := p.kindOf(req.GetUrn())
	olds := fromWire(req.GetOlds())
	return p.dialect.diff(k, fromWire(req.GetOldInputs()), olds, p.ignoring(req.GetIgnoreChanges(), olds, fromWire(req.GetNews()))), nil
}

// ignoring applies ignoreChanges as the bridge does, on top of the engine: an ignored input takes its saved output.
func (p *provider) ignoring(keys []string, olds, news props) props {
	for _, key := range keys {
		if p.dialect == (bridged{}) && olds.has(key) {
			news[key] = olds[key]
		}
	}
	return news
}

func (p *provider) Create(ctx context.Context, req *rpc.CreateRequest) (*rpc.CreateResponse, error) {
	op := Operation{Verb: Create, URN: req.GetUrn()}
	id, state, err := p.write(ctx, op, props{}, fromWire(req.GetProperties()), req.GetPreview())
	return &rpc.CreateResponse{Id: id, Properties: state}, err
}

func (p *provider) Update(ctx context.Context, req *rpc.UpdateRequest) (*rpc.UpdateResponse, error) {
	op := Operation{Verb: Update, URN: req.GetUrn(), ID: req.GetId()}
	olds := fromWire(req.GetOlds())
	_, state, err := p.write(ctx, op, olds, p.ignoring(req.GetIgnoreChanges(), olds, fromWire(req.GetNews())), req.GetPreview())
	return &rpc.UpdateResponse{Properties: state}, err
}

func (p *provider) write(ctx context.Context, op Operation, olds, news props, preview bool) (string, *structpb.Struct, error) {
	k := p.kindOf(op.URN)
	if preview {
		return "", toWire(p.dialect.preview(k, olds, news)), nil
	}
	op.Type, op.Inputs = lastPart(tokenInURN(op.URN)), p.dialect.request(k, olds, news)
	res, err := p.w.operate(p.plugin, configOf(ctx), op)
	err = p.simulated(err)
	if res == nil {
		return "", nil, err
	}
	state := toWire(p.dialect.state(k, news, res.out))
	if _, recordsHalfMade := p.dialect.(native); err != nil && recordsHalfMade {
		err = rpcerror.WithDetails(rpcerror.New(codes.Unknown, err.Error()), &rpc.ErrorResourceInitFailed{
			Id: res.id, Properties: state, Inputs: toWire(news), Reasons: []string{err.Error()},
		})
	}
	return res.id, state, err
}

func (p *provider) Delete(ctx context.Context, req *rpc.DeleteRequest) (*emptypb.Empty, error) {
	_, err := p.w.operate(p.plugin, configOf(ctx), Operation{
		Verb: Delete, URN: req.GetUrn(), ID: req.GetId(),
		Type: lastPart(tokenInURN(req.GetUrn())), Inputs: fromWire(req.GetProperties()),
	})
	return &emptypb.Empty{}, p.simulated(err)
}

func (p *provider) Read(ctx context.Context, req *rpc.ReadRequest) (*rpc.ReadResponse, error) {
	p.w.mu.Lock()
	defer p.w.mu.Unlock()
	k := p.kindOf(req.GetUrn())
	if k == nil {
		return nil, p.simulated(fmt.Errorf("the type %s is not simulated", tokenInURN(req.GetUrn())))
	}
	c := &call{w: p.w, config: configOf(ctx), record: &record{
		typ: lastPart(tokenInURN(req.GetUrn())), id: req.GetId(), urn: req.GetUrn(), kind: k, in: fromWire(req.GetInputs()),
	}}
	p.admit(c, "")
	r, inputs := p.dialect.read(c, fromWire(req.GetProperties()))
	if c.err != nil || r == nil {
		return &rpc.ReadResponse{}, p.simulated(c.err)
	}
	return &rpc.ReadResponse{Id: r.id, Inputs: toWire(inputs), Properties: toWire(p.dialect.state(k, inputs, p.w.view(r)))}, nil
}

func (p *provider) Invoke(ctx context.Context, req *rpc.InvokeRequest) (*rpc.InvokeResponse, error) {
	invoke := p.invokes[req.GetTok()]
	if invoke == nil {
		return nil, p.simulated(errors.New("the function " + req.GetTok() + " is not simulated"))
	}
	p.w.mu.Lock()
	defer p.w.mu.Unlock()
	c := &call{w: p.w, config: configOf(ctx), record: &record{in: fromWire(req.GetArgs())}}
	answer := invoke(c)
	return &rpc.InvokeResponse{Return: toWire(answer)}, p.simulated(c.err)
}
