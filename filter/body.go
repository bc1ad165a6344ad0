package filter

import (
	"bytes"
	"io"
	"net/http"
)

// PeekBody returns a function for [Exchange.Peek] that reads from r. When it is
// first called it replaces r.Body with one that starts over.
func PeekBody(r *http.Request) func(n int) ([]byte, error) {
	return func(n int) ([]byte, error) {
		if r.Body == nil || r.Body == http.NoBody {
			return nil, nil
		}
		head, err := io.ReadAll(io.LimitReader(r.Body, int64(n)))
		rest := io.Reader(r.Body)
		if err != nil {
			rest = failingReader{err}
		}
		r.Body = struct {
			io.Reader
			io.Closer
		}{io.MultiReader(bytes.NewReader(head), rest), r.Body}
		return head, err
	}
}

// A failingReader repeats an error, so that a cut-off body never looks whole.
type failingReader struct{ err error }

func (r failingReader) Read([]byte) (int, error) { return 0, r.err }
