package change

import (
	"flag"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"caldera/internal/spec"
)

var update = flag.Bool("update", false, "rewrite docs/change-classes.md")

// allKeys lists every key at which compare can find an edit, and the secrets and chart values that it skips.
func allKeys(at place, t reflect.Type) (keys []string) {
	switch {
	case t.Kind() == reflect.Pointer:
		return append([]string{at.key}, allKeys(at, t.Elem())...)
	case t.Kind() == reflect.Map && spec.IsSection(t.Elem()):
		return append([]string{at.entry("").key}, allKeys(at.entry(""), t.Elem())...)
	case !spec.IsSection(t):
		return []string{at.key}
	}
	for _, f := range spec.Fields(t) {
		keys = append(keys, allKeys(at.field(f.Name), f.Type)...)
	}
	return keys
}

func TestEveryKeyHasAClass(t *testing.T) {
	keys := allKeys(place{}, reflect.TypeFor[spec.Spec]())
	for _, key := range keys {
		list := rulesByKey[key]
		if always := slices.IndexFunc(list, func(r rule) bool { return r.when.holds == nil }); always < 0 || always != len(list)-1 {
			t.Errorf("%s: its last rule in rules.go, and no other, must have no condition", key)
		}
	}
	for key := range rulesByKey {
		if !slices.Contains(keys, key) {
			t.Errorf("%s has a rule, but is no key", key)
		}
	}
}

const docsHead = `# Change classes

<!-- Made from internal/change/rules.go: go test ./internal/change -update -->

Every edit to a stack file has one of these classes. ~caldera diff~ applies them to two files. ~pulumi preview~ and
~pulumi up~ apply them to what is deployed, before anything changes. [Changes](changes.md) says how to make the hard ones.

| class | finding | meaning |
|---|---|---|
| in place | none | No node, job or data is lost |
| disrupts | warning | A part is replaced, jobs are evicted, or rights are lost |
| destroys | error; a warning once ~cluster.protect: false~ is deployed | The registry, a project or every job is lost |
| new cluster | the same | The cluster is lost. Findings that concern only the old cluster lapse |
| refused | error | The cloud would fail half-way, or silently ignore the edit |

Specs are compared after defaults, so spelling out a default, reordering, or moving from flat keys is no edit.
An edit to one key can move another's default: ~cluster.name~ names the resource group, and ~cluster.region~ picks the registry's.
Secrets and chart values are never compared.

## Edits that need two deploys

| edit | finding | the way |
|---|---|---|
| Old and new pools do not fit a range together. Pulumi deletes last, so the old ones count at their ~max~ | error at the range; a warning if only nodes full of pods overflow a pod subnet | Lower the new pool's ~max~ for one deploy, or remove the old pool first |
| A queue's children could, half-way, hold more ~guarantee~ or ~deserved~ than it will have | error at the parent | Deploy the children that shrink or go, then the rest |
| A queue's ~capability~ drops below that of a queue under it | error at the parent | Lower the child first |
| A queue gains its first child | warning | Let its jobs finish first |

## Keys

For each key, the first row that applies decides.
`

func docs() string {
	var b strings.Builder
	b.WriteString(strings.ReplaceAll(docsHead, "~", "`"))
	section := ""
	for _, key := range allKeys(place{}, reflect.TypeFor[spec.Spec]()) {
		if top, _, _ := strings.Cut(key, "."); top != section {
			section = top
			fmt.Fprintf(&b, "\n### %s\n\n| key | when | class | the edit |\n|---|---|---|---|\n", top)
		}
		name := "`" + key + "`"
		for i, r := range rulesByKey[key] {
			when := r.when.text
			if when == "" && i > 0 {
				when = "otherwise"
			}
			class := []string{"in place", "disrupts", "destroys", "new cluster", "refused"}[r.class]
			fmt.Fprintf(&b, "| %s | %s | %s | %s |\n", name, when, class, r.effect)
			name = ""
		}
	}
	return b.String()
}

func TestDocsAreCurrent(t *testing.T) {
	const path = "../../docs/change-classes.md"
	if *update {
		if err := os.WriteFile(path, []byte(docs()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if text, _ := os.ReadFile(path); string(text) != docs() {
		t.Error("docs/change-classes.md is stale; run go test ./internal/change -update")
	}
}
