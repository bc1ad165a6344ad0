package route_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/routekit/routekit/route"
)

func TestSkipAppliesToWhatIsFoundInFolders(t *testing.T) {
	dir := t.TempDir()
	broken := filepath.Join(dir, "broken.yaml")
	if err := os.WriteFile(broken, []byte("a: ["), 0o644); err != nil {
		t.Fatal(err)
	}
	loader := route.Loader{Skip: func(path string) bool { return path == broken }}
	if _, err := loader.Load(dir); err != nil {
		t.Errorf("the folder: %v", err)
	}
	if _, err := loader.Load(broken); err == nil {
		t.Error("a file that was named was skipped")
	}
}
