package check

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/config"
	"github.com/pulumi/pulumi/sdk/v3/go/common/workspace"

	"caldera/internal/finding"
	"caldera/internal/spec"
)

const kubeconfig = `{current-context: a, contexts: [{name: a, context: {cluster: b}}], clusters: [{name: b, cluster: {server: "https://127.0.0.1"}}]}`

// decrypter reads `plain:TEXT` as TEXT, and all else as a kubeconfig, which serves as a password too.
type decrypter struct{}

func (decrypter) DecryptValue(_ context.Context, ciphertext string) (string, error) {
	if text, ok := strings.CutPrefix(ciphertext, "plain:"); ok {
		return text, nil
	}
	return kubeconfig, nil
}

func (d decrypter) BatchDecrypt(ctx context.Context, ciphertexts []string) ([]string, error) {
	return config.DefaultBatchDecrypt(ctx, d, ciphertexts)
}

// programInput is what the engine would hand to the program. Pulumi's own code reads the file.
func programInput(t *testing.T, text []byte, env map[string]string) (ProgramInput, error) {
	t.Helper()
	in := ProgramInput{Project: "caldera", Stack: "dev", Dir: t.TempDir(), Config: map[string]string{}}
	in.Getenv = func(name string) string { return env[name] }
	path := write(t, in.Dir, "Pulumi.dev.yaml", string(text))
	stack, err := workspace.LoadProjectStack(nil, &workspace.Project{Name: "caldera"}, path)
	if err != nil {
		return in, err
	}
	for key, value := range must(stack.Config.Decrypt(decrypter{})) {
		in.Config[key.String()] = value
	}
	for _, key := range stack.Config.SecureKeys() {
		in.SecretKeys = append(in.SecretKeys, key.String())
	}
	return in, nil
}

func write(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

// routesAgree fails unless the program and `caldera check` give the same findings, and then the same spec.
func routesAgree(t *testing.T, text []byte) {
	t.Helper()
	file := Parse("Pulumi.dev.yaml", text)
	tools := filepath.Dir(write(t, t.TempDir(), "kubelogin", ""))
	in, err := programInput(t, text, map[string]string{"OVH_ACCESS_TOKEN": "token", "PATH": tools})
	if err != nil {
		if !file.Findings.HasErrors() {
			t.Errorf("check passes what Pulumi refuses (%v):\n%s", err, text)
		}
		return
	}
	fromProgram, found := Program(in)
	// The program hides the values of a section that holds a secret.
	withMessages := len(in.SecretKeys) == 0
	if got, want := verdicts(found, withMessages), verdicts(file.Findings, withMessages); !slices.Equal(got, want) {
		t.Errorf("the program finds\n%q\nand check finds\n%q\nin\n%s", got, want, text)
	}
	if got, want := asJSON(fromProgram), asJSON(file.Spec); got != want && !found.HasErrors() {
		t.Errorf("the program reads\n%s\nand check reads\n%s", got, want)
	}
}

func verdicts(found finding.List, withMessages bool) (lines []string) {
	for _, f := range found {
		f.File = ""
		if strings.Contains(f.Message, "a deploy needs it") {
			f.Severity = "missing" // An error in the program alone, by design.
		}
		if !withMessages {
			f.Message = ""
		}
		lines = append(lines, f.String())
	}
	slices.Sort(lines)
	return lines
}

func asJSON(s spec.Spec) string { return string(must(json.Marshal(s))) }

func TestRoutesAgreeOnRandomEdits(t *testing.T) {
	var paths []string
	spec.Walk(func(section string, field spec.Field) {
		// Only the file shows whether a secret is plain when another beside it is encrypted.
		if !slices.Contains([]string{"kubeconfig", "clientSecret", "password"}, field.Name) {
			paths = append(paths, strings.TrimPrefix(strings.ReplaceAll(section, "<name>", "work")+"."+field.Name, "."))
		}
	})
	for _, flat := range spec.FlatKeys {
		paths = append(paths, `"`+flat.Key+`"`)
	}
	values := strings.Split(`~|""|0|1|7|007|010|-1|1.30|1.35|3.0|1e3|0x10|1_000|12345678901234567890123456789012|2026-01-02|True|no|"true"|`+
		`" 2 "|word|aks|ovh|overlay|capacity|external|10.9.0.0/24|[]|[1, 2]|[a, [b]]|{}|{a: 1}|{cpu: 0.50}|{a: ~}|'{"name": "x"}'|'[1]'`, "|")
	random := rand.New(rand.NewPCG(1, 2))
	for range 600 {
		edit := fmt.Sprintf("%s: %s", paths[random.IntN(len(paths))], values[random.IntN(len(values))])
		text, _ := edited(t, []string{aks, ovh, talos, harbor}[random.IntN(4)], edit)
		routesAgree(t, text)
	}
}

func TestEveryStackFileOfTheProjectPasses(t *testing.T) {
	files := append(must(filepath.Glob("../../Pulumi.*.yaml")), must(filepath.Glob("../../examples/stacks/*.yaml"))...)
	if len(files) == 0 {
		t.Fatal("there are no stack files")
	}
	for _, file := range files {
		if _, found := File(file); found.HasErrors() {
			t.Errorf("%s: %v", file, found)
		}
	}
}
