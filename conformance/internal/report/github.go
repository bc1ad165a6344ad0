package report

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/routekit/routekit/conformance/internal/safe"
)

var (
	escapeMessage  = strings.NewReplacer("%", "%25", "##[", `##\[`)
	escapeProperty = strings.NewReplacer("%", "%25", "##[", `##\[`, ":", "%3A", ",", "%2C")
)

// GitHub returns a workflow command for each finding, which GitHub Actions shows
// at its line. Paths start at top, the top of the checkout, unless that is empty.
func (c *Check) GitHub(top string) string {
	var b strings.Builder
	for _, f := range c.Findings {
		fmt.Fprintf(&b, "::%s ", f.Severity)
		if path := pathFrom(top, f.File); path != "" {
			fmt.Fprintf(&b, "file=%s,", escapeProperty.Replace(safe.Line(path)))
			if f.Line > 0 {
				fmt.Fprintf(&b, "line=%d,", f.Line)
			}
			if f.Line > 0 && f.Column > 0 {
				fmt.Fprintf(&b, "col=%d,", f.Column)
			}
		}
		fmt.Fprintf(&b, "title=routekit %s::%s\n", f.Code, escapeMessage.Replace(f.What()))
	}
	return b.String() + c.Summary() + "\n"
}

// pathFrom returns a file's path from top if it lies below that, with forward
// slashes. It returns "" for standard input.
func pathFrom(top, file string) string {
	if file == "" || file == "<stdin>" {
		return ""
	}
	abs, _ := filepath.Abs(file) // without it, the path stays as it is
	if inside, err := filepath.Rel(top, abs); top != "" && err == nil && filepath.IsLocal(inside) {
		file = inside
	}
	return filepath.ToSlash(filepath.Clean(file))
}
