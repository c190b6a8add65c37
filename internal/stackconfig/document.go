package stackconfig

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// readFile reads at most one byte more than the limit, so that a huge file costs nothing.
func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("there is no such file; name a stack file, such as Pulumi.dev.yaml")
	}
	var data []byte
	if err == nil {
		defer file.Close()
		data, err = io.ReadAll(io.LimitReader(file, MaxFileBytes+1))
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("the file cannot be read (%w); name a stack file that you may read", cause.Err)
	}
	return data, err
}

// document parses a file's one YAML document, a map. It returns nil after a finding that ends the reading.
func (c *converter) document(data []byte) *yaml.Node {
	if len(data) > MaxFileBytes {
		c.stop(1, fmt.Errorf("the file is larger than %d MiB; split the stack", MaxFileBytes>>20))
		return nil
	}
	if tooDense(data) {
		c.stop(1, errTooManyValues)
		return nil
	}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	var root *yaml.Node
	for first := true; !c.stopped; first = false {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF) && root == nil:
			c.stop(1, errors.New("the file is empty; start it with `config:` and, below that, `cloud:`"))
		case errors.Is(err, io.EOF):
			return root
		case err != nil:
			c.stop(explain(err, data))
		case document.Content[0].ShortTag() == "!!null":
		case !first:
			c.stop(document.Line, errors.New("a second YAML document starts here, and Pulumi ignores it; remove the `---`"))
		case document.Content[0].Kind != yaml.MappingNode:
			c.stop(document.Line, errors.New("the file is not a YAML map; start it with `config:`"))
		default:
			root = document.Content[0]
		}
	}
	return nil
}

var (
	syntaxError   = regexp.MustCompile(`^yaml: (?:line (\d+): )?(.*)`)
	unknownAnchor = regexp.MustCompile(`^unknown anchor '(.*)' referenced`)
	notText       = regexp.MustCompile(`UTF-(8|16)|Unicode|control characters|surrogate`)
)

// pastedMarks come along from a web page or a chat, and the parser's own error does not name them.
var pastedMarks = []struct{ text, message string }{
	{":\u00a0", "a no-break space follows the colon, so the file is not valid YAML; type a plain space"},
	{"```", "a Markdown fence is in the file, which is not valid YAML; remove the lines with backticks"},
}

func lineAfter(text []byte) int { return 1 + bytes.Count(text, []byte("\n")) }

// explain turns the parser's error into a line and a message.
func explain(err error, data []byte) (int, error) {
	line, problem := 1, err.Error()
	if parts := syntaxError.FindStringSubmatch(problem); parts != nil {
		line, _ = strconv.Atoi(parts[1])
		line, problem = max(line, 1), parts[2]
	}
	if parts := unknownAnchor.FindStringSubmatch(problem); parts != nil {
		// The name stays out of the message: it may be a password that starts with a star.
		before, _, _ := bytes.Cut(data, []byte("*"+parts[1]))
		return lineAfter(before), errors.New("a value starts with `*`, and no anchor above has that name; quote it, or define the anchor")
	}
	switch {
	case notText.MatchString(problem):
		return line, errors.New("the file is binary, or in another encoding; save it as UTF-8 text")
	case strings.Contains(problem, "exceeded max depth"):
		return line, errTooDeep
	}
	for _, pasted := range pastedMarks {
		if before, _, found := bytes.Cut(data, []byte(pasted.text)); found {
			return lineAfter(before), errors.New(pasted.message)
		}
	}
	return line, fmt.Errorf("the file is not valid YAML (%s); check the indents, tabs, quotes and brackets from this line on", problem)
}

// definesAnchor reports whether node, or anything below it, has an anchor.
func definesAnchor(node *yaml.Node) bool {
	for _, child := range node.Content {
		if definesAnchor(child) {
			return true
		}
	}
	return node.Anchor != ""
}
