// This file fills in variables as Flux's postBuild does, with the string
// functions of bash that Flux has. There is one difference: Flux replaces a
// variable that has no value with nothing, and here it stays, so that the loader
// reports it wherever routing depends on it.

package flux

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A variable is what is known of a name.
type variable struct {
	value string
	set   bool
	// secret means that a Secret sets it. Its value is never read, since it would be printed.
	secret bool
}

// expression matches an escaped dollar, or ${...} with one level of others inside.
var expression = regexp.MustCompile(`\$\$|\$\{(#?)([A-Za-z_]\w*)(:[-=?+]|//|/#|/%|##|%%|\^\^|,,|[=:/#%^,])?((?:\$\{[^{}\n]*\}|[^}\n])*)\}`)

// maxGrowth is the loader's limit on what variables may add to a document.
const maxGrowth = 4 << 20

func substitute(text string, lookUp func(name string) variable) string {
	added := 0
	return expression.ReplaceAllStringFunc(text, func(use string) string {
		if use == "$$" {
			return "$"
		}
		m := expression.FindStringSubmatch(use)
		v, operator := lookUp(m[2]), m[3]
		hasDefault := operator == "=" || len(operator) == 2 && operator[0] == ':'
		if v.secret || !v.set && !hasDefault || operator == "" && m[4] != "" || added > maxGrowth {
			return use
		}
		value, argument := strings.ReplaceAll(v.value, "\n", ""), substitute(m[4], lookUp)
		switch {
		case m[1] != "":
			value = strconv.Itoa(len(value))
		case hasDefault:
			value = cmp.Or(value, argument)
		default:
			value = apply(operator, value, argument)
		}
		added += len(value)
		return value
	})
}

func apply(operator, s, argument string) string {
	_, first := utf8.DecodeRuneInString(s)
	old, replacement, _ := strings.Cut(strings.ReplaceAll(argument, `\/`, "\x00"), "/")
	old, replacement = strings.ReplaceAll(old, "\x00", "/"), strings.ReplaceAll(replacement, "\x00", "/")
	switch operator {
	case "^":
		return strings.ToUpper(s[:first]) + s[first:]
	case ",":
		return strings.ToLower(s[:first]) + s[first:]
	case "^^":
		return strings.ToUpper(s)
	case ",,":
		return strings.ToLower(s)
	case "/":
		return strings.Replace(s, old, replacement, 1)
	case "//":
		return strings.ReplaceAll(s, old, replacement)
	case "/#":
		if rest, ok := strings.CutPrefix(s, old); ok {
			return replacement + rest
		}
	case "/%":
		if rest, ok := strings.CutSuffix(s, old); ok {
			return rest + replacement
		}
	case ":":
		return substring(s, argument)
	case "#", "##", "%", "%%":
		return trim(operator, s, argument)
	}
	return s
}

// substring takes "offset" or "offset:length", where a negative number counts from the end.
func substring(s, bounds string) string {
	offset, length, hasLength := strings.Cut(bounds, ":")
	start, err := strconv.Atoi(offset)
	n, badLength := strconv.Atoi(length)
	if err != nil || hasLength && badLength != nil {
		return s
	}
	if start < 0 {
		start += len(s)
	}
	switch s = s[min(max(start, 0), len(s)):]; {
	case !hasLength:
		return s
	case n < 0:
		return s[:max(len(s)+n, 0)]
	}
	return s[:min(n, len(s))]
}

// trim removes a prefix (#) or a suffix (%) that matches a glob: the shortest, or
// with a doubled operator the longest.
func trim(operator, s, glob string) string {
	pattern := strings.NewReplacer(`\*`, `.*`, `\?`, `.`, `\[`, `[`, `\]`, `]`).Replace(regexp.QuoteMeta(glob))
	keep, err := regexp.Compile("(?s)^" + map[string]string{
		"#": "(?U:" + pattern + ")(.*)", "##": pattern + "(.*)", "%": "(.*)" + pattern, "%%": "(.*?)" + pattern,
	}[operator] + "$")
	if err != nil || !keep.MatchString(s) {
		return s
	}
	return keep.FindStringSubmatch(s)[1]
}
