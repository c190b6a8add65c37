// Command pulumi-language-go is a simulated Go language host, for machines that lack the real one.
// It builds and runs a program as the real host does, and does nothing else.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"
)

// exitAfterLogging is the status of a program that has told the engine of its error already.
const exitAfterLogging = 32

func main() {
	if err := serve(os.Args[len(os.Args)-1]); err != nil {
		fmt.Fprintln(os.Stderr, "simulated language host:", err)
		os.Exit(1)
	}
}

func serve(engine string) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	server := grpc.NewServer(grpc.MaxRecvMsgSize(400 << 20))
	rpc.RegisterLanguageRuntimeServer(server, &host{engine: engine})
	fmt.Println(listener.Addr().(*net.TCPAddr).Port)
	return server.Serve(listener)
}

type host struct {
	rpc.UnimplementedLanguageRuntimeServer
	engine string
}

func (*host) GetPluginInfo(context.Context, *emptypb.Empty) (*rpc.PluginInfo, error) {
	return &rpc.PluginInfo{}, nil
}

// GetRequiredPackages names none: a rehearsal supplies every provider, and downloads nothing.
func (*host) GetRequiredPackages(context.Context, *rpc.GetRequiredPackagesRequest) (*rpc.GetRequiredPackagesResponse, error) {
	return &rpc.GetRequiredPackagesResponse{}, nil
}

// InstallDependencies leaves that to `go build`.
func (*host) InstallDependencies(*rpc.InstallDependenciesRequest, rpc.LanguageRuntime_InstallDependenciesServer) error {
	return nil
}

// RuntimeOptionsPrompts has no question for `pulumi new`.
func (*host) RuntimeOptionsPrompts(context.Context, *rpc.RuntimeOptionsRequest) (*rpc.RuntimeOptionsResponse, error) {
	return &rpc.RuntimeOptionsResponse{}, nil
}

func (h *host) Run(ctx context.Context, req *rpc.RunRequest) (*rpc.RunResponse, error) {
	scratch, err := os.MkdirTemp("", "pulumi-go-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	binary, err := prepare(ctx, req.Info, scratch)
	if err == nil {
		err = run(ctx, req.Info.ProgramDirectory, h.environment(req), binary)
	}
	var exit *exec.ExitError
	if errors.As(err, &exit) && exit.ExitCode() == exitAfterLogging {
		return &rpc.RunResponse{Bail: true}, nil
	}
	response := &rpc.RunResponse{}
	if err != nil {
		response.Error = err.Error()
	}
	return response, nil
}

// prepare returns the path of the program, after building it unless the project names a binary.
func prepare(ctx context.Context, info *rpc.ProgramInfo, scratch string) (string, error) {
	option := func(name string) string {
		path := info.Options.GetFields()[name].GetStringValue()
		if path == "" || filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(info.ProgramDirectory, path)
	}
	binary, target := option("binary"), option("buildTarget")
	switch {
	case binary != "" && target != "":
		return "", errors.New("runtime.options has both binary and buildTarget; keep one")
	case binary != "":
		return binary, nil
	case target == "":
		target = filepath.Join(scratch, "program")
	}
	if err := run(ctx, info.ProgramDirectory, nil, "go", "build", "-trimpath", "-ldflags", "-w -s", "-o", target); err != nil {
		return "", fmt.Errorf("go build: %w", err)
	}
	return target, nil
}

func (h *host) environment(req *rpc.RunRequest) []string {
	config, _ := json.Marshal(req.Config)
	secretKeys, _ := json.Marshal(req.ConfigSecretKeys)
	return []string{
		"PULUMI_ORGANIZATION=" + req.Organization,
		"PULUMI_PROJECT=" + req.Project,
		"PULUMI_ROOT_DIRECTORY=" + req.Info.RootDirectory,
		"PULUMI_STACK=" + req.Stack,
		"PULUMI_CONFIG=" + string(config),
		"PULUMI_CONFIG_SECRET_KEYS=" + string(secretKeys),
		"PULUMI_DRY_RUN=" + strconv.FormatBool(req.DryRun),
		"PULUMI_PARALLEL=" + strconv.Itoa(int(req.Parallel)),
		"PULUMI_MONITOR=" + req.MonitorAddress,
		"PULUMI_ENGINE=" + h.engine,
	}
}

func run(ctx context.Context, dir string, env []string, path string, args ...string) error {
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, append(os.Environ(), env...), os.Stdout, os.Stderr
	return cmd.Run()
}
