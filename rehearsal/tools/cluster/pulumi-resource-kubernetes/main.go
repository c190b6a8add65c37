// Command pulumi-resource-kubernetes serves the real Kubernetes provider.
// The provider's own main embeds a generated schema that its module leaves out; the engine does not need it.
package main

import "github.com/pulumi/pulumi-kubernetes/provider/v4/pkg/provider"

func main() {
	provider.Serve("kubernetes", "4.24.0", []byte("{}"), []byte("{}"))
}
