package strictyaml

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"

	"gopkg.in/yaml.v3"

	"github.com/routekit/routekit/route/api"
)

const maxDepth = 128

// A document collects the problems of one file.
type document struct {
	file     string
	problems api.Problems
}

// Walk calls visit with the only document in data, and returns what was wrong
// as [api.Problems] in the order of the file.
func Walk(file string, data []byte, visit func(Value)) error {
	d := &document{file: file}
	if root, ok := d.parse(data); ok {
		visit(root)
	}
	if len(d.problems) == 0 {
		return nil
	}
	slices.SortStableFunc(d.problems, func(a, b api.Problem) int {
		return cmp.Or(a.Line-b.Line, a.Column-b.Column)
	})
	return d.problems
}

func (d *document) parse(data []byte) (root Value, ok bool) {
	root = Value{doc: d, node: &yaml.Node{Kind: yaml.MappingNode, Line: 1, Column: 1}}
	dec := yaml.NewDecoder(bytes.NewReader(data))
	for found := false; ; {
		var n yaml.Node
		if err := dec.Decode(&n); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			d.syntaxError(err)
			return root, false
		}
		next := Value{doc: d, node: n.Content[0]}
		switch {
		case next.IsNull():
		case found:
			next.Errorf("a second document starts here, but the file may hold only one")
			return root, false
		default:
			root, found = next, true
		}
	}
	budget := 4<<20 + 8*len(data)
	if !fits(root.node, maxDepth, &budget) {
		root.Errorf("the document nests too deeply, or its aliases expand too far")
		return root, false
	}
	return root, true
}

var syntaxMessage = regexp.MustCompile(`^(?s)(?:yaml: )?(?:line (\d+): )?(.*)`)

func (d *document) syntaxError(err error) {
	m := syntaxMessage.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(m[1]) // yaml.v3 leaves out line 1
	d.add(api.Problem{Line: max(line, 1), Message: "not valid YAML: " + m[2]})
}

func (d *document) add(p api.Problem) {
	p.Severity, p.Code, p.File = api.SeverityError, api.CodeInvalid, d.file
	d.problems = append(d.problems, p)
}

// fits reports whether n, with its aliases expanded, stays within a depth and
// a size. An alias of its own parent does not.
func fits(n *yaml.Node, depth int, budget *int) bool {
	n = resolve(n)
	*budget -= 4 + len(n.Value)
	if depth == 0 || *budget < 0 {
		return false
	}
	for _, child := range n.Content {
		if !fits(child, depth-1, budget) {
			return false
		}
	}
	return true
}

func resolve(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}
