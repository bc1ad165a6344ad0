package expr

import (
	"iter"
	"reflect"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"

	"github.com/routekit/routekit/match"
)

// input gives one evaluation its variables, each only when it is asked for.
type input struct {
	request                 match.Request
	headers, query, cookies *lazyMap
}

func (*input) Parent() cel.Activation { return nil }

func (in *input) ResolveName(name string) (any, bool) {
	r := &in.request
	switch name {
	case "request.scheme":
		return types.String(r.Scheme), true
	case "request.host":
		return types.String(match.NormalizeHost(r.Host)), true
	case "request.method":
		return types.String(r.Method), true
	case "request.path":
		return types.String(r.Path), true
	case "request.headers":
		return lazily(&in.headers, r, oneHeader, allHeaders), true
	case "request.query":
		return lazily(&in.query, r, (*match.Request).QueryValue, allParams), true
	case "request.cookies":
		return lazily(&in.cookies, r, (*match.Request).CookieValue, allCookies), true
	case "source.address":
		if addr := r.Source(); addr.IsValid() {
			return types.String(addr.String()), true
		}
		return types.String(""), true
	}
	return nil, false
}

func oneHeader(r *match.Request, name string) (string, bool) {
	if name != strings.ToLower(name) {
		return "", false
	}
	return r.HeaderValue(name)
}

func allHeaders(r *match.Request) map[string]string {
	headers := make(map[string]string)
	add := func(name string) {
		if _, seen := headers[name]; !seen {
			if value, ok := r.HeaderValue(name); ok {
				headers[name] = value
			}
		}
	}
	if add("host"); r.Header != nil {
		for name := range r.Header.All() {
			add(strings.ToLower(name))
		}
	}
	return headers
}

func allParams(r *match.Request) map[string]string  { return firstValues(r.QueryParams()) }
func allCookies(r *match.Request) map[string]string { return firstValues(r.Cookies()) }

func firstValues(pairs iter.Seq2[string, string]) map[string]string {
	values := make(map[string]string)
	for name, value := range pairs {
		if _, seen := values[name]; !seen {
			values[name] = value
		}
	}
	return values
}

// A lazyMap is a CEL map that looks up a few keys in the request itself, and
// copies them all only for an expression that needs more.
type lazyMap struct {
	request *match.Request
	one     readOne
	all     readAll
	lookups int
	built   traits.Mapper
}

type (
	readOne func(r *match.Request, name string) (string, bool)
	readAll func(r *match.Request) map[string]string
)

// maxLookups bounds how often a long query is read, since CEL counts a lookup as one step.
const maxLookups = 8

func lazily(m **lazyMap, r *match.Request, one readOne, all readAll) traits.Mapper {
	if *m == nil {
		*m = &lazyMap{request: r, one: one, all: all}
	}
	return *m
}

func (m *lazyMap) whole() traits.Mapper {
	if m.built == nil {
		m.built = types.NewStringStringMap(types.DefaultTypeAdapter, m.all(m.request))
	}
	return m.built
}

func (m *lazyMap) Find(key ref.Val) (ref.Val, bool) {
	name, isString := key.(types.String)
	if m.lookups++; !isString || m.built != nil || m.lookups > maxLookups {
		return m.whole().Find(key)
	}
	if value, ok := m.one(m.request, string(name)); ok {
		return types.String(value), true
	}
	return nil, false
}

func (m *lazyMap) Contains(key ref.Val) ref.Val {
	_, found := m.Find(key)
	return types.Bool(found)
}

func (m *lazyMap) Get(key ref.Val) ref.Val {
	if value, found := m.Find(key); found {
		return value
	}
	return types.NewErr("missing key %v", key)
}

func (m *lazyMap) Type() ref.Type                              { return types.MapType }
func (m *lazyMap) Size() ref.Val                               { return m.whole().Size() }
func (m *lazyMap) Iterator() traits.Iterator                   { return m.whole().Iterator() }
func (m *lazyMap) Value() any                                  { return m.whole().Value() }
func (m *lazyMap) Equal(other ref.Val) ref.Val                 { return m.whole().Equal(other) }
func (m *lazyMap) ConvertToType(t ref.Type) ref.Val            { return m.whole().ConvertToType(t) }
func (m *lazyMap) ConvertToNative(t reflect.Type) (any, error) { return m.whole().ConvertToNative(t) }
