package conformance

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strings"

	"github.com/routekit/routekit/conformance/internal/generate"
	"github.com/routekit/routekit/conformance/internal/jsonyaml"
	"github.com/routekit/routekit/conformance/internal/reference"
	"github.com/routekit/routekit/conformance/internal/safe"
	"github.com/routekit/routekit/route"
)

const grpcUnimplemented = 12

// A difference is traffic that a driver does not route as the reference router does.
type difference struct {
	gateway   reference.Gateway
	traffic   reference.Traffic
	want, got route.Outcome // only the fields that are compared
	err       error         // why the driver gave no outcome
}

// differs takes in the driver's reply.
func (d *difference) differs(reply Reply) bool {
	o := reply.Outcome
	switch {
	case reply.Error != "":
		d.err = errors.New(reply.Error)
		return true
	case o == nil:
		d.err = errors.New("the reply holds no outcome")
		return true
	}
	d.got = route.Outcome{Backend: o.Backend, GRPCStatus: o.GRPCStatus, Refused: o.Refused}
	if !d.traffic.GRPC {
		d.got.Status = o.Status
	}
	if o.Forwarded == nil || o.Forwarded.URI == "" {
		d.want.Forwarded = nil
	} else if d.want.Forwarded != nil {
		d.got.Forwarded = &route.Forwarded{URI: o.Forwarded.URI}
	}
	return !reflect.DeepEqual(d.want, d.got)
}

// report returns d as a test file. Its explanation is a comment,
// so the whole of it can be pasted.
func (d *difference) report() string {
	got, _ := json.Marshal(d.got) // it holds strings and integers
	said := "answered " + string(got)
	if d.err != nil {
		said = "failed: " + d.err.Error()
	}
	comment := "# Save this as a .test.yaml file. The driver " + strings.ReplaceAll(safe.Lines(said), "\n", "\n# ")
	file, err := formatFile(*newLoad(&d.gateway, encodeBlock), "the driver agrees with the reference router", newQuery(d.traffic), d.want, d.got)
	if err != nil {
		return fmt.Sprintf("the driver %s, and the case cannot be printed: %v", safe.Lines(said), err)
	}
	return fmt.Sprintf("the driver differs from the reference router\n%s\n%s", comment, file)
}

func isConnection(t reference.Traffic) bool { return !strings.HasPrefix(t.Protocol, "HTTP") }

func wanted(t reference.Traffic, a reference.Answer) route.Outcome {
	switch {
	case isConnection(t):
		return route.Outcome{Backend: a.Backend, Refused: a.Backend == ""}
	case a.Backend != "":
		return route.Outcome{Backend: a.Backend, Forwarded: &route.Forwarded{URI: a.URI}}
	case t.GRPC && a.Status == http.StatusNotFound:
		return route.Outcome{GRPCStatus: new(grpcUnimplemented)}
	}
	return route.Outcome{Status: a.Status}
}

func newQuery(t reference.Traffic) Query {
	if isConnection(t) {
		return Query{Connection: &Connection{Protocol: t.Protocol, Port: t.Port, SNI: t.SNI, Source: t.Source, Destination: t.Destination}}
	}
	r := &Request{
		URL:    strings.ToLower(t.Protocol) + "://" + t.Host + t.Path,
		Method: t.Method, Port: t.Port, SNI: t.SNI, Headers: Headers{},
	}
	if t.Query != "" {
		r.URL += "?" + t.Query
	}
	for _, h := range t.Headers {
		r.Headers[h.Name] = append(r.Headers[h.Name], h.Value)
	}
	if t.GRPC {
		r.Headers["Content-Type"] = []string{"application/grpc"}
	}
	return Query{Request: r}
}

// newLoad returns the complete manifests of g.
func newLoad(g *reference.Gateway, encode func(generate.Object) []byte) *Load {
	var text []byte
	for _, o := range generate.Objects(g) {
		text = fmt.Appendf(text, "---\n%s\n", encode(o))
	}
	if slices.ContainsFunc(g.Listeners, func(l reference.Listener) bool { return l.Protocol == "HTTPS" }) {
		text = fmt.Appendf(text, "---\n%s", testCertificate())
	}
	return &Load{Manifests: string(text), Strict: true}
}

// encodeFlow is fast, and encodeBlock is for people. Neither can fail:
// an object is strings, integers and times.
func encodeFlow(o generate.Object) []byte {
	data, _ := json.Marshal(o)
	return data
}

func encodeBlock(o generate.Object) []byte {
	node, _ := jsonyaml.Node(o)
	data, _ := jsonyaml.Encode(node)
	return data
}

// testCertificate returns the Secret default/cert, the first of the suite's.
func testCertificate() []byte {
	data, _ := suite.ReadFile("suite/certificates.yaml") // it is embedded
	secret, _, _ := bytes.Cut(data, []byte("---\n"))
	for bytes.HasPrefix(secret, []byte("#")) { // the comment is about the whole file
		_, secret, _ = bytes.Cut(secret, []byte("\n"))
	}
	return secret
}
