package term

import (
	"fmt"
	"io"
	"sync"
	"time"
)

// Progress shows what status returns on one line of w, if w is a terminal and
// the work lasts long enough to notice. It calls status from another goroutine.
// The function that it returns clears the line.
func Progress(w io.Writer, status func() string) (stop func()) {
	if !IsTerminal(w) {
		return func() {}
	}
	return showProgress(w, status)
}

func showProgress(w io.Writer, status func() string) (stop func()) {
	const clearLine = "\r\x1b[K"
	done := make(chan struct{})
	var wg sync.WaitGroup
	wg.Go(func() {
		start, shown := time.Now(), false
		for wait := 500 * time.Millisecond; ; wait = 100 * time.Millisecond {
			select {
			case <-time.After(wait):
				// A line that wrapped could not be cleared.
				fmt.Fprintf(w, "%s%.50s (%.1fs)", clearLine, Plain.Of(status()).text, time.Since(start).Seconds())
				shown = true
			case <-done:
				if shown {
					fmt.Fprint(w, clearLine)
				}
				return
			}
		}
	})
	return sync.OnceFunc(func() {
		close(done)
		wg.Wait()
	})
}
