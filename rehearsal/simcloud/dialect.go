package simcloud

import (
	"slices"
	"strings"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

// diffOf lists the keys for which differs holds, and which of them replace the resource.
func diffOf(keys []string, replaces string, differs func(key string) bool) *rpc.DiffResponse {
	diff := &rpc.DiffResponse{Changes: rpc.DiffResponse_DIFF_NONE}
	for _, key := range slices.Compact(slices.Sorted(slices.Values(keys))) {
		if strings.HasPrefix(key, "__") || !differs(key) {
			continue
		}
		diff.Changes, diff.Diffs = rpc.DiffResponse_DIFF_SOME, append(diff.Diffs, key)
		if oneOf(key, replaces) {
			diff.Replaces = append(diff.Replaces, key)
		}
	}
	return diff
}

// native is the dialect of azure-native v2, which compares inputs with inputs.
type native struct{}

// pathInputs names the inputs that make up an Azure id. A change to any of them is a replacement.
func pathInputs(k *kind) []string {
	var names []string
	for _, match := range pathInput.FindAllStringSubmatch(k.path, -1) {
		names = append(names, match[1])
	}
	return names
}

func (native) check(*kind, string, props, props) {}

func (native) diff(k *kind, oldInputs, oldOutputs, news props) *rpc.DiffResponse {
	replaces := k.replaces + " " + strings.Join(pathInputs(k), " ")
	diff := diffOf(append(oldInputs.keys(), news.keys()...), replaces, func(key string) bool {
		return !equal(oldInputs[key], news[key])
	})
	// Spelling out the value that Azure had chosen replaces nothing.
	diff.Replaces = slices.DeleteFunc(diff.Replaces, func(key string) bool {
		return !oldInputs.has(key) && equal(oldOutputs[key], news[key])
	})
	// Only a name that the provider made up allows creating first, and the simulation requires names.
	diff.DeleteBeforeReplace = len(diff.Replaces) > 0
	return diff
}

func (native) request(_ *kind, _, news props) props { return news }

// preview echoes the inputs. Every other output is unknown, on an update too, except the name and the location.
func (native) preview(k *kind, oldOutputs, news props) props {
	out := news.clone()
	for key := range strings.FieldsSeq(k.optional + " " + k.computed + " name type") {
		out.fill(props{key: unknown})
	}
	for _, key := range pathInputs(k) {
		if key != "scope" {
			delete(out, key)
		}
	}
	if identity := out.obj("identity"); identity != nil {
		identity["userAssignedIdentities"] = unknown // a list going in, a map coming out
	}
	out.set(props{"name": oldOutputs["name"], "location": oldOutputs["location"]})
	return out
}

func (native) state(_ *kind, inputs, outputs props) props {
	outputs["__inputs"] = secret(inputs)
	return outputs
}

// read copies into the inputs whatever has changed in the outputs.
func (native) read(c *call, oldOutputs props) (*record, props) {
	r := c.w.byID(c.typ, c.id)
	if r == nil {
		return nil, nil
	}
	if len(oldOutputs) == 0 {
		return r, r.in
	}
	for key, value := range c.w.view(r) {
		if c.kind.takes(key) && !equal(oldOutputs[key], value) {
			c.in[key] = value
		}
	}
	return r, c.in
}

// bridged is the dialect of a Terraform provider under Pulumi's bridge, which compares inputs with saved outputs.
type bridged struct{}

// check makes up a name where none is given, and notes that it did.
func (bridged) check(k *kind, urn string, olds, news props) {
	if !k.takes("name") || news.has("name") {
		return
	}
	news["name"], news["__defaults"] = nameInURN(urn)+"-"+newUUID()[:7], []any{"name"}
	if olds.has("__defaults") {
		news["name"] = olds["name"]
	}
}

func (b bridged) diff(k *kind, _, oldOutputs, news props) *rpc.DiffResponse {
	wanted := b.request(k, oldOutputs, news)
	diff := diffOf(strings.Fields(k.required+" "+k.optional), k.replaces, func(key string) bool {
		return !equivalent(oldOutputs[key], wanted[key])
	})
	diff.DeleteBeforeReplace = len(diff.Replaces) > 0 && news.has("name") && !news.has("__defaults")
	return diff
}

// request resends the saved value of a computed input that is left out, however stale.
func (bridged) request(k *kind, oldOutputs, news props) props {
	sent := news.clone()
	delete(sent, "__defaults")
	for key := range strings.FieldsSeq(k.computed) {
		if k.takes(key) {
			sent.fill(props{key: oldOutputs[key]})
		}
	}
	return sent
}

// preview leaves computed outputs unknown on a create, and as they were on an update.
func (b bridged) preview(k *kind, oldOutputs, news props) props {
	out := b.request(k, oldOutputs, news)
	for key := range strings.FieldsSeq(k.computed) {
		if len(oldOutputs) == 0 {
			out.fill(props{key: unknown})
		}
		out.fill(props{key: oldOutputs[key]})
	}
	return b.state(k, news, out)
}

func (bridged) state(k *kind, _, outputs props) props {
	for key := range strings.FieldsSeq(k.secrets) {
		if outputs.has(key) {
			outputs[key] = secret(outputs[key])
		}
	}
	return outputs
}

func (bridged) read(c *call, oldOutputs props) (*record, props) {
	if c.err != nil && c.typ == "RobotAccount" {
		c.err = nil // Harbor's provider takes any failure to read a robot for its absence
		return nil, nil
	}
	if len(oldOutputs) > 0 {
		return c.w.byID(c.typ, c.id), c.in
	}
	if form := c.kind.importID; form != "" {
		c.require(strings.Count(c.id, "/") == strings.Count(form, "/"), "the import id %q is not of the form %s", c.id, form)
		c.id = lastPart(c.id)
	}
	if r := c.w.byID(c.typ, c.id); r != nil {
		return r, r.in
	}
	return nil, nil
}
