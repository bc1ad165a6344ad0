// This program calls every exported function and method with zero values, and
// fails if one panics. TestZeroValuesDoNotPanic supplies the lists types and funcs.
//
// A pointer that a method can hand out is also tried as nil, both as a receiver and
// as an argument. No argument names a host, a file or a command.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/routekit/routekit/route/api"
)

// anObject instantiates the generic functions that need an api.Object.
type anObject = *api.Secret

var (
	handedOut = map[reflect.Type]bool{}
	panics    = map[string]string{} // by what was called
	calls     int
)

// A round is one way to choose the arguments of every call.
type round struct {
	nils           bool // nil for the API's function types, and for the pointers that it hands out
	filled         bool // slices have one element
	implementation int  // which of the API's types stands for an interface
}

// mostImplementations is more than any interface has, even api.Object.
const mostImplementations = 50

func main() {
	time.AfterFunc(5*time.Minute, func() { log.Fatal("a call on a zero value never returned") })
	for _, t := range types {
		for m := range reflect.PointerTo(t).Methods() {
			for result := range m.Type.Outs() {
				if result != reflect.PointerTo(t) { // a clone is never nil
					noteHandedOut(result)
				}
			}
		}
	}
	rounds := []round{{}, {nils: true}, {nils: true, filled: true}}
	for i := range mostImplementations {
		rounds = append(rounds, round{filled: true, implementation: i})
	}
	for _, r := range rounds {
		for _, t := range types {
			r.tryMethods(t)
		}
		for _, name := range slices.Sorted(maps.Keys(funcs)) {
			r.try(name, reflect.ValueOf(funcs[name]))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(panics)) {
		fmt.Printf("%s: %s\n", name, panics[name])
	}
	fmt.Printf("%d calls on %d types and %d functions, of which %d panicked\n", calls, len(types), len(funcs), len(panics))
	if len(panics) > 0 || calls == 0 {
		os.Exit(1)
	}
}

// noteHandedOut notes a result that is a pointer, and the pointers in the fields of
// a result that is a struct, such as Decision.Backend.
func noteHandedOut(t reflect.Type) {
	switch {
	case t.Kind() == reflect.Pointer && slices.Contains(types, t.Elem()):
		handedOut[t] = true
	case t.Kind() == reflect.Struct && slices.Contains(types, t):
		for field := range t.Fields() {
			if field.IsExported() {
				noteHandedOut(field.Type)
			}
		}
	}
}

func (r round) tryMethods(t reflect.Type) {
	pointer := reflect.PointerTo(t)
	for m := range pointer.Methods() {
		r.try(fmt.Sprintf("zero %v: %s", t, m.Name), reflect.New(t).Method(m.Index))
		// Go itself panics when it copies a value receiver from nil.
		if _, byValue := t.MethodByName(m.Name); handedOut[pointer] && !byValue {
			r.try(fmt.Sprintf("nil %v: %s", pointer, m.Name), reflect.Zero(pointer).Method(m.Index))
		}
	}
}

// try calls f, and then whatever it returns to be called: an iterator or a handler.
func (r round) try(name string, f reflect.Value) {
	if f.Type().NumIn() == 0 && r != (round{}) { // the first round made the same call
		return
	}
	var in []reflect.Value
	for t := range f.Type().Ins() {
		if t.Kind() == reflect.Pointer && t.Elem().PkgPath() == "testing" {
			return
		}
		in = append(in, r.argument(t))
	}
	call := f.Call
	if f.Type().IsVariadic() {
		call = f.CallSlice
	}
	defer func() {
		if cause := recover(); cause != nil {
			panics[name] = fmt.Sprintf("%v, in the round %+v", cause, r)
		}
	}()
	calls++
	for _, result := range call(in) {
		if h, ok := result.Interface().(http.Handler); ok {
			h.ServeHTTP(httptest.NewRecorder(), newRequest())
		} else if result.Kind() == reflect.Func && result.Type().PkgPath() == "iter" {
			result.Call([]reflect.Value{r.argument(result.Type().In(0))})
		}
	}
}

// newRequest has no host, so no transport can send it.
func newRequest() *http.Request {
	return &http.Request{URL: &url.URL{}, Header: http.Header{}, Body: http.NoBody}
}

// argument returns the emptiest value of a type that a caller may pass.
func (r round) argument(t reflect.Type) reflect.Value {
	switch {
	case t == reflect.TypeFor[*http.Request]():
		return reflect.ValueOf(newRequest())
	case t.Kind() == reflect.Pointer && !(r.nils && handedOut[t]):
		return reflect.New(t.Elem())
	case t.Kind() == reflect.Map:
		return reflect.MakeMap(t)
	case t.Kind() == reflect.Slice && r.filled:
		return reflect.Append(reflect.Zero(t), r.argument(t.Elem()))
	case t.Kind() == reflect.Func && !(r.nils && slices.Contains(types, t)):
		return reflect.MakeFunc(t, func([]reflect.Value) (results []reflect.Value) {
			for result := range t.Outs() {
				results = append(results, reflect.Zero(result))
			}
			return results
		})
	case t.Kind() == reflect.Interface && t.NumMethod() > 0:
		return r.implement(t)
	}
	return reflect.Zero(t)
}

func (r round) implement(t reflect.Type) reflect.Value {
	conn, peer := net.Pipe()
	peer.Close()
	for _, v := range []any{context.Background(), strings.NewReader(""), io.Discard, httptest.NewRecorder(), conn, formatState{io.Discard}} {
		if reflect.TypeOf(v).Implements(t) {
			return reflect.ValueOf(v)
		}
	}
	var found []reflect.Type
	for _, candidate := range types {
		if candidate.Kind() == reflect.Struct && reflect.PointerTo(candidate).Implements(t) {
			found = append(found, candidate)
		}
	}
	if found == nil {
		return reflect.Zero(t)
	}
	return reflect.New(found[r.implementation%len(found)])
}

type formatState struct{ io.Writer }

func (formatState) Width() (int, bool)     { return 0, false }
func (formatState) Precision() (int, bool) { return 0, false }
func (formatState) Flag(int) bool          { return false }
