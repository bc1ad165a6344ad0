package conformance

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

func TestRequestParse(t *testing.T) {
	for _, tt := range []struct {
		in   Request
		want match.Request
		port int
	}{
		{Request{URL: "http://a.test"}, match.Request{Scheme: "http", Method: "GET", Host: "a.test", Path: "/"}, 80},
		{Request{URL: "HTTP://A.Test.:81?x=/y#z"}, match.Request{Scheme: "http", Method: "GET", Host: "A.Test.:81", Path: "/", Query: "x=/y"}, 81},
		{
			Request{URL: "http://u:p@a.test/%zz//../b|c d@?%=&;", Method: "PUT", Port: 8080, Source: "192.0.2.1"},
			match.Request{Scheme: "http", Method: "PUT", Host: "a.test", Path: "/%zz//../b|c d@", Query: "%=&;", RemoteAddr: "192.0.2.1"}, 8080,
		},
		{Request{URL: "https://a.test:8443/"}, match.Request{Scheme: "https", Method: "GET", Host: "a.test:8443", Path: "/", SNI: "a.test"}, 8443},
		{Request{URL: "https://[::1]/", SNI: "b.test"}, match.Request{Scheme: "https", Method: "GET", Host: "[::1]", Path: "/", SNI: "b.test"}, 443},
		{
			Request{URL: "https://a.test/", Headers: Headers{"host": {"b.test"}, "x-a": {" 1 ", "2"}}},
			match.Request{Scheme: "https", Method: "GET", Host: "b.test", Path: "/", SNI: "a.test", Header: match.HTTPHeader{"X-A": {"1", "2"}}}, 443,
		},
	} {
		if tt.want.Header == nil {
			tt.want.Header = match.HTTPHeader{}
		}
		got, port, err := tt.in.Parse()
		if diff := cmp.Diff(tt.want, got); diff != "" || port != tt.port || err != nil {
			t.Errorf("%+v: port %d, want %d; error %v (-want +got):\n%s", tt.in, port, tt.port, err, diff)
		}
	}
}

func TestRequestParseErrors(t *testing.T) {
	for want, r := range map[string]Request{
		"must start with a scheme": {URL: "a.test/?next=http://b.test"},
		"must be http or https":    {URL: "ftp://a.test/"},
		"has no host":              {URL: "http:///x"},
		`port "http"`:              {URL: "http://a.test:http/"},
		`port "0"`:                 {URL: "http://a.test:0/"},
		"not 65536":                {URL: "http://a.test/", Port: 65536},
		`method "G T"`:             {URL: "http://a.test/", Method: "G T"},
		`header name "a b"`:        {URL: "http://a.test/", Headers: Headers{"a b": {"c"}}},
		"control character":        {URL: "http://a.test/", Headers: Headers{"a": {"b\r\nc: d"}}},
		`source "here"`:            {URL: "http://a.test/", Source: "here"},
		`gateway "edge"`:           {URL: "http://a.test/", Gateway: "edge"},
	} {
		if _, _, err := r.Parse(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want an error with %q", r, err, want)
		}
	}
}

// The lines are the protocol's own, which other programs depend on.
func TestReplyJSON(t *testing.T) {
	for line, want := range map[string]Reply{
		`{"problems":[]}`: {Problems: []api.Problem{}},
		`{"problems":[{"severity":"error","code":"Invalid","message":"m","rule":0,"line":3}]}`: {
			Problems: []api.Problem{{Severity: "error", Code: "Invalid", Message: "m", Rule: new(0), Line: 3}},
		},
		`{"rule":0,"status":404}`:                  {Outcome: &route.Outcome{Rule: new(0), Status: 404}},
		`{"status":{"parents":[]}}`:                {Status: json.RawMessage(`{"parents":[]}`)},
		`{"records":{"A":["192.0.2.1"]},"ttl":60}`: {Records: map[string][]string{"A": {"192.0.2.1"}}, TTL: 60},
		`{"records":{}}`:                           {Records: map[string][]string{}},
		`{"unsupported":"why"}`:                    {Unsupported: "why"},
		`{"error":"why"}`:                          {Error: "why"},
	} {
		var got Reply
		if err := json.Unmarshal([]byte(line), &got); err != nil || !cmp.Equal(got, want) {
			t.Errorf("reading %s: %v (-want +got):\n%s", line, err, cmp.Diff(want, got))
		}
		if data, err := json.Marshal(want); string(data) != line {
			t.Errorf("wrote %s, %v; want %s", data, err, line)
		}
	}
}
