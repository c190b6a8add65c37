package simcloud

import (
	"crypto/rand"
	"fmt"
	"maps"
	"net/netip"
	"reflect"
	"slices"
	"strings"

	"github.com/google/uuid"
)

// props is a resource's inputs or outputs, in the types of encoding/json.
type props map[string]any

// Pulumi's wire forms of a value that a preview does not know yet, and of a secret.
const (
	unknown      = "04da6b54-80e4-46f7-96ec-b56ff0331ba9"
	signatureKey = "4dabf18193072939515e22adb298388d"
	secretMark   = "1b47061264138c4ac30d75fd1eb44270"
)

func secret(value any) props { return props{signatureKey: secretMark, "value": value} }

// revealed unwraps the secrets among p's values. The engine does so itself, except in a provider's configuration.
func revealed(p props) props {
	for key := range p {
		if p.obj(key).has(signatureKey) {
			p[key] = p.obj(key)["value"]
		}
	}
	return p
}

// get follows a dotted path. It returns nil where the path leads nowhere.
func (p props) get(path string) any {
	key, rest, nested := strings.Cut(path, ".")
	if nested {
		return asProps(p[key]).get(rest)
	}
	return p[key]
}

func (p props) has(path string) bool { return p.get(path) != nil }

func (p props) str(path string) string {
	s, _ := p.get(path).(string)
	return s
}

func (p props) flag(path string) bool { return p.get(path) == true }

func (p props) num(path string) int {
	if n, ok := p.get(path).(float64); ok {
		return int(n)
	}
	n, _ := p.get(path).(int)
	return n
}

func (p props) obj(path string) props { return asProps(p.get(path)) }

func (p props) objs(path string) []props {
	var list []props
	items, _ := p.get(path).([]any)
	for _, item := range items {
		list = append(list, asProps(item))
	}
	return list
}

func (p props) strs(path string) []string {
	var list []string
	items, _ := p.get(path).([]any)
	for _, item := range items {
		list = append(list, fmt.Sprint(item))
	}
	return list
}

func (p props) strMap(path string) map[string]string {
	m := map[string]string{}
	for key, value := range p.obj(path) {
		m[key] = fmt.Sprint(value)
	}
	return m
}

// fill sets the keys that p lacks.
func (p props) fill(defaults props) {
	for key, value := range defaults {
		if p[key] == nil && value != nil {
			p[key] = plain(value)
		}
	}
}

func (p props) set(values props) { maps.Copy(p, values.clone()) }

func (p props) clone() props { return asProps(plain(p)) }

func (p props) keys() []string { return slices.Sorted(maps.Keys(p)) }

func asProps(value any) props {
	if p, ok := value.(props); ok {
		return p
	}
	m, _ := value.(map[string]any)
	return m
}

// plain deep-copies a value into the types of encoding/json, and drops nulls from objects.
func plain(value any) any {
	switch v := reflect.ValueOf(value); v.Kind() {
	case reflect.Int:
		return float64(v.Int())
	case reflect.Slice:
		list := make([]any, v.Len())
		for i := range list {
			list[i] = plain(v.Index(i).Interface())
		}
		return list
	case reflect.Map:
		m := map[string]any{}
		for key, item := range v.Seq2() {
			if item.Interface() != nil {
				m[key.String()] = plain(item.Interface())
			}
		}
		return m
	default:
		return value
	}
}

func equal(a, b any) bool { return reflect.DeepEqual(plain(a), plain(b)) }

// equivalent is equal, except that it does not tell an absent value from an empty one.
func equivalent(a, b any) bool { return isEmpty(a) && isEmpty(b) || equal(a, b) }

func isEmpty(value any) bool {
	v := reflect.ValueOf(value)
	return value == nil || v.IsZero() || (v.Kind() == reflect.Slice || v.Kind() == reflect.Map) && v.Len() == 0
}

// oneOf reports whether value is among the space-separated words.
func oneOf(value, words string) bool { return slices.Contains(strings.Fields(words), value) }

func nameInURN(urn string) string {
	parts := strings.SplitN(urn, "::", 4)
	return parts[len(parts)-1]
}

func lastPart(id string) string { return id[strings.LastIndexAny(id, "/:")+1:] }

func newUUID() string { return uuid.NewString() }

// newPassword holds characters that break careless quoting.
func newPassword() string { return "Aa1$+\"\\:" + rand.Text() }

// minor returns the 35 of "1.35" or "1.35.6", and 0 for anything else.
func minor(version string) int {
	var n int
	if _, err := fmt.Sscanf(version, "1.%d", &n); err != nil {
		return 0
	}
	return n
}

// cidr parses a range, and refuses a malformed one with the cloud's error code.
func (c *call) cidr(code, text string) netip.Prefix {
	prefix, err := netip.ParsePrefix(text)
	c.require(err == nil && prefix == prefix.Masked(), "%s: %q is not a valid CIDR", code, text)
	return prefix
}
