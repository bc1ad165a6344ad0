package route

import (
	"github.com/routekit/routekit/route/internal/pack"
)

// Pack packs the manifests in files and folders with a zero [Loader].
func Pack(paths ...string) ([]byte, error) {
	return Loader{}.Pack(paths...)
}

// Pack reads what [Loader.Load] would, and returns it as YAML that a cluster accepts.
// Each proposed field is moved into a carrier, such as an [api.HTTPRuleCarrier], and
// the result compiles to the same routing as the input. Every other object is kept,
// whatever its kind, but comments are not. Packing the result changes nothing.
//
// The manifests are read in the channel Proposed, whatever l.Channel says. If any
// is invalid or cannot be packed, the error is an [api.Problems] and there is no YAML.
func (l Loader) Pack(paths ...string) ([]byte, error) {
	l.Channel = Proposed
	batch, err := l.read(paths)
	if err != nil {
		return nil, err
	}
	batch.Keep = true
	if _, err := l.decode(batch); err != nil {
		return nil, err
	}
	text, problems := pack.Pack(batch.Kept)
	if problems != nil {
		return nil, problems
	}
	return text, nil
}
