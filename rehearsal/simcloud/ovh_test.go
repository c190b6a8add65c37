package simcloud

import (
	"context"
	"fmt"
	"slices"
	"testing"
)

func newOVH(t *testing.T, backend Backend) *client {
	t.Helper()
	t.Parallel()
	return connect(t, newWorld(t, backend), ovhPlugin(), nil)
}

func inProject(in props) props { return with(in, props{"serviceName": OVHProject}) }

func kubeInputs() props {
	return inProject(props{"name": "batch", "region": "GRA11", "version": "1.34"})
}

func nodePoolInputs(kube made) props {
	return inProject(props{"kubeId": kube.id, "name": "work", "flavorName": "b3-8", "autoscale": true, "minNodes": 1, "maxNodes": 4})
}

func TestOVHRefusesANetworkIDWhereItsUUIDBelongs(t *testing.T) {
	o := newOVH(t, NoMachines{})
	const region = "EU-WEST-PAR"
	network := o.create("NetworkPrivate", inProject(props{"regions": []string{region}}))
	uuid := network.out.obj("regionsOpenstackIds")[region]
	wrongID := []refusal{{props{"networkId": network.id}, "not the OpenStack UUID"}, {props{"region": "GRA11"}, "not the OpenStack UUID"}}

	subnet := o.refusesCreates("NetworkPrivateSubnetV2", inProject(props{"region": region, "networkId": uuid, "cidr": "10.1.0.0/16"}), wrongID)
	kube := with(kubeInputs(), props{"region": region, "plan": "standard", "privateNetworkId": uuid, "nodesSubnetId": subnet.id})
	_, err := o.try("Kube", kube)
	wantRefusal(t, err, "needs a gateway")
	o.refusesCreates("Gateway", inProject(props{"region": region, "networkId": uuid, "subnetId": subnet.id, "model": "s"}), wrongID)
	cluster := o.refusesCreates("Kube", kube, []refusal{
		{props{"privateNetworkId": network.id}, "not the OpenStack UUID"},
		{props{"nodesSubnetId": uuid}, "no NetworkPrivateSubnetV2"},
		{props{"plan": "free"}, "does not offer"},
	})
	o.refusesCreates("KubeNodePool", with(nodePoolInputs(cluster), props{"availabilityZones": []string{"eu-west-par-a"}}), []refusal{
		{props{"availabilityZones": nil}, "one of the zones"},
	})
	wantRefusal(t, o.remove(subnet), "in use")
	wantRefusal(t, o.remove(network), "in use")
}

func TestOVHClusterChanges(t *testing.T) {
	o := newOVH(t, NoMachines{})
	kube := o.create("Kube", kubeInputs())
	o.refusesUpdates(kube, []refusal{{props{"version": "1.36"}, "one minor"}, {props{"version": "1.33"}, "one minor"}})
	o.plans(kube, map[string][]props{
		"same": {nil, {"version": nil}}, "update": {{"version": "1.35"}, {"name": "other"}}, "delete first": {{"region": "DE1"}},
	})
	o.plans(o.create("Kube", with(kubeInputs(), props{"name": nil, "version": "1.34.2"})), map[string][]props{
		"update": {nil}, "replace": {{"region": "DE1"}},
	})

	frozen := o.create("Kube", with(kubeInputs(), props{"updatePolicy": "NEVER_UPDATE"}))
	o.refusesUpdates(frozen, []refusal{{props{"version": "1.35", "updatePolicy": "ALWAYS_UPDATE"}, "forbids an upgrade"}})
}

func TestOVHPoolRules(t *testing.T) {
	o := newOVH(t, NoMachines{})
	kube := o.create("Kube", kubeInputs())
	lookup := inProject(props{"kubeId": kube.id, "name": "work"})
	_, err := o.invoke("getKubeNodePool", lookup)
	wantRefusal(t, err, "not found")
	pool := o.refusesCreates("KubeNodePool", nodePoolInputs(kube), []refusal{
		{props{"kubeId": "batch"}, "no Kube"},
		{props{"name": "a_b"}, "does not match"},
		{props{"flavor": "b3-8"}, "no such input"},
		{props{"desiredNodes": 5}, "outside 1 to 4"},
		{props{"antiAffinity": true, "maxNodes": 6}, "5 nodes at most"},
		{props{"template": props{"metadata": props{"labels": props{"a": "b"}}}}, "template.metadata.annotations"},
	})
	_, err = o.try("KubeNodePool", nodePoolInputs(kube))
	wantRefusal(t, err, "409")
	o.plans(pool, map[string][]props{"same": {nil}, "update": {{"maxNodes": 5}}, "delete first": {{"flavorName": "b3-16"}}})

	check(t, o.w.ScalePool(t.Context(), pool.id, 4))
	if live, err := o.invoke("getKubeNodePool", lookup); err != nil || live.num("desiredNodes") != 4 {
		t.Errorf("got %v, %v; want the live count", live, err)
	}
	o.refusesUpdates(pool, []refusal{{props{"maxNodes": 2, "desiredNodes": 4}, "outside 1 to 2"}})
	check(t, o.update(pool, props{"maxNodes": 5}))
	if got := o.pool("work").Count; got != 1 {
		t.Errorf("the pool has %d nodes; the count in the state must be resent", got)
	}
}

func TestOVHRegistryRules(t *testing.T) {
	o := newOVH(t, NoMachines{})
	_, err := o.invoke("getCapabilitiesContainerFilter", inProject(props{"region": "GRA9", "planName": "SMALL"}))
	wantRefusal(t, err, "no results")
	plan, err := o.invoke("getCapabilitiesContainerFilter", inProject(props{"region": "GRA", "planName": "MEDIUM"}))
	check(t, err)
	registry := o.refusesCreates("ContainerRegistry", inProject(props{"region": "GRA", "planId": plan["id"]}), []refusal{
		{props{"planId": "MEDIUM"}, "not the id of a plan"}, {props{"region": "DE"}, "not the id of a plan"},
	})
	o.refusesUpdates(registry, []refusal{{props{"planId": planID("GRA", "SMALL")}, "only go up"}})
	o.plans(registry, map[string][]props{"update": {{"region": "DE"}}})

	user := o.create("ContainerRegistryUser", inProject(props{"registryId": registry.id, "login": "admin2", "email": "a@example.com"}))
	o.plans(user, map[string][]props{"replace": {{"email": "b@example.com"}}})
	_, err = o.try("ContainerRegistryUser", with(user.in, props{"email": "b@example.com"}))
	wantRefusal(t, err, "409")
	o.refusesCreates("ContainerRegistryIPRestrictionsRegistry",
		inProject(props{"registryId": registry.id, "ipRestrictions": []props{{"ip_block": "192.0.2.1/32", "description": "x"}}}), []refusal{
			{props{"ipRestrictions": []props{{"ip_block": "192.0.2.1", "description": "x"}}}, "not a valid CIDR"},
			{props{"ipRestrictions": []props{{"ip_block": "192.0.2.1/32"}}}, "without a description"},
		})

	harbor := connect(t, o.w, harborPlugin(), props{"url": registry.out["url"], "username": user.out["user"], "password": user.out["password"]})
	harbor.create("Project", props{"name": "research"})
	check(t, o.remove(registry))
	if left := o.w.Resources(); len(left) > 0 {
		t.Errorf("the registry left %v behind", left)
	}
}

// recorder is a Backend that notes its calls.
type recorder struct {
	NoMachines
	calls []string
}

func (r *recorder) DeleteCluster(_ context.Context, c Cluster) error {
	r.calls = append(r.calls, "delete "+c.Name)
	return nil
}

func (r *recorder) SetPool(_ context.Context, p Pool) error {
	r.calls = append(r.calls, fmt.Sprint("set ", p.Name, " ", p.Count))
	return nil
}

func (r *recorder) RemovePool(_ context.Context, p Pool) error {
	r.calls = append(r.calls, "remove "+p.Name)
	return nil
}

func TestMachinesFollowTheCloudAndFaults(t *testing.T) {
	backend := &recorder{}
	o := newOVH(t, backend)
	kube := o.create("Kube", kubeInputs())

	o.w.Inject(Fault{Type: "KubeNodePool", Effect: Fail})
	_, err := o.try("KubeNodePool", nodePoolInputs(kube))
	wantRefusal(t, err, ErrInjected.Error())

	o.w.Inject(Fault{Type: "KubeNodePool", Effect: PoolError})
	if broken := o.create("KubeNodePool", with(nodePoolInputs(kube), props{"name": "broken"})); broken.out["status"] != "ERROR" {
		t.Errorf("got the status %v", broken.out["status"])
	}

	pool := o.create("KubeNodePool", nodePoolInputs(kube))
	check(t, o.w.ScalePool(t.Context(), pool.id, 3))
	o.w.Inject(Fault{Verb: Delete, Effect: FailLate})
	wantRefusal(t, o.remove(kube), ErrInjected.Error())
	check(t, o.remove(kube))

	if want := []string{"set work 1", "set work 3", "remove work", "delete batch"}; !slices.Equal(backend.calls, want) {
		t.Errorf("the backend got %q, want %q", backend.calls, want)
	}
}
