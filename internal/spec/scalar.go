package spec

import (
	"errors"
	"fmt"
	"net/netip"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"caldera/internal/finding"
	"caldera/internal/stackconfig"
)

// scalar sets target to its default, and then to v if that is a right value.
func (d *decoder) scalar(target reflect.Value, field Field, v *stackconfig.Value, path string) {
	if field.Default != "" {
		if err := parse(target, field, field.Default); err != nil {
			panic(fmt.Sprintf("spec: the default of %s: %v", path, err))
		}
	}
	if v.Blank() {
		return
	}
	if v.Kind == stackconfig.List || v.Kind == stackconfig.Map {
		d.reject(path, "this is %s, where one value belongs; write one value, in quotes if it holds `: ` or brackets", describe(v))
		return
	}
	err := mangled(v, field, target.Kind())
	if err == nil {
		err = parse(target, field, strings.TrimSpace(v.Text))
	}
	if err != nil {
		d.reject(path, "%v", err)
	}
}

var (
	// What Pulumi makes of an unquoted date, and of digits too many for an integer.
	mangledDate   = regexp.MustCompile(`^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\.\d+)? [+-]\d{4} \S+$`)
	mangledDigits = regexp.MustCompile(`^-?\d(\.\d+)?e[+-]\d+$`)
	// `1.30` arrives as `1.3`. No version ends in two zeros, so `1.35` is certain.
	mangledVersion = regexp.MustCompile(`^\d+\.\d$`)
	leadingZero    = regexp.MustCompile(`^[+-]?0\d+$`)
)

// mangled refuses a value that Pulumi may have changed on its way, unless what was meant is certain.
func mangled(v *stackconfig.Value, field Field, kind reflect.Kind) error {
	byValue := kind != reflect.String || field.Form != nil && field.Form.byValue
	switch {
	case byValue && leadingZero.MatchString(v.Written) && strings.TrimLeft(v.Written, "+-0") != strings.TrimLeft(v.Text, "-0"):
		return fmt.Errorf("YAML reads %s as octal, which is %s; drop the leading zero", v.Written, v.Text)
	case byValue, len(field.Choices) > 0:
		return nil
	case mangledDate.MatchString(v.Text):
		return errors.New("this reads as a date, which Pulumi rewrites; quote it")
	case mangledDigits.MatchString(v.Text):
		return errors.New("this reads as a number, and Pulumi drops some of its digits; quote it")
	case field.Form == forms["version"] && mangledVersion.MatchString(v.Text):
		return fmt.Errorf("this arrives as %[1]s, as an unquoted %[1]s0 does; quote it, in full: \"%[1]s0\"", v.Text)
	case field.Form != forms["version"] && v.Kind == stackconfig.Number && strings.Contains(v.Text, "."):
		return errors.New("this reads as a decimal number, which loses its final zeros in Pulumi; quote it")
	case v.Written != "":
		return fmt.Errorf("without quotes, %s reaches the program as %s; quote it", v.Written, v.Text)
	}
	return nil
}

// parse sets target from text, and leaves it alone on an error.
func parse(target reflect.Value, field Field, text string) error {
	var value any
	var err error
	switch target.Kind() {
	case reflect.Bool:
		value, err = parseBool(text)
	case reflect.Int:
		value, err = parseInt(field, text)
	case reflect.String:
		value, err = parseText(field, text)
	default:
		value, err = parsePrefix(text, field.Type.Kind() == reflect.Slice)
	}
	if err == nil {
		target.Set(reflect.ValueOf(value).Convert(target.Type()))
	}
	return err
}

func parseBool(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	}
	return false, fmt.Errorf("%q is neither true nor false; use one of those", text)
}

func parseInt(field Field, text string) (int, error) {
	n, err := strconv.Atoi(text)
	switch {
	case text == field.Unset:
		return 0, nil
	case errors.Is(err, strconv.ErrSyntax):
		return 0, fmt.Errorf("%q is not a whole number; use digits alone, from %d to %d", text, field.Min, field.Max)
	case err != nil, n < field.Min, n > field.Max:
		return 0, fmt.Errorf("%s is out of range; use %d to %d", text, field.Min, field.Max)
	}
	return n, nil
}

func parseText(field Field, text string) (string, error) {
	if field.Form != nil {
		text = field.Form.canonical(text)
	}
	if len(field.Choices) == 0 {
		return text, nil
	}
	if choice, ok := choose(text, field.Choices); ok {
		return choice, nil
	}
	advice := finding.Suggest(text, field.Choices)
	if field.Hint != "" {
		advice += " (" + field.Hint + ")"
	}
	return "", fmt.Errorf("%q is not one of the choices; %s", text, advice)
}

// parsePrefix reads a CIDR. In an allow-list, a bare address stands for itself alone.
func parsePrefix(text string, allowList bool) (netip.Prefix, error) {
	if address, err := netip.ParseAddr(text); err == nil {
		if allowList {
			return netip.PrefixFrom(address, address.BitLen()), nil
		}
		return netip.Prefix{}, fmt.Errorf("%q is one address, not a range; add a length, such as /16", text)
	}
	prefix, err := netip.ParsePrefix(text)
	switch {
	case err != nil:
		return prefix, fmt.Errorf("%q is not an address range; write one CIDR, such as 10.240.0.0/16", text)
	case !allowList && !prefix.Addr().Is4():
		return prefix, fmt.Errorf("%s is an IPv6 range; use IPv4, such as 10.240.0.0/16", prefix)
	case prefix != prefix.Masked():
		return prefix, fmt.Errorf("%s does not start at its range's first address; use %s", prefix, prefix.Masked())
	}
	return prefix, nil
}

// secret never puts the value in a message.
func (d *decoder) secret(v *stackconfig.Value, path string) Secret {
	switch {
	case v.Blank():
		return Secret{}
	case !v.Secret:
		d.reject(path, "this secret is in plain text; remove it, treat it as leaked, and run `%s`", SecretCommand(path))
		return Secret{}
	case v.Kind == stackconfig.List || v.Kind == stackconfig.Map:
		d.reject(path, "this is %s, where a secret's text belongs; remove it, and run `%s`", describe(v), SecretCommand(path))
		return Secret{}
	}
	return NewSecret(v.Text)
}

// freeForm turns Helm values into plain Go values. Numbers are float64, as in JSON and in Pulumi.
func (d *decoder) freeForm(v *stackconfig.Value, path string) any {
	switch v.Kind {
	case stackconfig.Map:
		fields := make(map[string]any, len(v.Fields))
		for key, field := range v.Fields {
			fields[key] = d.freeForm(field, path)
		}
		return fields
	case stackconfig.List:
		items := make([]any, len(v.Items))
		for i, item := range v.Items {
			items[i] = d.freeForm(item, path)
		}
		return items
	case stackconfig.Bool:
		return v.Text == "true"
	case stackconfig.Null:
		return nil
	}
	number, _ := strconv.ParseFloat(v.Text, 64)
	const exactDigits = 1 << 53
	if !d.unknown[path] && (mangledDate.MatchString(v.Text) || v.Kind == stackconfig.Number && max(number, -number) > exactDigits) {
		d.reject(path, "a value in here reads as a date or as a very long number, which Pulumi rewrites; quote it")
	}
	if v.Kind == stackconfig.Number {
		return number
	}
	return v.Text
}

// describe names a value's type, and never its text.
func describe(v *stackconfig.Value) string {
	switch v.Kind {
	case stackconfig.List:
		return "a list"
	case stackconfig.Map:
		return "a map"
	}
	return "a single value"
}
