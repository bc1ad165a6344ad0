package gitrev

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// A Tree is the files of a revision.
type Tree struct {
	Dir string // holds them

	temp, top string
}

// Top returns the top folder of the checkout that holds dir, or "" if there is none.
func Top(dir string) string {
	for dir, err := filepath.Abs(dir); err == nil; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return dir
		} else if dir == filepath.Dir(dir) {
			break
		}
	}
	return ""
}

// Export copies a revision of the repository that holds path, with those of its
// submodules that are checked out. The caller must Close the result.
func Export(ctx context.Context, path, revision string) (*Tree, error) {
	top := Top(path)
	if top == "" {
		return nil, fmt.Errorf("%s is not in a Git checkout, so there is no revision to compare with", path)
	}
	id, err := git(ctx, top, "", "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{tree}")
	if errors.As(err, new(*exec.ExitError)) {
		return nil, fmt.Errorf("the checkout has no revision %q; in CI, fetch it first, and note that a branch may be called origin/%[1]s there", revision)
	} else if err != nil {
		return nil, err
	}
	temp, err := os.MkdirTemp("", "routekit-")
	if err != nil {
		return nil, err
	}
	t := &Tree{temp: temp, top: top}
	resolved, err := filepath.EvalSymlinks(temp)
	if t.Dir = filepath.Join(resolved, "tree"); err == nil {
		err = os.MkdirAll(filepath.Join(t.Dir, ".git"), 0o700) // marks the top, as in the checkout
	}
	if err == nil {
		err = t.copy(ctx, top, strings.TrimSpace(id), t.Dir)
	}
	if err != nil {
		return nil, errors.Join(err, t.Close())
	}
	return t, nil
}

// copy goes through an index, because git archive would obey export-ignore.
func (t *Tree) copy(ctx context.Context, repository, id, to string) error {
	index := filepath.Join(t.temp, "index")
	var listing string
	for _, args := range [][]string{
		{"read-tree", id},
		{"checkout-index", "--all", "--prefix=" + filepath.ToSlash(to) + "/"},
		{"ls-files", "--stage", "-z"},
	} {
		var err error
		if listing, err = git(ctx, repository, index, args...); err != nil {
			return err
		}
	}
	for entry := range strings.SplitSeq(listing, "\x00") {
		if rest, isSubmodule := strings.CutPrefix(entry, "160000 "); isSubmodule {
			id, path, _ := strings.Cut(rest, " 0\t")
			if sub := filepath.Join(repository, path); Top(sub) == sub {
				if err := t.copy(ctx, sub, id, filepath.Join(to, path)); err != nil {
					return fmt.Errorf("submodule %s: %w", path, err)
				}
			}
		}
	}
	return nil
}

// git returns the program's own words for a failure, or an [*exec.ExitError] if it had none.
func git(ctx context.Context, dir, index string, args ...string) (string, error) {
	var stderr bytes.Buffer
	options := []string{"-C", dir, "-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "-c", "submodule.recurse=false"}
	cmd := exec.CommandContext(ctx, "git", append(options, args...)...)
	if cmd.Stderr = &stderr; index != "" {
		cmd.Env = append(os.Environ(), "GIT_INDEX_FILE="+index)
	}
	out, err := cmd.Output()
	if err != nil && stderr.Len() > 0 {
		err = fmt.Errorf("git %s: %s", args[0], strings.TrimSpace(stderr.String()))
	}
	return string(out), err
}

// Path returns the place in the revision of a path in the checkout. A path
// outside the checkout stays as it is.
func (t *Tree) Path(path string) string {
	abs, err := filepath.Abs(path)
	inside, notRelative := filepath.Rel(t.top, abs)
	if cmp.Or(err, notRelative) != nil || !filepath.IsLocal(inside) || strings.HasPrefix(abs, t.Dir) {
		return path
	}
	return filepath.Join(t.Dir, inside)
}

// Close removes the files.
func (t *Tree) Close() error { return os.RemoveAll(t.temp) }
