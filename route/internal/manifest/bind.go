package manifest

import (
	"encoding/json"
	"reflect"
	"strings"
	"sync"
	"time"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/document"
	"github.com/routekit/routekit/route/internal/schema"
)

// A binder copies a tree into a struct by the struct's JSON names, and passes
// over other fields. For a kind without a schema, it is the only check.
type binder struct {
	*schema.Report
	optional bool // what cannot be read is left out, with a warning
}

// isOptional reports whether routing is safe without a field of an object. A
// cluster would ignore a status. A ConfigMap or ClusterTrustBundle without its CA
// fails closed, but a ConfigMap of Knative's without a selector could publish a
// route. A Knative Service's spec is mostly a pod's, which must not keep the
// routes beside it from loading.
func isOptional(object *document.Node, field string) bool {
	if field == "data" || field == "binaryData" {
		return !strings.HasPrefix(object.Get("metadata").Str("name"), "config-")
	}
	if field == "spec" {
		t := typeOf(object).groupKind()
		return t.Group == api.GroupKnative && t.Kind == "Service" || t.Group == api.GroupCertificates
	}
	return field == "status"
}

func (b binder) fail(n *document.Node, message string) {
	if b.optional {
		b.Warnf(n, "left out: %s", message)
	} else {
		b.Errorf(n, "%s", message)
	}
}

// expect reports whether n is of the given kind, and a fault if not.
func (b binder) expect(n *document.Node, kind document.Kind) bool {
	if n.Kind != kind {
		b.fail(n, schema.MismatchMessage(n, kind))
	}
	return n.Kind == kind
}

func (b binder) bind(v reflect.Value, n *document.Node) {
	if n.Kind == document.Faulty {
		b.fail(n, n.Text)
		return
	}
	if !b.Sound(n) || n.Kind == document.Null {
		return
	}
	if v.Kind() == reflect.Pointer {
		v.Set(reflect.New(v.Type().Elem()))
		v = v.Elem()
	}
	switch v.Kind() {
	case reflect.String:
		if b.expect(n, document.String) {
			v.SetString(n.Text)
		}
	case reflect.Bool:
		v.SetBool(b.expect(n, document.Bool) && n.True())
	case reflect.Int, reflect.Int64:
		if value, ok := b.Int(n); ok && !v.OverflowInt(value) {
			v.SetInt(value)
		} else {
			b.fail(n, schema.MismatchMessage(n, document.Number))
		}
	case reflect.Slice:
		b.bindSlice(v, n)
	case reflect.Map:
		b.bindMap(v, n)
	case reflect.Struct:
		b.bindStruct(v, n)
	}
}

func (b binder) bindSlice(v reflect.Value, n *document.Node) {
	switch {
	case v.Type() == reflect.TypeFor[json.RawMessage]():
		b.checkAll(n)
		raw, err := n.MarshalJSON()
		if err != nil {
			b.fail(n, "holds a number that JSON cannot express")
		}
		v.SetBytes(raw)
	case v.Type() == reflect.TypeFor[[]byte]():
		if b.expect(n, document.String) {
			data, _ := decodeBase64(b.Report, n)
			v.SetBytes(data)
		}
	case b.expect(n, document.List):
		v.Set(reflect.MakeSlice(v.Type(), len(n.Items), len(n.Items)))
		for i, item := range n.Items {
			b.bind(v.Index(i), item)
		}
	}
}

// checkAll reports whatever below n cannot be read.
func (b binder) checkAll(n *document.Node) {
	for _, item := range n.Items {
		if b.Sound(item) {
			b.checkAll(item)
		}
	}
}

// bindMap is lenient where the meaning is clear, because most maps are labels
// and data of core kinds that have nothing to do with routing.
func (b binder) bindMap(v reflect.Value, n *document.Node) {
	if !b.expect(n, document.Map) {
		return
	}
	v.Set(reflect.MakeMapWithSize(v.Type(), len(n.Items)))
	for _, item := range n.Items {
		key := reflect.ValueOf(item.Key)
		if item.Repeated && v.MapIndex(key).Equal(reflect.ValueOf(item.Text)) {
			continue
		}
		if item.Kind == document.Number || item.Kind == document.Bool {
			b.Warnf(item, "read as text, but a cluster would reject it: %s", schema.MismatchMessage(item, document.String))
			item.Kind = document.String
		}
		value := reflect.New(v.Type().Elem()).Elem()
		if b.bind(value, item); item.Kind == document.String || item.Kind == document.Null {
			v.SetMapIndex(key, value)
		}
	}
}

func (b binder) bindStruct(v reflect.Value, n *document.Node) {
	if v.Type() == reflect.TypeFor[time.Time]() {
		t, err := time.Parse(time.RFC3339, n.Text)
		if err != nil {
			b.fail(n, "must be a time such as 2024-01-31T12:00:00Z")
		}
		v.Set(reflect.ValueOf(t.UTC()))
		return
	}
	if !b.expect(n, document.Map) {
		return
	}
	fields := fieldsOf(v.Type())
	for _, item := range n.Items {
		if index, ok := fields[item.Key]; ok {
			binder{b.Report, b.optional || n == b.Root && isOptional(n, item.Key)}.bind(v.FieldByIndex(index), item)
		}
	}
}

var structFields sync.Map // of reflect.Type to the result of fieldsOf

// fieldsOf returns the index of each field of a struct, by its JSON name.
func fieldsOf(t reflect.Type) map[string][]int {
	if fields, ok := structFields.Load(t); ok {
		return fields.(map[string][]int)
	}
	fields := make(map[string][]int)
	for _, field := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			fields[name] = field.Index
		}
	}
	structFields.Store(t, fields)
	return fields
}
