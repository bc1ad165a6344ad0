package main

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update", false, "write the output of each command into its transcript")

// The test binary is the command when a test starts it as a driver.
func TestMain(m *testing.M) {
	if os.Getenv("ROUTEKIT_TEST_MAIN") != "" {
		main()
	}
	os.Exit(m.Run())
}

var word = regexp.MustCompile(`'[^']*'|\S+`)

// shell runs a command line, which may have single quotes and end in "< FILE".
func shell(t *testing.T, line string) (stdout, stderr string, exitCode int) {
	t.Helper()
	args := word.FindAllString(line, -1)[1:]
	for i := range args {
		args[i] = strings.Trim(args[i], "'")
	}
	var stdin []byte
	if i := slices.Index(args, "<"); i >= 0 {
		var err error
		if stdin, err = os.ReadFile(args[i+1]); err != nil {
			t.Fatal(err)
		}
		args = args[:i]
	}
	var out, log strings.Builder
	exitCode = run(args, bytes.NewReader(stdin), &out, &log)
	return out.String(), log.String(), exitCode
}

// A transcript is commands after "$ ", each followed by its standard error after
// "! ", its standard output and its exit code. Lines with "# " are comments.
func TestTranscripts(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the transcripts need a POSIX system")
	}
	t.Chdir("testdata")
	t.Setenv("SHOP_PORT", "8080")
	names, err := filepath.Glob("*.txt")
	if err != nil || len(names) == 0 {
		t.Fatal("no transcripts: ", err)
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			want, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			got := replay(t, string(want))
			if *update {
				if err := os.WriteFile(name, []byte(got), 0o644); err != nil {
					t.Fatal(err)
				}
			} else if diff := cmp.Diff(strings.Split(string(want), "\n"), strings.Split(got, "\n")); diff != "" {
				t.Errorf("if this is right, run go test -update (-want +got):\n%s", diff)
			}
		})
	}
}

func replay(t *testing.T, transcript string) string {
	var b strings.Builder
	for line := range strings.Lines(transcript) {
		if strings.HasPrefix(line, "# ") {
			b.WriteString(line)
		}
		if command, ok := strings.CutPrefix(line, "$ "); ok {
			stdout, stderr, exitCode := shell(t, command)
			b.WriteString(line)
			for line := range strings.Lines(stderr) {
				b.WriteString(strings.TrimSpace("! "+line) + "\n")
			}
			fmt.Fprintf(&b, "%s[exit %d]\n\n", stdout, exitCode)
		}
	}
	return b.String()
}

func TestEveryCommandHasHelp(t *testing.T) {
	for _, cmd := range commands() {
		help, _, _ := shell(t, "routekit help "+cmd.name)
		for _, flag := range []string{"-h", "--help"} {
			if got, _, exitCode := shell(t, "routekit "+cmd.name+" "+flag); got != help || exitCode != 0 {
				t.Errorf("%s %s: exit %d with:\n%s", cmd.name, flag, exitCode, got)
			}
		}
		if _, examples, _ := strings.Cut(help, "Examples:"); !strings.Contains(examples, "routekit "+cmd.name) {
			t.Errorf("%s has no example:\n%s", cmd.name, help)
		}
		// The examples use flags that exist.
		for _, example := range regexp.MustCompile(`(?m)(?:^|\| )routekit ([^|<>\n]*)`).FindAllStringSubmatch(cmd.examples, -1) {
			name, args := splitCommand(word.FindAllString(example[1], -1))
			used, err := lookUp(name)
			if err == nil {
				flags, _ := new(call).declare(used)
				_, err = flags.parse(args)
			}
			if err != nil {
				t.Errorf("%s: %v", example[0], err)
			}
		}
	}
}

// Whatever the format, hostile.yaml and hostile.test.yaml stay text.
func TestOutputIsInert(t *testing.T) {
	t.Chdir("testdata")
	for _, line := range []string{
		"explain -f hostile.yaml http://a.test/body?\x1b[2J",
		"explain -f hostile.yaml -H 'X: \u009b2J' http://a.test/",
		"check -f hostile.yaml",
		"check -f \x1b[2J",
		"tree -f hostile.yaml",
		"tree -f hostile.yaml -o dot",
		"dns -f hostile.yaml",
		"dns -f hostile.yaml -o yaml",
		"diff lone.yaml hostile.yaml",
		"test hostile.test.yaml",
		"test hostile.test.yaml -o junit",
		"check --\x1b[2J",
	} {
		for _, line := range []string{line, line + " -o json"} {
			stdout, stderr, _ := shell(t, "routekit "+line)
			if all := stdout + stderr; !strings.Contains(all, "2J") || strings.ContainsFunc(all, func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) }) {
				t.Errorf("%q must show the text, and no control character: %q", line, all)
			}
			if strings.HasSuffix(line, "json") && stdout != "" && !json.Valid([]byte(stdout)) {
				t.Errorf("%q is not JSON: %s", line, stdout)
			}
			var report struct {
				Cases []struct{} `xml:"testsuite>testcase"`
			}
			if strings.HasSuffix(line, "junit") && (xml.Unmarshal([]byte(stdout), &report) != nil || len(report.Cases) != 1) {
				t.Errorf("%q is not a report of one test: %s", line, stdout)
			}
		}
	}
}

func TestSuiteThroughOwnDriver(t *testing.T) {
	t.Setenv("ROUTEKIT_TEST_MAIN", "1")
	stdout, stderr, exitCode := shell(t, fmt.Sprintf(`routekit test -o json --level spec --driver '"%s" driver'`, os.Args[0]))
	var report struct {
		Passed, Failed, Skipped int
		Features                map[string]any
	}
	err := json.Unmarshal([]byte(stdout), &report)
	if err != nil || exitCode != 0 || report.Passed < 200 || report.Failed+report.Skipped > 0 || report.Features["path"] == nil {
		t.Errorf("exit %d, %+v, %v\n%s", exitCode, report, err, stderr)
	}
}

// The suite holds every kind of route, filter and fault that a command may meet.
func TestCommandsOnTheSuitesManifests(t *testing.T) {
	t.Chdir(filepath.Join("..", "..", "suite"))
	names, err := filepath.Glob("*.test.yaml")
	if err != nil || len(names) == 0 {
		t.Fatal("no test files: ", err)
	}
	for _, name := range names {
		for _, line := range []string{"check " + name, "tree " + name, "tree -o dot " + name, "dns " + name} {
			first, stderr, exitCode := shell(t, "routekit "+line)
			if exitCode == 2 || first == "" || strings.Contains(first, "%!") {
				t.Errorf("%s: exit %d with:\n%s%s", line, exitCode, stderr, first)
			}
			if second, _, _ := shell(t, "routekit "+line); first != second {
				t.Errorf("%s differs between runs:\n%s", line, cmp.Diff(first, second))
			}
		}
		if stdout, _, exitCode := shell(t, "routekit diff "+name+" "+name); exitCode != 0 {
			t.Errorf("%s differs from itself:\n%s", name, stdout)
		}
	}
}

func TestTestFileOnStandardInput(t *testing.T) {
	t.Setenv("ROUTEKIT_TEST_MAIN", "1")
	cmd := exec.CommandContext(t.Context(), os.Args[0], "test", "-v", "-f", "-")
	cmd.Stdin = strings.NewReader("manifests: [testdata/lone.yaml]\ntests: [{request: {url: 'http://a.test/'}, expect: {status: 404}}]")
	if out, err := cmd.CombinedOutput(); err != nil || !strings.HasPrefix(string(out), "ok   GET http://a.test/  <stdin>:2") {
		t.Errorf("got %v:\n%s", err, out)
	}
}

// A script that asks for JSON gets one object, however the call ends.
func TestEveryCommandFailsInJSON(t *testing.T) {
	for _, cmd := range commands() {
		for _, args := range []string{"--frob -o json", "-o json missing http://a.test/"} {
			stdout, _, exitCode := shell(t, "routekit "+cmd.name+" "+args)
			var f failureJSON
			if err := json.Unmarshal([]byte(stdout), &f); err != nil || exitCode != 2 || f.Error == "" && f.Problems == nil {
				t.Errorf("%s %s: exit %d with %q (%v)", cmd.name, args, exitCode, stdout, err)
			}
		}
	}
}

func TestVersion(t *testing.T) {
	for line, want := range map[string]string{
		"routekit version":         `^routekit \S+ \(Gateway API v1\.7\.1, go.*\)\n$`,
		"routekit --version":       `^routekit `,
		"routekit version -o json": `"gatewayAPI": "v1.7.1"`,
		"routekit help -o json":    `"name": "explain"`,
	} {
		if stdout, _, exitCode := shell(t, line); exitCode != 0 || !regexp.MustCompile(want).MatchString(stdout) {
			t.Errorf("%s: exit %d with %q, want %s", line, exitCode, stdout, want)
		}
	}
}

func TestLongListsAreFolded(t *testing.T) {
	var manifests strings.Builder
	for i := range 40 {
		fmt.Fprintf(&manifests, `---
{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: r%d},
 spec: {parentRefs: [{name: edge}], hostnames: [h%[1]d.test], rules: [{backendRefs: [{name: s%[1]d, port: 80}]}]}}
`, i)
	}
	for line, want := range map[string]string{
		"explain -f - http://h0.test/":       "39 more are for other hostnames",
		"explain -f - http://h0.test/ --all": "HTTPRoute/default/r39",
		"check -f -":                         "and 16 more",
	} {
		var out strings.Builder
		if run(strings.Fields(line), strings.NewReader(manifests.String()), &out, &out); !strings.Contains(out.String(), want) {
			t.Errorf("%s: no %q in:\n%s", line, want, &out)
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("disk full") }

func TestFailedWrite(t *testing.T) {
	var log strings.Builder
	if exitCode := run([]string{"version"}, nil, fullDisk{}, &log); exitCode != 2 || log.String() != "routekit: disk full\n" {
		t.Errorf("exit %d with %q", exitCode, &log)
	}
}
