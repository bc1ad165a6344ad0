package conformance

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
)

func isJSONObject(data []byte) bool {
	return bytes.HasPrefix(bytes.TrimSpace(data), []byte("{"))
}

// inJSONTerms rewords an error that speaks of Go's types, which mean nothing to
// the other end of the protocol.
func inJSONTerms(err error) error {
	wrong, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return err
	}
	want := "an object"
	switch wrong.Type.Kind() {
	case reflect.String:
		want = "a string"
	case reflect.Bool:
		want = "true or false"
	case reflect.Int:
		want = "a whole number"
	case reflect.Float64:
		want = "a number"
	case reflect.Slice:
		want = "an array"
	}
	err = fmt.Errorf("want %s, got %.40s", want, wrong.Value)
	if field := strings.TrimPrefix(wrong.Field, "Query."); field != "" {
		return fmt.Errorf("%s: %w", field, err)
	}
	return err
}

// A scalar is a JSON string, or a number or a truth value as it is written.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	if bytes.ContainsAny(data[:1], `"[{n`) {
		return json.Unmarshal(data, (*string)(s))
	}
	*s = scalar(data)
	return nil
}
