package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"caldera/internal/check"
	"caldera/internal/finding"
	"caldera/internal/spec"
)

// loadConfig turns the stack's config into a checked spec.
func loadConfig(ctx *pulumi.Context) (spec.Spec, error) {
	// The context cannot list its keys, and a misspelled one must not go unseen.
	var config map[string]string
	if text := os.Getenv(pulumi.EnvConfig); text != "" && json.Unmarshal([]byte(text), &config) != nil {
		return spec.Spec{}, fmt.Errorf("$%s is not a JSON map of strings; run this program through pulumi", pulumi.EnvConfig)
	}
	input := check.ProgramInput{Project: ctx.Project(), Stack: ctx.Stack(), Config: config, Getenv: os.Getenv}
	for key := range config {
		if ctx.IsConfigSecret(key) {
			input.SecretKeys = append(input.SecretKeys, key)
		}
	}
	wanted, findings := check.Program(input)
	return wanted, report(ctx, findings)
}

// report logs the warnings, and returns all the errors as one.
func report(ctx *pulumi.Context, findings finding.List) error {
	var mistakes []string
	for _, f := range findings {
		line := f.Path + ": " + f.Message
		if f.Severity == finding.Error {
			mistakes = append(mistakes, line)
		} else if err := ctx.Log.Warn(line, nil); err != nil {
			return err
		}
	}
	if len(mistakes) == 0 {
		return nil
	}
	return errors.New("nothing was changed, because of these errors in the stack file:\n  " + strings.Join(mistakes, "\n  "))
}

// secret marks a value as a secret. Pulumi does that itself only for top-level config keys.
func secret(value any) pulumi.StringOutput {
	return pulumi.ToSecret(value).(pulumi.StringOutput)
}
