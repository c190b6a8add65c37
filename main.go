// Caldera is a Pulumi program that builds a batch cluster from one stack file.
package main

import "github.com/pulumi/pulumi/sdk/v3/go/pulumi"

func main() { pulumi.Run(program) }

func program(ctx *pulumi.Context) error {
	wanted, err := loadConfig(ctx)
	if err != nil {
		return err
	}
	d, err := begin(ctx, wanted)
	if err != nil {
		return err
	}
	net, err := d.network()
	if err != nil {
		return err
	}
	cluster, err := d.cluster(net)
	if err != nil {
		return err
	}
	if err := d.registry(cluster); err != nil {
		return err
	}
	if err := d.addons(cluster); err != nil {
		return err
	}
	if err := d.teams(cluster); err != nil {
		return err
	}
	return d.finish()
}
