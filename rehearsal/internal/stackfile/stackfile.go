// Package stackfile edits a copy of a stack file. It works on YAML nodes, so that every value that it leaves alone
// reaches Pulumi as the user wrote it.
package stackfile

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// File is a parsed stack file. Paths into its config are dotted, as in "cluster.kubeconfig".
type File struct {
	root, config *yaml.Node
	project      string
	projectWide  *yaml.Node // Pulumi.yaml's own config, or nil
}

// Parse reads a stack file, for the project that the text of a Pulumi.yaml describes.
func Parse(stack, project []byte) (*File, error) {
	var document yaml.Node
	var owner struct {
		Name   string
		Config yaml.Node
	}
	// Decoding to a value refuses an alias that holds itself, which expand could not finish.
	if err := errors.Join(yaml.Unmarshal(stack, new(any)), yaml.Unmarshal(project, &owner)); err != nil {
		return nil, err
	}
	if err := yaml.Unmarshal(stack, &document); err != nil {
		return nil, err
	}
	if len(document.Content) > 0 {
		root := expand(document.Content[0])
		if config := child(root, "config"); config != nil && config.Kind == yaml.MappingNode {
			return &File{root: root, config: config, project: owner.Name, projectWide: expand(&owner.Config)}, nil
		}
	}
	return nil, errors.New("a stack file has its keys under `config:`")
}

// expand copies a node with its aliases and merges written out, so that an edit changes one place only.
func expand(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return expand(node.Alias)
	}
	out := *node
	out.Anchor, out.Content = "", nil
	for _, item := range node.Content {
		out.Content = append(out.Content, expand(item))
	}
	if merged := child(&out, "<<"); merged != nil {
		remove(&out, "<<")
		sources := []*yaml.Node{merged}
		if merged.Kind == yaml.SequenceNode {
			sources = merged.Content
		}
		for _, source := range sources {
			for pair := range slices.Chunk(source.Content, 2) {
				if child(&out, pair[0].Value) == nil {
					out.Content = append(out.Content, pair...)
				}
			}
		}
	}
	return &out
}

// Get returns the text of the scalar at path, or nothing.
func (f *File) Get(path string) string {
	if node := f.find(path); node != nil && node.ShortTag() != "!!null" {
		return node.Value
	}
	return ""
}

// Keys returns the keys of the mapping at path.
func (f *File) Keys(path string) []string {
	var keys []string
	if node := f.find(path); node != nil && node.Kind == yaml.MappingNode {
		for pair := range slices.Chunk(node.Content, 2) {
			keys = append(keys, pair[0].Value)
		}
	}
	return keys
}

// Has reports whether path has a value.
func (f *File) Has(path string) bool {
	node := f.find(path)
	return node != nil && node.ShortTag() != "!!null"
}

// Set puts a string at path. Where the way there is not a mapping it does nothing, and the program reports that.
func (f *File) Set(path, value string) {
	if parent, key := f.parent(path); parent != nil {
		put(parent, key, text(value))
	}
}

// Delete removes the key at path.
func (f *File) Delete(path string) {
	if f.find(path) != nil {
		parent, key := f.parent(path)
		remove(parent, key)
	}
}

// Secrets returns the ciphertext of each `secure:` value, by path.
func (f *File) Secrets() map[string]string {
	secrets := map[string]string{}
	f.eachSecret(func(path string, ciphertext *yaml.Node) { secrets[path] = ciphertext.Value })
	return secrets
}

// SetSecret puts a `secure:` value at path.
func (f *File) SetSecret(path, ciphertext string) {
	if _, exists := f.Secrets()[path]; !exists {
		if parent, key := f.parent(path); parent != nil {
			put(parent, key, &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{text("secure"), text("")}})
		}
	}
	f.eachSecret(func(at string, old *yaml.Node) {
		if at == path {
			*old = *text(ciphertext)
		}
	})
}

// Encode returns the file's text, with a passphrase's salt in place of the user's own keys and environments.
func (f *File) Encode(salt string) ([]byte, error) {
	for _, key := range []string{"secretsprovider", "encryptedkey", "environment"} {
		remove(f.root, key)
	}
	put(f.root, "encryptionsalt", text(salt))
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(f.root), encoder.Close())
	return out.Bytes(), err
}

func (f *File) eachSecret(visit func(path string, ciphertext *yaml.Node)) {
	var walk func(path string, node *yaml.Node)
	walk = func(path string, node *yaml.Node) {
		if ciphertext := child(node, "secure"); ciphertext != nil && len(node.Content) == 2 && ciphertext.Kind == yaml.ScalarNode {
			visit(strings.TrimPrefix(path[1:], f.project+":"), ciphertext)
			return
		}
		for i, item := range node.Content {
			if node.Kind == yaml.SequenceNode {
				walk(path+"."+strconv.Itoa(i), item)
			} else if i%2 == 1 {
				walk(path+"."+node.Content[i-1].Value, item)
			}
		}
	}
	for pair := range slices.Chunk(f.config.Content, 2) {
		walk("."+pair[0].Value, pair[1])
	}
}

// top returns a top-level value: the stack's, bare or with the project's name, else the project's.
func (f *File) top(key string) (node *yaml.Node, inStack bool) {
	if node = cmp.Or(child(f.config, key), child(f.config, f.project+":"+key)); node != nil {
		return node, true
	}
	node = cmp.Or(child(f.projectWide, key), child(f.projectWide, f.project+":"+key))
	return cmp.Or(child(node, "value"), child(node, "default"), node), false
}

func (f *File) find(path string) *yaml.Node {
	keys := strings.Split(path, ".")
	node, _ := f.top(keys[0])
	for _, key := range keys[1:] {
		node = child(node, key)
	}
	return node
}

// parent returns the mapping that holds path's last key, making what is missing on the way.
func (f *File) parent(path string) (*yaml.Node, string) {
	keys := strings.Split(path, ".")
	if top, inStack := f.top(keys[0]); top != nil && !inStack {
		put(f.config, keys[0], top) // a stack's object replaces the project's whole
	}
	if child(f.config, f.project+":"+keys[0]) != nil {
		keys[0] = f.project + ":" + keys[0]
	}
	node := f.config
	for _, key := range keys[:len(keys)-1] {
		if next := child(node, key); next == nil || next.ShortTag() == "!!null" {
			put(node, key, &yaml.Node{Kind: yaml.MappingNode})
		}
		if node = child(node, key); node.Kind != yaml.MappingNode {
			return nil, ""
		}
	}
	return node, keys[len(keys)-1]
}

func text(value string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value}
}

func index(mapping *yaml.Node, key string) int {
	if mapping != nil && mapping.Kind == yaml.MappingNode {
		for i := 0; i < len(mapping.Content); i += 2 {
			if mapping.Content[i].Value == key {
				return i
			}
		}
	}
	return -1
}

func child(mapping *yaml.Node, key string) *yaml.Node {
	if i := index(mapping, key); i >= 0 {
		return mapping.Content[i+1]
	}
	return nil
}

func put(mapping *yaml.Node, key string, value *yaml.Node) {
	if i := index(mapping, key); i >= 0 {
		mapping.Content[i+1] = value
		return
	}
	mapping.Content = append(mapping.Content, text(key), value)
}

func remove(mapping *yaml.Node, key string) {
	if i := index(mapping, key); i >= 0 {
		mapping.Content = slices.Delete(mapping.Content, i, i+2)
	}
}
