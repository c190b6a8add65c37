package toolbox

// The programs' names.
const (
	Pulumi             = "pulumi"
	KubernetesProvider = "pulumi-resource-kubernetes"
	Etcd               = "etcd"
	APIServer          = "kube-apiserver"
	ControllerManager  = "kube-controller-manager"
	Scheduler          = "kube-scheduler"
	Kubectl            = "kubectl"
	Kwok               = "kwok"
	VolcanoScheduler   = "vc-scheduler"
	VolcanoControllers = "vc-controller-manager"
	VolcanoWebhook     = "vc-webhook-manager"
)

// program says how to recognise a usable copy of a program, and how to get one.
type program struct {
	name    string
	probe   []string // arguments that print the version; nil to read the Go build information instead
	accept  string   // a pattern whose first group is a version that will do
	conda   string   // the conda-forge package, if there is one
	module  string   // the folder under rehearsal/tools that pins the source
	pkg     string
	ldflags string // a plain build leaves the version out
}

const (
	kubernetesVersion = `v(1\.3[45]\.\d+)`
	kubernetesServer  = "kubernetes-server=1.34.3"
	kubernetesStamp   = "-X k8s.io/component-base/version.gitVersion=v1.35.3 " +
		"-X k8s.io/component-base/version.gitMajor=1 -X k8s.io/component-base/version.gitMinor=35"
)

var versionFlag = []string{"--version"}

var pulumiCLI = program{
	name: Pulumi, probe: []string{"version"}, accept: `^v?(3\.(?:27[7-9]|2[89]\d|[3-9]\d\d)\.\d+)`,
	module: "engine", pkg: "github.com/pulumi/pulumi/pkg/v3/cmd/pulumi",
	ldflags: "-X github.com/pulumi/pulumi/sdk/v3/go/common/version.Version=v3.277.0",
}

// clusterPrograms are needed only where something runs in the cluster.
var clusterPrograms = []program{
	{
		name: Etcd, probe: versionFlag, accept: `etcd Version: (3\.[4-6]\.\d+)`, conda: "etcd=3.4.16",
		module: "cluster", pkg: "go.etcd.io/etcd/server/v3",
	},
	kubernetes(APIServer, kubernetesServer, versionFlag...),
	kubernetes(ControllerManager, kubernetesServer, versionFlag...),
	kubernetes(Scheduler, kubernetesServer, versionFlag...),
	kubernetes(Kubectl, "kubernetes-client=1.34.3", "version", "--client"),
	volcano(VolcanoScheduler, "scheduler"),
	volcano(VolcanoControllers, "controller-manager"),
	volcano(VolcanoWebhook, "webhook-manager"),
	{
		// A release has its version in its link flags. Our own build has the date and commit of its source.
		name: KubernetesProvider, accept: `(?:version\.Version=v?|provider/v4\sv4\.0\.0-)(4\.3[2-9]\.\d+|20260115\S+)`,
		module: "cluster", pkg: "./pulumi-resource-kubernetes",
	},
	{name: Kwok, probe: versionFlag, accept: `version v(0\.8\.\d+)`, module: "engine", pkg: "sigs.k8s.io/kwok/cmd/kwok"},
}

func kubernetes(name, conda string, probe ...string) program {
	return program{
		name: name, probe: probe, accept: kubernetesVersion, conda: conda,
		module: "cluster", pkg: "k8s.io/kubernetes/cmd/" + name, ldflags: kubernetesStamp,
	}
}

func volcano(name, command string) program {
	return program{
		name: name, probe: versionFlag, accept: `Version: v(1\.15\.\d+)`,
		module: "cluster", pkg: "volcano.sh/volcano/cmd/" + command,
		ldflags: "-X volcano.sh/volcano/pkg/version.Version=v1.15.0",
	}
}
