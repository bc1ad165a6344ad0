//go:build unix

package worst

import (
	"flag"
	"testing"
)

// FuzzWorst searches for a pattern or a condition that the budget prices too low. It
// judges times only while it is fuzzing, so that a busy machine cannot fail the tests.
func FuzzWorst(f *testing.F) {
	for _, family := range families {
		switch m := family(3); {
		case m.Extension != nil:
			f.Add(m.Extension.Value, true, "a")
		case m.Path.Value != "":
			f.Add(m.Path.Value, false, "a")
		}
	}
	f.Fuzz(func(t *testing.T, source string, isCEL bool, text string) {
		m := onPath(source)
		if isCEL {
			m = condition(source)
		}
		if flag.Lookup("test.fuzz").Value.String() == "" {
			compile(objectsFor(t, m))
			return
		}
		if compiling, request := measure(t, full(m), repeat(text, 1024/max(len(text), 1))); compiling > maxCompile || request > maxRequest {
			t.Errorf("%v to compile and %v for a request, want at most %v and %v", compiling, request, maxCompile, maxRequest)
		}
	})
}
