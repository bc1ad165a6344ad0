package manifest

import (
	"cmp"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/document"
	"github.com/routekit/routekit/route/internal/schema"
)

// Options are those of a route.Loader, with its defaults filled in.
type Options struct {
	Channel      schema.Channel
	Release      schema.Release
	WarnProposed bool
	Namespace    string
	Vars         func(name string) (string, bool)
	Kinds        []api.GroupKind
	Unread       func(*api.Custom)
	Skip         func(path string) bool
	Progress     func(done, total int)
	MaxBytes     int
	Limits       document.Limits
	Keep         bool // fill Batch.Kept
}

// A Batch is input that is loaded together.
type Batch struct {
	Options
	Kept []Manifest // by Decode, in the order of the input

	chunks    []chunk
	visited   map[string]*file // and folders, by real path
	bytesRead int64
	tooMuch   api.Problems
}

// maxErrors is where decoding gives up. Errors take more memory than the text
// that causes them.
const maxErrors = 100_000

// A document's trees can take 250 times the memory of its text. So that the peak
// does not grow with the machine, there are few workers, and they take turns at
// large chunks.
const (
	maxWorkers = 8
	largeChunk = 256 << 10
)

// Decode returns the valid objects and all problems, in the order of the input.
// It uses the batch up.
func (b *Batch) Decode() ([]api.Object, api.Problems) {
	if b.tooMuch != nil {
		return nil, b.tooMuch
	}
	decoders := b.decodeChunks()
	for i := range decoders {
		b.Kept = append(b.Kept, decoders[i].kept...)
		for _, object := range decoders[i].unread {
			b.Unread(object)
		}
	}
	j := joiner{first: make(map[api.Key]api.Object)}
	for len(decoders) > 0 && j.errors < maxErrors {
		n := 1
		for n < len(decoders) && decoders[n].file == decoders[0].file {
			n++
		}
		j.addFile(decoders[0].file, decoders[:n])
		decoders = decoders[n:]
	}
	return j.objects, j.problems
}

// decodeChunks returns a finished decoder for each chunk, or for as many of the
// first chunks as it takes to reach maxErrors.
func (b *Batch) decodeChunks() []decoder {
	decoders := make([]decoder, len(b.chunks))
	var taken, errors atomic.Int64
	var workers sync.WaitGroup
	var turn sync.Mutex
	advance := b.progress()
	decode := func(c chunk) decoder {
		if len(c.Text) > largeChunk {
			turn.Lock()
			defer turn.Unlock()
		}
		d := decoder{Options: &b.Options, file: c.file}
		d.chunk(c.Chunk)
		advance(len(c.Text))
		return d
	}
	for range min(runtime.GOMAXPROCS(0), maxWorkers, len(b.chunks)) {
		workers.Go(func() {
			for errors.Load() < maxErrors {
				i := int(taken.Add(1)) - 1
				if i >= len(decoders) {
					return
				}
				decoders[i], b.chunks[i] = decode(b.chunks[i]), chunk{}
				errors.Add(int64(decoders[i].errors))
			}
		})
	}
	workers.Wait()
	return decoders[:min(int(taken.Load()), len(decoders))]
}

// progress returns a function that counts decoded bytes towards b.Progress.
func (b *Batch) progress() func(bytes int) {
	if b.Progress == nil {
		return func(int) {}
	}
	var mu sync.Mutex
	done, total := 0, 0
	for _, c := range b.chunks {
		total += len(c.Text)
	}
	return func(bytes int) {
		mu.Lock()
		defer mu.Unlock()
		done += bytes
		b.Progress(done, total)
	}
}

// A joiner joins the results of decoders.
type joiner struct {
	objects  []api.Object
	problems api.Problems
	errors   int
	first    map[api.Key]api.Object
}

func (j *joiner) addFile(f *file, decoders []decoder) {
	var problems api.Problems
	var strays []stray
	manifests := false
	for _, d := range decoders {
		problems, strays = append(problems, d.problems...), append(strays, d.strays...)
		manifests = manifests || d.manifests
		for _, object := range d.objects {
			problems = append(problems, j.addObject(object)...)
		}
		if j.errors += d.errors; j.errors >= maxErrors {
			message := fmt.Sprintf("giving up after %d errors", j.errors)
			f.stop = api.Problems{invalid(f, d.last, message)}
			break
		}
	}
	problems = append(problems, strayProblems(f, strays, manifests)...)
	slices.SortStableFunc(problems, func(a, b api.Problem) int {
		return cmp.Or(a.Line-b.Line, a.Column-b.Column)
	})
	j.problems = append(append(j.problems, problems...), f.stop...)
}

// addObject adds an object unless it came before.
func (j *joiner) addObject(object api.Object) api.Problems {
	key := object.Key()
	first, repeated := j.first[key]
	if !repeated {
		j.first[key] = object
		j.objects = append(j.objects, object)
		return nil
	}
	here, there := object.Meta().Source, first.Meta().Source
	if object.Meta().Source = there; reflect.DeepEqual(object, first) {
		return nil
	}
	problem := api.Problem{
		Severity: api.SeverityError, Code: api.CodeInvalid, Object: key.String(),
		Message: fmt.Sprintf("metadata.name: this object is also defined, differently, at %s:%d; remove or rename one", there.File, there.Line),
		File:    here.File, Line: here.Line, Column: here.Column, Field: "metadata.name",
	}
	if wasSkipped(object) {
		problem = asSkipped(problem)
	}
	return api.Problems{problem}
}
