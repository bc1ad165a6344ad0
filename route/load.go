package route

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/document"
	"github.com/routekit/routekit/route/internal/manifest"
	"github.com/routekit/routekit/route/internal/schema"
)

// Load reads manifests from files and folders with a zero [Loader].
func Load(paths ...string) ([]api.Object, error) {
	return Loader{}.Load(paths...)
}

// Parse reads manifests from data with a zero [Loader].
func Parse(name string, data []byte) ([]api.Object, error) {
	return Loader{}.Parse(name, data)
}

// A Channel says which fields and versions a manifest may use.
type Channel string

// The channels.
const (
	Standard     Channel = "standard"     // what Gateway API's standard CRDs accept
	Experimental Channel = "experimental" // what its experimental CRDs accept
	Proposed     Channel = "proposed"     // that, the proposals, and retired versions
)

// A Loader reads manifests in YAML or JSON, and defaults and validates them as
// a cluster would. It skips the kinds that have no bearing on routing.
//
// If manifests are invalid, its methods return the valid objects and an
// [api.Problems] that lists every error. The valid objects are for tools: do not
// serve them, because a dropped object can open a route. Any other error means
// that the input could not be read, and comes without objects.
//
// The zero Loader is ready to use.
type Loader struct {
	// Channel is Proposed by default. Left empty, it also gives a warning for
	// each field that no cluster would accept.
	Channel Channel

	// GatewayAPI is "1.6" or "1.7", and makes verdicts and defaults exactly those
	// of that version's CRDs. Left empty, an object loads if either version
	// accepts it, and gets the defaults of the older one that does.
	GatewayAPI string

	// Namespace is for objects that name none. By default it is "default".
	Namespace string

	// Vars, if set, gives the value of each ${NAME} in the text. [os.LookupEnv]
	// is such a function. It is called from several goroutines at once.
	Vars func(name string) (value string, ok bool)

	// Kinds lists further kinds to read, as [api.Custom] objects. XBackend,
	// XTelemetryPolicy, ClusterTrustBundle and Knative's Service have types, but
	// are read as Custom objects too if they are listed here.
	Kinds []api.GroupKind

	// Unread, if set, is called with each object of a kind that is skipped, in the
	// order of the input. It also gets each Service, of which routing reads only a
	// part. They are not validated, and may repeat. An object that has no spec gets
	// its other fields as Spec.
	Unread func(*api.Custom)

	// Skip, if set, is asked about each file and folder that Load finds in a
	// folder. Those for which it returns true are not read.
	Skip func(path string) bool

	// Stdin is what the path "-" reads. By default it is [os.Stdin].
	Stdin io.Reader

	// Warn, if set, is called with each warning, in the order of the input.
	Warn func(api.Problem)

	// Progress, if set, is called now and then, one call at a time, with how
	// many bytes have been decoded and how many there are.
	Progress func(done, total int)

	// MaxBytes limits all input of one call together. By default it is 256 MiB.
	MaxBytes int

	// MaxDocumentBytes limits each document, or each item of a list, and also
	// what aliases and variables add to it. By default it is 4 MiB.
	MaxDocumentBytes int

	// MaxDepth limits the nesting of lists and mappings. By default it is 100.
	MaxDepth int
}

// Load reads files, standard input for "-", and the .yaml, .yml and .json files
// in and below folders, except hidden ones. Objects come in the order of the
// input.
func (l Loader) Load(paths ...string) ([]api.Object, error) {
	batch, err := l.read(paths)
	if err != nil {
		return nil, err
	}
	return l.decode(batch)
}

func (l Loader) read(paths []string) (*manifest.Batch, error) {
	batch, err := l.batch()
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		if path == "-" {
			err = batch.AddReader("<stdin>", cmp.Or[io.Reader](l.Stdin, os.Stdin), 0)
		} else {
			err = batch.AddPath(path)
		}
		if err != nil {
			return nil, err
		}
	}
	return batch, nil
}

// Parse reads data as the content of a file with the given name.
func (l Loader) Parse(name string, data []byte) ([]api.Object, error) {
	batch, err := l.batch()
	if err == nil {
		err = batch.AddReader(name, bytes.NewReader(data), int64(len(data)))
	}
	if err != nil {
		return nil, err
	}
	return l.decode(batch)
}

func (l Loader) batch() (*manifest.Batch, error) {
	channel := slices.Index([]Channel{
		schema.Standard: Standard, schema.Experimental: Experimental, schema.Proposed: Proposed,
	}, cmp.Or(l.Channel, Proposed))
	if channel < 0 {
		return nil, fmt.Errorf("unknown channel %q: want %s, %s or %s", l.Channel, Standard, Experimental, Proposed)
	}
	release, err := schema.ParseRelease(l.GatewayAPI)
	if err != nil {
		return nil, err
	}
	if min(l.MaxBytes, l.MaxDocumentBytes, l.MaxDepth) < 0 {
		return nil, errors.New("a limit of the Loader is negative")
	}
	return &manifest.Batch{Options: manifest.Options{
		Channel:      schema.Channel(channel),
		Release:      release,
		WarnProposed: l.Channel == "" && l.Warn != nil,
		Namespace:    cmp.Or(l.Namespace, "default"),
		Vars:         l.Vars,
		Kinds:        l.Kinds,
		Unread:       l.Unread,
		Skip:         l.Skip,
		Progress:     l.Progress,
		MaxBytes:     cmp.Or(l.MaxBytes, 256<<20),
		Limits: document.Limits{
			Bytes: min(cmp.Or(l.MaxDocumentBytes, 4<<20), math.MaxInt/2), // leaves room to add to it
			Depth: cmp.Or(l.MaxDepth, 100),
		},
	}}, nil
}

func (l Loader) decode(batch *manifest.Batch) ([]api.Object, error) {
	objects, problems := batch.Decode()
	var invalid api.Problems
	for _, p := range problems {
		if p.Severity == api.SeverityError {
			invalid = append(invalid, p)
		} else if l.Warn != nil {
			l.Warn(p)
		}
	}
	if invalid != nil {
		return objects, invalid
	}
	return objects, nil
}
