package schema

import (
	"strconv"
	"strings"

	"github.com/routekit/routekit/route/internal/document"
)

// Format returns the rule that a string must be valid, where want says what
// that means.
func Format(valid func(string) bool, want string) Rule {
	return func(r *Report, n *document.Node) {
		if !valid(n.Text) {
			r.Errorf(n, "%s is not %s", document.Quote(n.Text), want)
		}
	}
}

// Meant is the rule that warns of a placeholder in free text, where it could be
// on purpose.
func Meant(r *Report, n *document.Node) {
	if cause := document.Placeholder(n.Text); cause != "" && !n.Rejected {
		r.Warnf(n, "read as plain text, though probably %s", cause)
	}
}

// From returns a rule that only holds from the given channel on.
func From(since Channel, rule Rule) Rule {
	return func(r *Report, n *document.Node) {
		if r.Channel >= since {
			rule(r, n)
		}
	}
}

// Unique returns the rule that no two items of a list agree in all the given
// fields or, without fields, are equal. An item that has none of them is exempt.
func Unique(fields ...string) Rule {
	what := "this value"
	if last := len(fields) - 1; last > 0 {
		what = "the " + strings.Join(fields[:last], ", ") + " and " + fields[last]
	} else if last == 0 {
		what = "the " + fields[0]
	}
	return func(r *Report, n *document.Node) {
		if len(n.Items) < 2 {
			return
		}
		seen := make(map[string]int)
		for i, item := range n.Items {
			id, ok := identity(item, fields)
			if first, repeated := seen[id]; ok && repeated {
				r.Errorf(item, "repeats %s of %s[%d]", what, n.Key, first)
			} else if ok {
				seen[id] = i
			}
		}
	}
}

func identity(item *document.Node, fields []string) (id string, ok bool) {
	if fields == nil {
		return Canonical(item), true
	}
	for _, name := range fields {
		id += Canonical(item.Get(name)) + "\x00"
		ok = ok || item.Has(name)
	}
	return id, ok
}

// Canonical returns the text of a scalar, with one spelling for each number.
func Canonical(n *document.Node) string {
	if value, ok := n.Int(); ok {
		return strconv.FormatInt(value, 10)
	}
	if n == nil {
		return ""
	}
	return n.Text
}

// Union returns the rule that an object has each of the member fields exactly
// when its field tag has the value that selects it. The keys of members are the
// fields.
func Union(tag string, members map[string]string) Rule {
	return func(r *Report, n *document.Node) {
		selector := n.Get(tag)
		if selector == nil || selector.Rejected {
			return
		}
		for _, item := range n.Items {
			if value, ok := members[item.Key]; ok && value != selector.Text && item.Kind != document.Null {
				r.Errorf(item, "is only allowed when %s is %s, not %s", tag, value, selector.Text)
			}
		}
		for field, value := range members {
			if value == selector.Text && !n.Has(field) {
				r.Missing(n, field, "this field is required when %s is %s", tag, value)
			}
		}
	}
}
