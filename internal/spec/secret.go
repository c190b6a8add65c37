package spec

import "fmt"

// Secret is a value that must not reach a message or plain state. It prints, and encodes, as nothing.
type Secret struct {
	// A function, because fmt prints unexported strings without asking the type.
	reveal func() string
}

// NewSecret wraps value.
func NewSecret(value string) Secret { return Secret{func() string { return value }} }

// Given reports whether the stack sets the secret. Offline, its value stays encrypted and reads as empty.
func (s Secret) Given() bool { return s.reveal != nil }

// Reveal returns the value, for a caller that hands it to Pulumi as a secret.
func (s Secret) Reveal() string {
	if s.reveal == nil {
		return ""
	}
	return s.reveal()
}

// Format hides the value from every verb.
func (Secret) Format(f fmt.State, _ rune) { _, _ = f.Write([]byte("[secret]")) }

// MarshalJSON leaves the value out.
func (Secret) MarshalJSON() ([]byte, error) { return []byte("null"), nil }

// UnmarshalJSON reads what MarshalJSON wrote: nothing.
func (*Secret) UnmarshalJSON([]byte) error { return nil }

// SecretCommand is the command that sets the secret at path. Pulumi asks for the value, or reads it from a pipe.
func SecretCommand(path string) string {
	command := "pulumi config set --secret --path " + path
	if path == "cluster.kubeconfig" {
		command += " < kubeconfig"
	}
	return command
}
