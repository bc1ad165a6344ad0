package report

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/routekit/routekit/route/api"
)

const hostile = "@team <img src=x> [a](b) ``` ` %0A\n::stop-commands::x\r\n##[error]y"

func hostileCheck() *Check {
	c := new(Check)
	c.Add(hostile, []api.Problem{{Severity: api.SeverityError, Code: api.CodeInvalid, Message: hostile, Object: hostile, File: "a,line=9::" + hostile, Line: 3}})
	return c
}

func TestGitHubPrintsOneCommandForEachFinding(t *testing.T) {
	got := hostileCheck().GitHub("")
	want := regexp.MustCompile(`^::error file=[^,:\r\n]+,line=3,title=routekit Invalid::[^\r\n]+\n1 error, 0 warnings.\n$`)
	if !want.MatchString(got) || strings.Contains(got, "##[") || strings.Contains(got, "%0A") {
		t.Errorf("got %q", got)
	}
}

// Outside code, only our own words may remain.
func TestMarkdownKeepsTextInCode(t *testing.T) {
	code := regexp.MustCompile("(?s)````.*?````")
	for got, want := range map[string]string{
		hostileCheck().Markdown():                             "### routekit check: 1 error, 0 warnings\n\n- **error** (Invalid) at CODE: CODE\n",
		DiffMarkdown([]Diff{{hostile, "1 change.", hostile}}): "### routekit diff of CODE: 1 change\n\nCODE\n",
	} {
		if code.ReplaceAllString(got, "CODE") != want || regexp.MustCompile(`(?m)^\s*::|##\[|\r`).MatchString(got) {
			t.Errorf("got:\n%s", got)
		}
	}
}

func TestMarkdownFitsAComment(t *testing.T) {
	var problems []api.Problem
	for i := range 2000 {
		problems = append(problems, api.Problem{Severity: api.SeverityWarning, File: "a.yaml", Line: i, Message: fmt.Sprint(i, strings.Repeat("x", 900))})
	}
	c := new(Check)
	c.Add("", append(problems, api.Problem{Severity: api.SeverityError, File: "z.yaml", Message: "the one error"}))
	for got, want := range map[string]string{
		c.Markdown(): "the one error",
		DiffMarkdown([]Diff{{Text: strings.Repeat("    - backend\n", 1e5)}}): "\n-     backend\n```\n",
	} {
		if len(got) > 20_000 || !strings.Contains(got, "left out") || !strings.Contains(got, want) {
			t.Errorf("%d bytes, ending in %q", len(got), got[len(got)-200:])
		}
	}
}
