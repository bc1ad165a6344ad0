package filter_test

import (
	"bytes"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"gopkg.in/yaml.v3"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/match"
)

// A testCase is an entry of a file in testdata.
type testCase struct {
	Name    string
	Filters []spec
	// The request. The defaults are GET http://example.com/ on port 80.
	Scheme, Method, URI, Prefix string
	Host                        *string
	Port                        int
	Header                      http.Header
	Backend                     http.Header // what the backend responds with

	Want    result
	Invalid string // part of the error from Validate; the answer must be 500
}

// A result is what the backend and the client get. Host and URI are left out
// if they did not change, and the whole request if there is an answer.
type result struct {
	Status   int
	Body     string
	Host     string
	URI      string
	Header   http.Header
	Response http.Header
}

type spec struct {
	Request, Response *filter.HeaderModifier
	Query             *filter.QueryModifier
	Rewrite           *filter.Rewrite
	Redirect          *filter.Redirect
	CORS              *filter.CORS
	Auth              *filter.ExternalAuth
	Direct            *filter.DirectResponse
}

func (s spec) filter() (filter.Filter, error) {
	switch {
	case s.Request != nil:
		return s.Request.Request(), s.Request.Validate()
	case s.Response != nil:
		return s.Response.Response(), s.Response.Validate()
	case s.Query != nil:
		return s.Query, s.Query.Validate()
	case s.Rewrite != nil:
		return s.Rewrite, s.Rewrite.Validate()
	case s.Redirect != nil:
		return s.Redirect, s.Redirect.Validate()
	case s.CORS != nil:
		return s.CORS, s.CORS.Validate()
	case s.Auth != nil:
		return s.Auth, s.Auth.Validate()
	}
	return s.Direct, s.Direct.Validate()
}

func TestCases(t *testing.T) {
	files, err := filepath.Glob("testdata/*.yaml")
	if err != nil || len(files) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, file := range files {
		for _, c := range readCases(t, file) {
			t.Run(strings.TrimSuffix(filepath.Base(file), ".yaml")+"/"+c.Name, c.run)
		}
	}
}

// readCases goes through JSON, so that the cases also pin the JSON names.
func readCases(t *testing.T, file string) (cases []testCase) {
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	var tree any
	if err := yaml.Unmarshal(data, &tree); err != nil {
		t.Fatalf("%s: %v", file, err)
	}
	if data, err = json.Marshal(tree); err != nil {
		t.Fatalf("%s: %v", file, err)
	}
	d := json.NewDecoder(bytes.NewReader(data))
	d.DisallowUnknownFields()
	if err := d.Decode(&cases); err != nil {
		t.Fatalf("%s: %v", file, err)
	}
	return cases
}

func (c testCase) run(t *testing.T) {
	var filters []filter.Filter
	var invalid string
	for _, s := range c.Filters {
		f, err := s.filter()
		if err != nil {
			invalid += err.Error()
		}
		filters = append(filters, f)
	}
	if (invalid == "") != (c.Invalid == "") || !strings.Contains(invalid, c.Invalid) {
		t.Errorf("Validate says %q, want %q", invalid, c.Invalid)
	}
	if c.Invalid != "" {
		c.Want.Status = http.StatusInternalServerError
	}

	received := c.Header.Clone()
	x := c.exchange()
	x.Run(t.Context(), filters...)
	if diff := cmp.Diff(c.Want, c.result(x), cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
	if diff := cmp.Diff(received, c.Header); diff != "" {
		t.Errorf("the client's header was changed:\n%s", diff)
	}
}

func (c testCase) exchange() *filter.Exchange {
	x := &filter.Exchange{
		Request: match.Request{Scheme: "http", Method: "GET", Host: "example.com", Path: "/"},
		Port:    80,
		Prefix:  c.Prefix,
	}
	r := &x.Request
	if c.Scheme != "" {
		r.Scheme = c.Scheme
	}
	if c.Method != "" {
		r.Method = c.Method
	}
	if c.Host != nil {
		r.Host = *c.Host
	}
	if c.URI != "" {
		r.Path, r.Query, _ = strings.Cut(c.URI, "?")
	}
	if c.Port != 0 {
		x.Port = c.Port
	}
	if c.Header != nil {
		r.Header = match.HTTPHeader(c.Header)
	}
	return x
}

func (c testCase) result(x *filter.Exchange) result {
	if a := x.Answer; a != nil {
		return result{Status: a.Status, Body: a.Body, Response: edited(a.Header, x.ResponseEdits())}
	}
	got := result{Header: edited(c.Header, x.RequestEdits()), Response: edited(c.Backend, x.ResponseEdits())}
	before := c.exchange().Request
	if x.Request.Host != before.Host {
		got.Host = x.Request.Host
	}
	if uri(x.Request) != uri(before) {
		got.URI = uri(x.Request)
	}
	return got
}

func edited(h http.Header, edits filter.Edits) http.Header {
	if h = h.Clone(); h == nil {
		h = make(http.Header)
	}
	edits.Apply(h)
	return h
}

func uri(r match.Request) string {
	if r.Query == "" {
		return r.Path
	}
	return r.Path + "?" + r.Query
}
