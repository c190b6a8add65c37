package spec

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"caldera/internal/finding"
)

// synonyms maps the clouds' own words, in lower case, to Caldera's keys.
var synonyms = map[string]string{
	"flavor": "size", "flavorname": "size", "vmsize": "size", "count": "min", "desirednodes": "min",
	"location": "region", "region": "location", "kubernetesversion": "version", "availabilityzones": "zones",
	"maxsurge": "surge", "osdisksizegb": "diskGiB", "username": "login", "user": "login", "limits": "capability",
}

// adviseKey says what an unknown key in the section at path may have meant.
func adviseKey(key string, names []string, path string) string {
	if first, _, dotted := strings.Cut(key, "."); dotted && slices.Contains(names, first) {
		return fmt.Sprintf("nest it under `%s:`, as `pulumi config set --path` does", first)
	}
	if synonym := synonyms[strings.ToLower(key)]; slices.Contains(names, synonym) {
		return fmt.Sprintf("did you mean %q?", synonym)
	}
	if homes := homesOfKeys()[key]; len(homes) > 0 {
		advice := "it belongs " + finding.OneOf(homes)
		if nearest := finding.Nearest(key, names); nearest != "" {
			advice += fmt.Sprintf(", or did you mean %q?", nearest)
		}
		return advice
	}
	if path == "" && finding.Nearest(key, slices.Concat(names, flatKeys())) != "" {
		names = slices.Concat(names, flatKeys())
	}
	return finding.Suggest(key, names)
}

// homesOfKeys maps each key to the sections that have it, for a key that is indented wrongly.
var homesOfKeys = sync.OnceValue(func() map[string][]string {
	homes := map[string][]string{}
	Walk(func(section string, field Field) {
		home := "under `" + section + "`"
		if section == "" {
			home = "right under `config:`"
		}
		homes[field.Name] = append(homes[field.Name], home)
	})
	return homes
})

// Walk calls visit for every key of the stack file, with its section's path, such as `nodePools.<name>`.
func Walk(visit func(section string, field Field)) { walk(reflect.TypeFor[Spec](), "", visit) }

func walk(t reflect.Type, path string, visit func(string, Field)) {
	switch {
	case t.Kind() == reflect.Pointer:
		walk(t.Elem(), path, visit)
	case t.Kind() == reflect.Map:
		walk(t.Elem(), path+".<name>", visit)
	case IsSection(t):
		for _, field := range Fields(t) {
			visit(path, field)
			walk(field.Type, join(path, field.Name), visit)
		}
	}
}
