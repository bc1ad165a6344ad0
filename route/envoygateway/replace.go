package envoygateway

// Envoy replaces by RE2's rules. Go's regular expressions are the same, but a substitution
// is spelled differently: RE2 writes \1 where Go writes ${1}, and its $ is plain text.

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
)

// These bound the work for one request. Each replacement may search the rest of the path.
const (
	maxTextBytes    = 1024 // of a pattern, and of a substitution
	maxInstructions = 1000
	maxReplacements = 128
	maxPathBytes    = 8 << 10
)

var errTooLong = fmt.Errorf("a rewrite handles at most %d bytes and %d replacements", maxPathBytes, maxReplacements)

type replaceSpec struct {
	Pattern      string `json:"pattern"`
	Substitution string `json:"substitution"`
}

// A replacer replaces every match of a pattern in a path.
type replacer struct {
	pattern  *regexp.Regexp
	template string // for Regexp.Expand
	summary  string
}

// compile returns errors that start with the name of the field at fault.
func (s *replaceSpec) compile() (*replacer, error) {
	pattern, err := compilePattern(s.Pattern)
	if err != nil {
		return nil, fmt.Errorf("pattern: %w", err)
	}
	template, err := templateOf(s.Substitution, pattern.NumSubexp())
	if err != nil {
		return nil, fmt.Errorf("substitution: %w", err)
	}
	return &replacer{pattern, template, fmt.Sprintf("%#q in place of %#q", s.Substitution, s.Pattern)}, nil
}

func compilePattern(text string) (*regexp.Regexp, error) {
	if text == "" || len(text) > maxTextBytes {
		return nil, fmt.Errorf("want 1 to %d bytes", maxTextBytes)
	}
	tree, err := syntax.Parse(text, syntax.Perl)
	if err != nil {
		return nil, err
	}
	if program, err := syntax.Compile(tree.Simplify()); err != nil || len(program.Inst) > maxInstructions {
		return nil, fmt.Errorf("it compiles to more than %d instructions", maxInstructions)
	}
	return regexp.Compile(text)
}

func templateOf(substitution string, groups int) (string, error) {
	if len(substitution) > maxTextBytes {
		return "", fmt.Errorf("want at most %d bytes", maxTextBytes)
	}
	var b strings.Builder
	for i := 0; i < len(substitution); i++ {
		switch c, rest := substitution[i], substitution[i+1:]; {
		case c < ' ' || c == 0x7f:
			return "", errors.New("it holds a control character")
		case c == ' ' || c > 0x7f:
			fmt.Fprintf(&b, "%%%02X", c)
		case c == '$':
			b.WriteString("$$")
		case c != '\\':
			b.WriteByte(c)
		case strings.HasPrefix(rest, `\`):
			b.WriteString("%5C")
			i++
		case rest == "" || rest[0] < '0' || rest[0] > '9':
			return "", errors.New("a backslash must be followed by a digit or a backslash")
		case int(rest[0]-'0') > groups:
			return "", fmt.Errorf("the pattern has no group %c", rest[0])
		default:
			fmt.Fprintf(&b, "${%c}", rest[0])
			i++
		}
	}
	return b.String(), nil
}

func (r *replacer) replace(path string) (string, error) {
	if len(path) > maxPathBytes {
		return "", errTooLong
	}
	var out []byte
	end := 0
	for i, m := range r.pattern.FindAllStringSubmatchIndex(path, maxReplacements+1) {
		if i == maxReplacements || len(out) > maxPathBytes {
			return "", errTooLong
		}
		out, end = r.pattern.ExpandString(append(out, path[end:m[0]]...), r.template, path, m), m[1]
	}
	if out = append(out, path[end:]...); len(out) > maxPathBytes {
		return "", errTooLong
	}
	return string(out), nil
}
