package manifest_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

var ignoreSource = cmpopts.IgnoreTypes(api.Source{})

func quiet(t *testing.T) route.Loader {
	return route.Loader{Warn: func(p api.Problem) { t.Errorf("warning: %v", p) }}
}

func clean(t *testing.T) []api.Object {
	t.Helper()
	objects, err := route.Load("testdata/clean.yaml")
	if err != nil || len(objects) != 2 {
		t.Fatal(objects, err)
	}
	return objects
}

// wantClean checks that paths hold the objects of testdata/clean.yaml.
func wantClean(t *testing.T, l route.Loader, paths ...string) {
	t.Helper()
	got, err := l.Load(paths...)
	if diff := cmp.Diff(clean(t), got, ignoreSource); err != nil || diff != "" {
		t.Errorf("%s: error %v; -want +got:\n%s", paths, err, diff)
	}
}

func TestForms(t *testing.T) {
	for _, path := range glob(t, "testdata/forms/*") {
		wantClean(t, quiet(t), path)
	}
}

func utf16Of(order binary.AppendByteOrder, bom string) func(string) string {
	return func(text string) string {
		var data []byte
		for _, unit := range utf16.Encode([]rune(bom + strings.ReplaceAll(text, "\n", "\r\n"))) {
			data = order.AppendUint16(data, unit)
		}
		return string(data)
	}
}

// Every form is read alike in every encoding, down to its lines.
func TestEncodings(t *testing.T) {
	encodings := map[string]func(string) string{
		"CRLF":                strings.NewReplacer("\n", "\r\n").Replace,
		"CR":                  strings.NewReplacer("\n", "\r").Replace,
		"BOM":                 func(s string) string { return "\uFEFF" + s },
		"joined with BOMs":    strings.NewReplacer("\n---\n", "\n\uFEFF---\n\uFEFF").Replace,
		"no last line end":    func(s string) string { return strings.TrimSuffix(s, "\n") },
		"Latin-1 in comments": func(s string) string { return s + "# caf\xe9\n" },
		"UTF-16LE":            utf16Of(binary.LittleEndian, "\uFEFF"),
		"UTF-16BE":            utf16Of(binary.BigEndian, "\uFEFF"),
		"UTF-16LE, no BOM":    utf16Of(binary.LittleEndian, ""),
	}
	for _, path := range glob(t, "testdata/forms/*") {
		want, _ := route.Parse("<stdin>", []byte(read(t, path)))
		for name, encode := range encodings {
			l := quiet(t)
			l.Stdin = iotest.OneByteReader(strings.NewReader(encode(read(t, path))))
			got, err := l.Load("-")
			if diff := cmp.Diff(want, got); err != nil || diff != "" {
				t.Errorf("%s in %s: error %v; -want +got:\n%s", path, name, err, diff)
			}
		}
	}
}

func TestBadText(t *testing.T) {
	for text, want := range map[string]string{
		httpRoute("a, annotations: {a: caf\xe9}", "{}"):                               "f:3:38: HTTPRoute/default/a: metadata.annotations.a: this text is not UTF-8",
		httpRoute("a", "{\x1b}"):                                                      "f:4:8: a control character",
		utf16Of(binary.LittleEndian, "")("kind: Gateway\napiVersion: v") + "\x00\xd8": "f:2:13: apiVersion: this text is not UTF-8",
	} {
		if _, err := route.Parse("f", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestFolder(t *testing.T) {
	wantClean(t, quiet(t), "testdata/folder")
	wantClean(t, quiet(t), "testdata/folder/a/route.YML", "testdata/folder", "testdata/clean.yaml")
}

// In a folder, only what was surely meant to be a manifest is a problem.
func TestFolderProblems(t *testing.T) {
	shop := "- " + strings.ReplaceAll(httpRoute("shop", "{}"), "\n", "\n  ")
	for name, test := range map[string]struct{ text, want string }{
		"dump.yaml":          {"apiVersion: v1\nitems:\n" + shop, "error 1:1: kind: this field is required; was this list cut short?"},
		"capitals.yaml":      {"ApiVersion: gateway.networking.k8s.io/v1\nKind: HTTPRoute", "error 1:1: apiVersion: this field is required"},
		"merge.yaml":         {"<<: base\n" + httpRoute("a", "{}"), "error 1:1: the merge key"},
		"comment.json":       {`{"apiVersion": "v1", /* old */ "kind": "Service"}`, "error 1:22: neither JSON nor YAML has comments"},
		"broken.yaml":        {"a: [b", "error 1:4: invalid YAML"},
		"kustomization.yaml": {"resources: [a.yaml]\nnamespace: shop", "warning 2:1: namespace: Kustomize's edits are not applied"},
	} {
		dir := t.TempDir()
		write(t, filepath.Join(dir, name), test.text)
		var warnings api.Problems
		_, err := route.Loader{Warn: func(p api.Problem) { warnings = append(warnings, p) }}.Load(dir)
		got := append(problems(t, err), warnings...)
		if len(got) == 0 || !strings.HasPrefix(fmt.Sprintf("%s %d:%d: %s", got[0].Severity, got[0].Line, got[0].Column, got[0].Message), test.want) {
			t.Errorf("%s: got %v, want %s", name, got, test.want)
		}
	}
}

func TestFileIsReadOnce(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "bad.yaml")
	write(t, path, httpRoute("a", "{hostnames: 1}"))
	if _, err := route.Load(dir, path, dir, path); len(problems(t, err)) != 1 {
		t.Errorf("got %v, want one error", err)
	}
}

func TestTestFileIsReadOnlyByName(t *testing.T) {
	objects, err := route.Load("testdata/folder", "testdata/folder/shop.test.yaml")
	if err != nil || len(objects) != 3 || objects[2].Meta().Name != "inline" || objects[2].Meta().Source.Line != 2 {
		t.Errorf("got %v, %v; want a third object from line 2", objects, err)
	}
}

func symlink(t *testing.T, target, path string) {
	t.Helper()
	if err := os.Symlink(target, path); err != nil {
		t.Skipf("this system makes no symbolic links: %v", err)
	}
}

func TestMountedConfigMap(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "..2024_01", "shop.yaml"), httpRoute("shop", "{hostnames: [stale]}"))
	write(t, filepath.Join(dir, "..2024_02", "shop.yaml"), read(t, "testdata/clean.yaml"))
	symlink(t, "..2024_02", filepath.Join(dir, "..data"))
	symlink(t, "..data/shop.yaml", filepath.Join(dir, "shop.yaml"))
	wantClean(t, quiet(t), dir)
}

func TestLinksAreFollowedOnce(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "real", "bad.yaml"), httpRoute("a", "{hostnames: 1}"))
	write(t, filepath.Join(dir, "top", "good.yaml"), httpRoute("b", "{}"))
	for name, target := range map[string]string{"a": "../real", "b": "../real", "loop": ".", "self": "self", "dangling": "nowhere"} {
		symlink(t, target, filepath.Join(dir, "top", name))
	}
	objects, err := route.Load(filepath.Join(dir, "top"))
	if len(objects) != 1 || len(problems(t, err)) != 1 {
		t.Errorf("got %d objects and %v; want one object and one error", len(objects), err)
	}
}

func TestUnreadableInputIsNoProblem(t *testing.T) {
	dir := t.TempDir()
	symlink(t, "nowhere", filepath.Join(dir, "lost.yaml"))
	for _, path := range []string{"testdata/missing.yaml", dir} {
		if objects, err := route.Load("testdata/clean.yaml", path); objects != nil || !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: got %v, %v; want only an error of package fs", path, objects, err)
		}
	}
	broken := errors.New("broken pipe")
	for _, head := range []string{"", "a: b\n---\n", read(t, "testdata/clean.yaml"), "\xff\xfea\x00", "items:\n" + strings.Repeat("- a\n", 500), "[" + strings.Repeat("1,", 900)} {
		l := route.Loader{Stdin: io.MultiReader(strings.NewReader(head), iotest.ErrReader(broken)), MaxDocumentBytes: 1000}
		if objects, err := l.Load("-"); objects != nil || !errors.Is(err, broken) {
			t.Errorf("after %.20q: got %v, %v; want only the reader's error", head, objects, err)
		}
	}
}

func TestDuplicateAcrossFiles(t *testing.T) {
	l := route.Loader{Stdin: strings.NewReader(httpRoute("shop", "{}"))}
	_, err := l.Load("testdata/clean.yaml", "-")
	if got := problems(t, err); len(got) != 1 || got[0].File != "<stdin>" || !strings.Contains(got[0].Message, "clean.yaml:1") {
		t.Errorf("got %v, want one error that names both files", err)
	}
}
