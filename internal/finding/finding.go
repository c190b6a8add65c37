// Package finding holds what Caldera has to say about a stack file, or about a change to one.
package finding

import (
	"fmt"
	"slices"
)

// Severity says whether a finding stops a deploy.
type Severity string

// An Error is sure to fail or to be silently ignored. A Warning never blocks a deploy.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Finding is one problem at one key. Message reads "what is wrong; what would work".
type Finding struct {
	Severity Severity `json:"severity"`
	Path     string   `json:"path"`
	Message  string   `json:"message"`
	File     string   `json:"file"`
	Line     int      `json:"line"`
}

// List gathers findings, so that a user sees all of them at once.
type List []Finding

// Errorf adds an error at path.
func (l *List) Errorf(path, format string, args ...any) {
	*l = append(*l, Finding{Severity: Error, Path: path, Message: fmt.Sprintf(format, args...)})
}

// Warnf adds a warning at path.
func (l *List) Warnf(path, format string, args ...any) {
	*l = append(*l, Finding{Severity: Warning, Path: path, Message: fmt.Sprintf(format, args...)})
}

// HasErrors reports whether any finding stops a deploy.
func (l List) HasErrors() bool {
	return slices.ContainsFunc(l, func(f Finding) bool { return f.Severity == Error })
}
