package cluster

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"caldera/rehearsal/internal/kube"
	"caldera/rehearsal/internal/proc"
	"caldera/rehearsal/internal/toolbox"
)

const (
	volcanoNamespace = "/api/v1/namespaces/volcano-system"
	admissionService = "volcano-admission-service"
	restartDelay     = time.Second
)

// volcanoRunner is the kubelet for Volcano's pods. For each that runs it starts the real program, with the pod's own
// arguments, config maps and service account.
type volcanoRunner struct {
	*Cluster
	pods    map[string]*volcanoPod // by UID
	service string                 // the admission service's address
}

type volcanoPod struct {
	kube.Pod
	tool    string
	dir     string
	address string // where a webhook listens
	startAt time.Time
	daemon  *proc.Daemon // nil until it starts
}

func (r *volcanoRunner) sync(ctx context.Context) error {
	pods, err := kube.List[kube.Pod](ctx, r.API, volcanoNamespace+"/pods?resourceVersion=0&fieldSelector=status.phase=Running")
	if err != nil {
		return err
	}
	var running []string
	var errs []error
	for _, pod := range pods {
		if tool := volcanoTool(pod); tool != "" {
			running = append(running, pod.Metadata.UID)
			errs = append(errs, r.keepRunning(ctx, r.track(pod, tool)))
		}
	}
	r.stopAllBut(running)
	r.routeWebhook()
	return errors.Join(errs...)
}

// volcanoTool names the program in a pod's image, or nothing. The chart's hook shares the webhook's image, but has
// no arguments.
func volcanoTool(pod kube.Pod) string {
	container := pod.Spec.Containers[0]
	tool, _, _ := strings.Cut(path.Base(container.Image), ":")
	known := []string{toolbox.VolcanoScheduler, toolbox.VolcanoControllers, toolbox.VolcanoWebhook}
	if len(container.Args) == 0 || !slices.Contains(known, tool) {
		return ""
	}
	return tool
}

func (r *volcanoRunner) track(pod kube.Pod, tool string) *volcanoPod {
	uid := pod.Metadata.UID
	if r.pods[uid] == nil {
		r.pods[uid] = &volcanoPod{Pod: pod, tool: tool, dir: r.path(uid[:8]), startAt: time.Now()}
		if tool == toolbox.VolcanoWebhook {
			r.pods[uid].startAt = time.Now().Add(r.options.WebhookDelay)
		}
	}
	return r.pods[uid]
}

func (r *volcanoRunner) stopAllBut(running []string) {
	for uid, pod := range r.pods {
		if !slices.Contains(running, uid) {
			if pod.daemon != nil {
				pod.daemon.Stop()
			}
			delete(r.pods, uid)
		}
	}
}

func (r *volcanoRunner) keepRunning(ctx context.Context, pod *volcanoPod) error {
	if err := r.mountConfigMaps(ctx, pod); err != nil {
		return err
	}
	if pod.daemon == nil {
		if time.Now().Before(pod.startAt) {
			return nil
		}
		return r.start(ctx, pod)
	}
	err := pod.daemon.Err()
	if err != nil {
		pod.daemon, pod.startAt = nil, time.Now().Add(restartDelay)
	}
	return err
}

// mountConfigMaps keeps the pod's files up to date. The scheduler watches its own, so each is replaced in one step.
func (r *volcanoRunner) mountConfigMaps(ctx context.Context, pod *volcanoPod) error {
	for _, volume := range pod.Spec.Volumes {
		dir := filepath.Join(pod.dir, volume.Name)
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return err
		}
		if volume.ConfigMap == nil {
			continue
		}
		var configMap struct{ Data map[string]string }
		if err := r.API.Get(ctx, volcanoNamespace+"/configmaps/"+volume.ConfigMap.Name+"?resourceVersion=0", &configMap); err != nil {
			return err
		}
		for name, text := range configMap.Data {
			file, next := filepath.Join(dir, name), filepath.Join(pod.dir, "next")
			if old, err := os.ReadFile(file); err == nil && string(old) == text {
				continue
			}
			if err := errors.Join(os.WriteFile(next, []byte(text), 0o600), os.Rename(next, file)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *volcanoRunner) start(ctx context.Context, pod *volcanoPod) error {
	kubeconfig, err := r.signIn(ctx, pod)
	if err != nil {
		return err
	}
	args, env := pod.commandLine()
	// These come last, and so win: a pod's ports are its own, but a process would open them on every address.
	args = append(args, "--kubeconfig="+kubeconfig, "--enable-healthz=false")
	if pod.tool == toolbox.VolcanoWebhook {
		listen, err := r.prepareWebhook(ctx, pod)
		if err != nil {
			return err
		}
		args = append(args, listen...)
	} else {
		args = append(args, "--enable-metrics=false")
	}
	if pod.tool == toolbox.VolcanoScheduler {
		args = append(args, "--enable-pprof=false")
	}
	pod.daemon, err = r.startDaemon(pod.tool, env, args...)
	return err
}

// commandLine returns the container's arguments and environment, with its mounts' paths moved to the pod's folder.
func (pod *volcanoPod) commandLine() (args, env []string) {
	container := pod.Spec.Containers[0]
	var paths []string
	for _, mount := range container.VolumeMounts {
		paths = append(paths, "="+mount.MountPath, "="+filepath.Join(pod.dir, mount.Name))
	}
	move := strings.NewReplacer(paths...).Replace
	for _, arg := range container.Args {
		args = append(args, move(arg))
	}
	for _, variable := range container.Env {
		env = append(env, move(variable.Name+"="+variable.Value))
	}
	return args, env
}

// signIn writes a kubeconfig for the pod's service account, so that the chart's own roles apply.
func (r *volcanoRunner) signIn(ctx context.Context, pod *volcanoPod) (string, error) {
	var answer struct{ Status struct{ Token string } }
	request := kube.Object{"spec": kube.Object{"expirationSeconds": 30 * 24 * 3600}}
	if err := r.API.Create(ctx, volcanoNamespace+"/serviceaccounts/"+pod.Spec.ServiceAccountName+"/token", request, &answer); err != nil {
		return "", err
	}
	return filepath.Join(pod.dir, "kubeconfig"), writeFiles(pod.dir, map[string][]byte{"kubeconfig": r.kubeconfig(answer.Status.Token)})
}

// prepareWebhook writes the certificate that the chart's hook would make, and routes the admission service to the
// address in the flags that it returns.
func (r *volcanoRunner) prepareWebhook(ctx context.Context, pod *volcanoPod) ([]string, error) {
	certificate, key, err := r.authority.issue(admissionService + ".volcano-system.svc")
	if err != nil {
		return nil, err
	}
	secret := slices.IndexFunc(pod.Spec.Volumes, func(v kube.Volume) bool { return v.Secret != nil })
	if secret < 0 {
		return nil, fmt.Errorf("pod %s mounts no certificate", pod.Metadata.Name)
	}
	files := map[string][]byte{"tls.crt": certificate, "tls.key": key, "ca.crt": r.authority.certificate}
	if err := writeFiles(filepath.Join(pod.dir, pod.Spec.Volumes[secret].Name), files); err != nil {
		return nil, err
	}
	var service struct{ Spec struct{ ClusterIP string } }
	if err := r.API.Get(ctx, volcanoNamespace+"/services/"+admissionService, &service); err != nil {
		return nil, err
	}
	host, port, err := proc.FreeAddress()
	pod.address, r.service = net.JoinHostPort(host, port), net.JoinHostPort(service.Spec.ClusterIP, "443")
	return []string{"--listen-address=" + host, "--port=" + port}, err
}

// routeWebhook tells the proxy which processes stand behind the admission service.
func (r *volcanoRunner) routeWebhook() {
	var processes []string
	for _, pod := range r.pods {
		if pod.address != "" {
			processes = append(processes, pod.address)
		}
	}
	r.webhook.route(r.service, processes)
}
