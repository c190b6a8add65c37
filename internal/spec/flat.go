package spec

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"caldera/internal/finding"
	"caldera/internal/stackconfig"
)

// FlatKey is a key of OVH's tutorials and templates, which stands for a nested one.
type FlatKey struct {
	Key string
	// Path is the nested key. FlatPool in it stands for the value of `cluster:nodepool`.
	Path string
}

// FlatPool marks the name of the one pool that flat keys can describe.
const FlatPool = "<pool>"

const (
	flatPoolKey     = "cluster:nodepool"
	flatLocationKey = "azure:location"
	defaultFlatPool = "default"
)

// FlatKeys lists them all.
var FlatKeys = []FlatKey{
	{"cluster:name", "cluster.name"},
	{"cluster:region", "cluster.region"},
	{"cluster:version", "cluster.version"},
	{flatLocationKey, "cluster.region"},
	{flatPoolKey, "nodePools." + FlatPool},
	{"cluster:flavor", "nodePools." + FlatPool + ".size"},
	{"cluster:min_nodes", "nodePools." + FlatPool + ".min"},
	{"cluster:max_nodes", "nodePools." + FlatPool + ".max"},
	{"ovhRegion", "registry.region"},
	{"planName", "registry.plan"},
	{"registryName", "registry.name"},
	{"registryUserLogin", "registry.login"},
	{"registryUserEmail", "registry.email"},
	{"registryUserName", "registry.userName"},
}

var topKeys = sync.OnceValue(func() []string { return fieldNames(Fields(reflect.TypeFor[Spec]())) })

func flatKeys() (keys []string) {
	for _, flat := range FlatKeys {
		keys = append(keys, flat.Key)
	}
	return keys
}

// IsSetting reports whether name is a top-level key of Caldera's, flat or not.
func IsSetting(name string) bool {
	return slices.Contains(topKeys(), name) || slices.Contains(flatKeys(), name)
}

// gather makes one tree of the project's keys, with the flat keys moved to the places that they stand for.
func (d *decoder) gather() *stackconfig.Value {
	root := &stackconfig.Value{Kind: stackconfig.Map, Fields: map[string]*stackconfig.Value{}, Place: d.config.Place}
	flat, isFlat := map[string]*stackconfig.Value{}, flatKeys()
	for _, key := range Keys(d.config.Values) {
		value := d.config.Values[key]
		namespace, name, _ := strings.Cut(key, ":")
		switch own := namespace == d.config.Project; {
		case slices.Contains(isFlat, key):
			flat[key] = value
		case own && slices.Contains(isFlat, name):
			flat[name] = value
		case own:
			root.Fields[name] = value
		default:
			d.foreignKey(key, value)
		}
	}
	d.unflatten(root, flat)
	return root
}

// providerNamespaces are known to belong to others, even where a key's name is also one of Caldera's.
var providerNamespaces = []string{"azure", "azure-native", "harbor", "kubernetes", "ovh", "pulumi"}

// foreignKey leaves other namespaces' keys to their owners, unless one was plainly meant for Caldera.
func (d *decoder) foreignKey(key string, value *stackconfig.Value) {
	namespace, name, _ := strings.Cut(key, ":")
	switch {
	case slices.Contains(providerNamespaces, namespace):
		return
	case slices.Contains(topKeys(), namespace) && !d.stray():
		return
	case namespace == "cluster":
		flat := slices.DeleteFunc(flatKeys(), func(key string) bool { return !strings.HasPrefix(key, "cluster:") })
		advice := finding.Suggest(key, flat)
		if slices.Contains(fieldNames(Fields(reflect.TypeFor[Cluster]())), name) {
			advice = "nest `" + name + "` under `cluster:`"
		}
		d.Findings.Errorf(key, "there is no such flat key; %s", advice)
	case slices.Contains(topKeys(), namespace):
		d.Findings.Errorf(key, "there is no such flat key; nest `%s` under `%s:`", name, namespace)
	case namespace == stackconfig.DefaultProject, IsSetting(name) && finding.Nearest(namespace, []string{d.config.Project}) != "":
		d.Findings.Errorf(key, "the project is named %q, so this key is ignored; write `%s`", d.config.Project, name)
	case IsSetting(name):
		d.Findings.Warnf(key, "the project is named %q, so Caldera ignores this key; if it is Caldera's, write `%s`", d.config.Project, name)
	default:
		return
	}
	d.placeLast(value)
}

// placeLast puts the last finding at a key that is not in the tree.
func (d *decoder) placeLast(v *stackconfig.Value) {
	last := &d.Findings[len(d.Findings)-1]
	last.File, last.Line = v.Place.File, v.Place.Line
}

func (d *decoder) unflatten(root *stackconfig.Value, flat map[string]*stackconfig.Value) {
	maps.DeleteFunc(flat, func(_ string, v *stackconfig.Value) bool { return v.Blank() })
	nestedPools, pool := !root.Field("nodePools").Blank(), d.flatPool(flat)
	var clashing []string
	for _, key := range FlatKeys {
		value := flat[key.Key]
		if value == nil {
			continue
		}
		steps := strings.Split(key.Path, ".")
		ofPool := slices.Contains(steps, FlatPool)
		if ofPool {
			steps[1] = pool
		}
		path := strings.Join(steps, ".")
		switch {
		case key.Key == flatLocationKey && !mayBeAKS(root.Field("cloud")):
			d.Findings.Errorf(key.Key, "this key only means something with `cloud: aks`; remove it")
			d.placeLast(value)
		case ofPool && nestedPools:
			clashing = append(clashing, key.Key)
		case key.Key == flatPoolKey:
			graft(root, steps, &stackconfig.Value{Place: value.Place})
			d.flat[path] = key.Key
		case graft(root, steps, value):
			d.flat[path] = key.Key
		default:
			d.Findings.Errorf(path, "this is given both as `%s` and as `%s`; keep one", cmp.Or(d.flat[path], path), key.Key)
			d.placeLast(value)
		}
	}
	if len(clashing) > 0 {
		d.Findings.Errorf("nodePools", "pools are given both here and by `%s`; move that pool under `nodePools`", strings.Join(clashing, "`, `"))
		d.placeLast(flat[clashing[0]])
	}
}

// flatPool returns the name of the pool that the flat keys describe.
func (d *decoder) flatPool(flat map[string]*stackconfig.Value) string {
	var name string
	d.decode(reflect.ValueOf(&name).Elem(), Field{}, flat[flatPoolKey], flatPoolKey)
	if d.unknown[flatPoolKey] {
		d.placeLast(flat[flatPoolKey])
	}
	return cmp.Or(name, defaultFlatPool)
}

func mayBeAKS(cloud *stackconfig.Value) bool {
	if cloud.Blank() {
		return true
	}
	_, other := choose(strings.TrimSpace(cloud.Text), []string{string(OVH), string(Existing), string(None)})
	return !other
}

// graft puts value at a path below section, and reports false if the place is taken.
// It copies the maps on the way, since the caller's configuration is not ours to change.
func graft(section *stackconfig.Value, steps []string, value *stackconfig.Value) bool {
	present := section.Fields[steps[0]]
	if len(steps) == 1 {
		if present.Blank() {
			section.Fields[steps[0]] = value
		}
		return present.Blank()
	}
	if !present.Blank() && present.Kind != stackconfig.Map {
		return true // The decoder says what is wrong with that section.
	}
	below := &stackconfig.Value{Kind: stackconfig.Map, Fields: map[string]*stackconfig.Value{}, Place: value.Place}
	if value.Place.File != section.Place.File {
		below.Place = section.Place // What a stack lacks is reported in its own file, not in the project's.
	}
	if present != nil {
		below.Place = present.Place
		maps.Copy(below.Fields, present.Fields)
	}
	section.Fields[steps[0]] = below
	return graft(below, steps[1:], value)
}
