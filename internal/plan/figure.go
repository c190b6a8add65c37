package plan

import (
	"encoding/json"
	"math"
	"regexp"
	"strconv"
	"strings"
)

const gib = 1 << 30

// Figure is a number that may not be known, in whole or in part. In JSON it is then null, never zero.
type Figure struct {
	Value   float64 // the part that is known
	Unknown bool
}

var unknown = Figure{Unknown: true}

func (f Figure) plus(g Figure) Figure { return Figure{f.Value + g.Value, f.Unknown || g.Unknown} }

// times knows that none of an unknown thing is zero.
func (f Figure) times(n int) Figure { return Figure{f.Value * float64(n), f.Unknown && n > 0} }

// MarshalJSON rounds to thousandths, which keeps millicores and drops the noise of floating point.
func (f Figure) MarshalJSON() ([]byte, error) {
	if f.Unknown {
		return []byte("null"), nil
	}
	return json.Marshal(round(f.Value, 3))
}

// String shows one decimal at most.
func (f Figure) String() string { return f.format(1) }

func (f Figure) format(decimals int) string {
	switch {
	case !f.Unknown:
		return number(f.Value, decimals)
	case f.Value == 0:
		return "unknown"
	}
	return number(f.Value, decimals) + " + unknown"
}

func round(x float64, decimals int) float64 {
	scale := math.Pow10(decimals)
	return math.Round(x*scale) / scale
}

// number reads `12,345.6`. It takes no negative x.
func number(x float64, decimals int) string {
	whole, fraction, hasFraction := strings.Cut(strconv.FormatFloat(round(x, decimals), 'f', -1, 64), ".")
	for i := len(whole) - 3; i > 0; i -= 3 {
		whole = whole[:i] + "," + whole[i:]
	}
	if hasFraction {
		return whole + "." + fraction
	}
	return whole
}

var plainWord = regexp.MustCompile(`^[\w.-]+$`)

func shellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
