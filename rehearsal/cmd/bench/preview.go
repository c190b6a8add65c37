package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"caldera/rehearsal"
)

func init() { register("preview", benchPreview) }

// benchPreview times `pulumi preview` as a user meets it: with a warm `go build`, and the real Kubernetes provider.
func benchPreview(ctx context.Context, out *table) error {
	empty, err := emptyProject()
	if err != nil {
		return err
	}
	baseline, _, err := timePreviews(ctx, rehearsal.Options{Project: empty, Stack: "config: {cloud: none}"}, false)
	if err != nil {
		return fmt.Errorf("the empty program: %w", err)
	}
	out.row("stack", "first preview, median of 7", "ratio", "once deployed", "ratio")
	out.row("an empty program", baseline, 1.0, "", "")
	root, err := rehearsal.Checkout()
	if err != nil {
		return err
	}
	for _, name := range []string{"aks", "ovh"} {
		stack, err := os.ReadFile(filepath.Join(root, "Pulumi."+name+".yaml"))
		if err != nil {
			return err
		}
		first, deployed, err := timePreviews(ctx, rehearsal.Options{Stack: string(stack)}, true)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		out.row(name, first, ratio(first, baseline), deployed, ratio(deployed, baseline))
	}
	return nil
}

func timePreviews(ctx context.Context, options rehearsal.Options, deploy bool) (first, deployed time.Duration, err error) {
	env, err := rehearsal.Start(ctx, options)
	if err != nil {
		return 0, 0, err
	}
	defer env.Close()
	preview := func() error {
		_, err := env.Pulumi(ctx, "preview")
		return err
	}
	if first, err = median(7, preview); err != nil || !deploy {
		return first, 0, err
	}
	if _, err := env.Up(ctx); err != nil {
		return 0, 0, err
	}
	deployed, err = median(7, preview)
	return first, deployed, err
}
