package stackconfig

import (
	"bytes"
	"fmt"
)

// budget counts what has been read, so that a few aliases cannot expand without end.
type budget struct{ values, textBytes int }

// spend counts one value at the given depth, and says which limit that passes, if any.
func (b *budget) spend(depth int, text string) error {
	b.values++
	b.textBytes += len(text)
	switch {
	case depth > MaxDepth:
		return errTooDeep
	case b.values > MaxValues:
		return errTooManyValues
	case b.textBytes > MaxTextBytes:
		return fmt.Errorf("the values expand to more than %d MiB; use fewer aliases", MaxTextBytes>>20)
	}
	return nil
}

var (
	errTooDeep       = fmt.Errorf("values nest more than %d deep, or an alias holds itself; flatten them", MaxDepth)
	errTooManyValues = fmt.Errorf("there are more than %d values, with aliases expanded; use fewer, or split the stack", MaxValues)
)

// tooDense reports whether data has the punctuation for far more values than the limit. It is asked before
// parsing, since the parser takes some 200 bytes for each value, and a value can be as short as one comma.
func tooDense(data []byte) bool {
	marks := 0
	for _, mark := range []string{",", ":", "?", "[", "{", "- ", "-\n", "-\r"} {
		marks += bytes.Count(data, []byte(mark))
	}
	return marks > 2*MaxValues
}

// spendKey counts a key's text.
func (b *budget) spendKey(key string) error {
	b.textBytes += len(key)
	if len(key) > MaxKeyBytes {
		return fmt.Errorf("a key is longer than %d characters; shorten it", MaxKeyBytes)
	}
	return nil
}
