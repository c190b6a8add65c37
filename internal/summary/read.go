// Package summary turns the output of `pulumi preview --json` into a short comment.
//
// It shows the names of resources and of properties, and the engine's own messages, but never a value.
package summary

import (
	"encoding/json"
	"errors"
	"io"
	"slices"
)

// Preview is as much of a preview as could be read.
type Preview struct {
	steps        []step
	diagnostics  []diagnostic
	counts       map[string]int // nil if the engine did not get to the end
	maybeCorrupt bool
	readError    error
}

type step struct {
	Op             string
	URN            string
	OldState       state
	NewState       state
	DiffReasons    []string
	ReplaceReasons []string
	DetailedDiff   map[string]struct{ Kind string }
}

type state struct {
	RetainOnDelete bool
	Inputs         map[string]json.RawMessage
}

type diagnostic struct{ URN, Message, Severity string }

var errNoPreview = errors.New("not a preview")

// Read decodes one step at a time, so that a file that is cut short still gives the steps before the cut.
func Read(r io.Reader) Preview {
	var p Preview
	p.readError = p.decode(json.NewDecoder(r))
	return p
}

// Failed reports whether the preview had errors, or cannot be trusted to be whole.
func (p Preview) Failed() bool {
	return p.readError != nil || p.counts == nil || p.hasErrors()
}

func (p Preview) hasErrors() bool {
	return slices.ContainsFunc(p.diagnostics, func(d diagnostic) bool { return d.Severity == "error" })
}

func (p *Preview) decode(d *json.Decoder) error {
	if first, err := d.Token(); err != nil || first != json.Delim('{') {
		return errNoPreview
	}
	for d.More() {
		key, err := d.Token()
		if err == nil {
			err = p.decodeField(d, key)
		}
		if err != nil {
			return err
		}
	}
	if _, err := d.Token(); err != nil {
		return err
	}
	if p.steps == nil && p.diagnostics == nil && p.counts == nil {
		return errNoPreview
	}
	return nil
}

func (p *Preview) decodeField(d *json.Decoder, key json.Token) error {
	switch key {
	case "steps":
		return decodeList(d, &p.steps)
	case "diagnostics":
		return decodeList(d, &p.diagnostics)
	case "changeSummary":
		return d.Decode(&p.counts)
	case "maybeCorrupt":
		return d.Decode(&p.maybeCorrupt)
	}
	return d.Decode(new(json.RawMessage))
}

func decodeList[Item any](d *json.Decoder, list *[]Item) error {
	switch first, err := d.Token(); {
	case err != nil || first == nil:
		return err
	case first != json.Delim('['):
		return errNoPreview
	}
	for d.More() {
		var item Item
		if err := d.Decode(&item); err != nil {
			return err
		}
		*list = append(*list, item)
	}
	_, err := d.Token()
	return err
}
