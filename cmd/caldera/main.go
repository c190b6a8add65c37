// Caldera is the offline companion of the Pulumi program. It needs no credentials, passphrase or network.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// The exit statuses.
const (
	exitOK        = 0
	exitFindings  = 1
	exitWrongCall = 2
)

// errFindings ends a command with exitFindings, once it has printed why. Any other error is a wrong call.
var errFindings = errors.New("there are errors")

func main() { os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := rootCommand()
	root.SetArgs(append([]string{}, args...)) // Given nil, cobra reads os.Args.
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	command, err := root.ExecuteC()
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, errFindings):
		return exitFindings
	}
	fmt.Fprintf(stderr, "caldera: %v\nRun '%s --help' for usage.\n", err, command.CommandPath())
	return exitWrongCall
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "caldera",
		Short: "Find the mistakes in a stack file before anything is created",
		Long: "Caldera reads stack files offline, with no credentials, passphrase or network.\n\n" +
			"Exit status: 0 with no error, 1 with any, 2 for a wrong call.",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE:          func(*cobra.Command, []string) error { return errors.New("name a command, such as `caldera check`") },
	}
	root.AddCommand(checkCommand(), diffCommand(), planCommand(), summaryCommand())
	for _, command := range root.Commands() {
		command.Version = root.Version
	}
	root.SetVersionTemplate("caldera {{.Version}}\n")
	return root
}

// version is what Go recorded of the checkout: a tag, or a commit.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
