// Package ovh binds the resources of the OVH provider that Caldera uses.
package ovh

import "caldera/internal/sdk"

var plugin = sdk.Plugin{Version: "2.13.0", DownloadURL: "github://api.github.com/ovh/pulumi-ovh"}
