package check

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"caldera/internal/stackconfig"
)

// nested returns a stack in which the deepest value lies at the given depth.
func nested(depth int) string {
	const above = 4 // config, charts, volcano, values
	return cleanFile + "  charts:\n    volcano:\n      values: " + strings.Repeat("{a: ", depth-above) + "1" + strings.Repeat("}", depth-above)
}

func padded(size int) string { return cleanFile + strings.Repeat("#", size-len(cleanFile)) }

func aliasBomb() string {
	text := "x0: &x0 [a, a, a, a, a, a, a, a, a]\n"
	for i := range 12 {
		text += fmt.Sprintf("x%d: &x%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*x%d, ", i), 9))
	}
	return text + cleanFile
}

// unreadable maps a part of the message to files that get it as their only finding.
var unreadable = map[string][]string{
	"is empty":          {"", "\n\n", "# soon\n", "---\n"},
	"binary":            {"\x00\x01\x02", "config:\n  cloud: \xff\xfe\n"},
	"not valid YAML":    {"config: [", "config:\n\tcloud: aks"},
	"not a YAML map":    {"- a", "words"},
	"second YAML":       {cleanFile + "---\nconfig: {}"},
	"no-break space":    {strings.Replace(cleanFile, "cloud: ", "cloud:\u00a0", 1)},
	"Markdown fence":    {"```yaml\n" + cleanFile + "```\n"},
	"no anchor":         {"config: {cloud: *a}"},
	"larger than 1 MiB": {padded(stackconfig.MaxFileBytes + 1)},
	"nest more than 32": {nested(stackconfig.MaxDepth + 1), "config: " + strings.Repeat("[", 50_000), "config: &a {b: *a}", "config: &a {<<: *a}"},
	"100000 values":     {aliasBomb(), "config: [" + strings.Repeat("a,", 150_000) + "]", "config: [" + strings.Repeat("a,", 500_000) + "]"},
	"expand to more":    {"x: &x " + long(500_000) + "\nconfig: [" + strings.Repeat("*x, ", 1000) + "]"},
	"key is longer":     {"config:\n  ? " + long(stackconfig.MaxKeyBytes+1) + "\n  : a"},
}

func TestFilesAtTheLimitsPass(t *testing.T) {
	for _, text := range []string{nested(stackconfig.MaxDepth), padded(stackconfig.MaxFileBytes)} {
		if _, found := File(write(t, t.TempDir(), "Pulumi.dev.yaml", text)); found.HasErrors() {
			t.Error(found)
		}
	}
}

func TestAnUnreadableFileGetsOneLineCheaply(t *testing.T) {
	for part, texts := range unreadable {
		for i, text := range texts {
			t.Run(fmt.Sprint(part, i), func(t *testing.T) {
				path := write(t, t.TempDir(), "Pulumi.dev.yaml", text)
				var before, after runtime.MemStats
				runtime.ReadMemStats(&before)
				_, found := File(path)
				runtime.ReadMemStats(&after)
				expect(t, found, "", "error ~ "+part)
				if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 200e6 {
					t.Errorf("refusing it allocated %d MB", allocated/1e6)
				}
			})
		}
	}
	for path, part := range map[string]string{"Pulumi.gone.yaml": "no such file", t.TempDir(): "cannot be read"} {
		_, found := File(path)
		expect(t, found, "", "error ~ "+part)
	}
}

// FuzzParse holds, for any bytes, that the decoder and the rules end, and with the same placed findings each time.
func FuzzParse(f *testing.F) {
	for _, base := range []string{aks, ovh, talos, harbor} {
		text, _ := edited(f, base, "")
		f.Add(text)
	}
	for _, path := range must(filepath.Glob("../../examples/stacks/*.yaml")) {
		f.Add(must(os.ReadFile(path)))
	}
	for _, texts := range unreadable {
		if len(texts[0]) < 1000 {
			f.Add([]byte(texts[0]))
		}
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		found := Parse("a.yaml", text).Findings
		for _, one := range found {
			if one.File != "a.yaml" || one.Line < 1 || one.Message == "" || strings.ContainsAny(one.String(), "\n\r\x1b") {
				t.Errorf("this is not one placed line: %q", one)
			}
		}
		if again := Parse("a.yaml", text).Findings; fmt.Sprint(again) != fmt.Sprint(found) {
			t.Errorf("one run found\n%v\nand the next\n%v", found, again)
		}
	})
}
