package main

import (
	"errors"
	"os"
	"path/filepath"

	"caldera/rehearsal"
)

const emptyProgram = `package main

import "github.com/pulumi/pulumi/sdk/v3/go/pulumi"

func main() { pulumi.Run(func(*pulumi.Context) error { return nil }) }
`

// emptyProject writes the baseline to bin/empty: a program that declares nothing, with the project's own settings
// and module versions.
func emptyProject() (string, error) {
	root, err := rehearsal.Checkout()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(root, "bin", "empty")
	err = os.MkdirAll(dir, 0o750)
	for _, name := range []string{"go.mod", "go.sum", "Pulumi.yaml"} {
		text, unread := os.ReadFile(filepath.Join(root, name))
		err = errors.Join(err, unread, os.WriteFile(filepath.Join(dir, name), text, 0o600))
	}
	return dir, errors.Join(err, os.WriteFile(filepath.Join(dir, "main.go"), []byte(emptyProgram), 0o600))
}
