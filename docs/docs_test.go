// These tests keep the manual true. CONTRIBUTING.md says what each kind of code
// block promises.
package docs_test

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/routekit/routekit/route"
)

const root = ".."

// files returns the text of the repository's files with a suffix, by path.
func files(t *testing.T, suffix string) map[string]string {
	t.Helper()
	texts := map[string]string{}
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != root && (entry.Name()[0] == '.' || entry.Name() == "testdata"):
			return fs.SkipDir
		case strings.HasSuffix(path, suffix):
			data, err := os.ReadFile(path)
			texts[path] = string(data)
			return err
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return texts
}

var fence = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")

// eachBlock runs a subtest for each code block in a language.
func eachBlock(t *testing.T, language string, check func(t *testing.T, block string)) {
	found := false
	for path, text := range files(t, ".md") {
		for _, m := range fence.FindAllStringSubmatchIndex(text, -1) {
			if text[m[2]:m[3]] == language {
				found = true
				place := fmt.Sprintf("%s:%d", strings.TrimPrefix(path, root+"/"), 1+strings.Count(text[:m[0]], "\n"))
				t.Run(place, func(t *testing.T) { check(t, text[m[4]:m[5]]) })
			}
		}
	}
	if !found {
		t.Fatalf("the manual has no %s block", language)
	}
}

func unindented(text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		b.WriteString("\n" + strings.TrimSpace(line))
	}
	return b.String() + "\n"
}

func TestGoBlocksAreFromExamples(t *testing.T) {
	var examples strings.Builder
	for path, text := range files(t, ".go") {
		if strings.Contains(filepath.ToSlash(path), "/examples/") || strings.Contains(text, "\nfunc Example") {
			examples.WriteString(unindented(text))
		}
	}
	eachBlock(t, "go", func(t *testing.T, block string) {
		if !strings.Contains(examples.String(), unindented(block)) {
			t.Errorf("no example has these lines:\n%s", block)
		}
	})
}

func TestConsoleBlocksRun(t *testing.T) {
	bin := t.TempDir()
	if out, err := exec.Command("go", "build", "-o", bin, root+"/conformance/cmd/routekit").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	eachBlock(t, "console", func(t *testing.T, block string) {
		for _, session := range strings.Split("\n"+strings.ReplaceAll(block, "\\\n", ""), "\n$ ")[1:] {
			command, want, _ := strings.Cut(session, "\n")
			shell := exec.Command("sh", "-c", command)
			shell.Dir = root
			got, err := shell.CombinedOutput() // findings exit 1, and the output shows them
			if !outputPattern(want).Match(got) || want == "" && err != nil {
				t.Errorf("$ %s\ngot (%v):\n%s\nwant:\n%s", command, err, got, want)
			}
		}
	})
}

// outputPattern matches the lines of want, where "..." stands for any lines.
func outputPattern(want string) *regexp.Regexp {
	var pattern strings.Builder
	for line := range strings.Lines(want) {
		if line = strings.TrimRight(line, " \n"); strings.TrimSpace(line) == "..." {
			pattern.WriteString(`(?:.*\n)*?`)
		} else {
			pattern.WriteString(regexp.QuoteMeta(line) + ` *\n`)
		}
	}
	return regexp.MustCompile(`\A` + pattern.String() + `\s*\z`)
}

func TestManifestBlocksLoad(t *testing.T) {
	eachBlock(t, "yaml", func(t *testing.T, block string) {
		if _, err := route.Parse("block", []byte(block)); err != nil {
			t.Error(err)
		}
	})
}

var makeCommand = regexp.MustCompile(`(?m)^make( [a-z-]+)+`)

func TestMakeTargetsExist(t *testing.T) {
	eachBlock(t, "sh", func(t *testing.T, block string) {
		for _, command := range makeCommand.FindAllString(block, -1) {
			args := append([]string{"-n", "-C", root}, strings.Fields(command)[1:]...)
			if out, err := exec.Command("make", args...).CombinedOutput(); err != nil {
				t.Errorf("%s: %v\n%s", command, err, out)
			}
		}
	})
}

var localLink = regexp.MustCompile(`\]\(([^):#]+)(#[^)]*)?\)`)

func TestLinksResolve(t *testing.T) {
	for path, text := range files(t, ".md") {
		for _, m := range localLink.FindAllStringSubmatch(fence.ReplaceAllString(text, ""), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), m[1])); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
}
