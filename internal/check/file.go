package check

import (
	"slices"

	"caldera/internal/finding"
	"caldera/internal/spec"
	"caldera/internal/stackconfig"
)

var reader = stackconfig.Reader{IsSetting: spec.IsSetting}

// StackFile is a stack file that has been checked.
type StackFile struct {
	// Spec is only fit for use if Findings has no error.
	Spec     spec.Spec
	Findings finding.List

	path    string
	decoded *spec.Decoded // nil if the file could not be read
}

// File checks the stack file at path. Each finding has a file and a line.
func File(path string) (spec.Spec, finding.List) {
	file := Open(path)
	return file.Spec, file.Findings
}

// Open checks the stack file at path, and keeps its lines for Place.
func Open(path string) StackFile { return OpenAs(path, path) }

// OpenAs checks the file at path as though it stood at home: with that stack's name, and the Pulumi.yaml
// beside it. It is for an old version of a stack file that was saved somewhere else.
func OpenAs(path, home string) StackFile {
	config, found := reader.ReadFile(path, home)
	return checkFile(path, config, found)
}

// Parse checks the text of a stack file with no Pulumi.yaml beside it.
func Parse(path string, data []byte) StackFile {
	config, found := reader.Parse(data, path, stackconfig.DefaultProject, stackconfig.StackName(path))
	return checkFile(path, config, found)
}

func checkFile(path string, config *stackconfig.Config, found finding.List) StackFile {
	file := StackFile{path: path}
	if config != nil {
		file.decoded = spec.Decode(config)
		file.Spec = file.decoded.Spec
		found = append(found, run(file.decoded, func(c *checker) { c.supplied(c.Warnf) })...)
	}
	file.Findings = file.Place(found)
	return file
}

// Place gives each finding without a file the line of its key, or of the nearest section that the file has.
// It returns them in the order of their lines.
func (f StackFile) Place(found finding.List) finding.List {
	found = slices.Clone(found)
	for i := range found {
		if found[i].File != "" {
			continue
		}
		place := stackconfig.Place{File: f.path, Line: 1}
		if f.decoded != nil {
			source, _ := f.decoded.Source(found[i].Path)
			place = source.Place
		}
		found[i].File, found[i].Line = place.File, place.Line
	}
	return sorted(found)
}
