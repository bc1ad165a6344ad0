package wire_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/routekit/routekit/conformance"
	"github.com/routekit/routekit/filter"
)

// Package proxy passes the whole suite on the wire. A spec case may be skipped
// only for want of a certificate that no test can have.
func TestProxyPassesTheSuite(t *testing.T) {
	files, err := conformance.Suite()
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range files {
		f.Tests = slices.DeleteFunc(f.Tests, func(test conformance.Test) bool {
			return test.Query.Request == nil && test.Query.Connection == nil
		})
		t.Run(strings.TrimPrefix(f.Name, "suite/"), func(t *testing.T) {
			t.Parallel()
			d := new(proxyDriver)
			d.config.GRPCAuthorizer = grpcAuthorizer{}
			defer d.close()
			for r := range f.Run(t.Context(), d) {
				switch test := r.Test; {
				case r.Err != nil:
					t.Errorf("line %d (%s): %s: %s\n%v", test.Line, test.Level, test.Name, test.Query, r.Err)
				case r.Skip != "" && test.Level == conformance.Spec && !strings.Contains(r.Skip, "system's authorities"):
					t.Errorf("line %d: %s: skipped: %s", test.Line, test.Name, r.Skip)
				case r.Skip != "":
					t.Logf("line %d: %s: skipped: %s", test.Line, test.Name, r.Skip)
				}
			}
		})
	}
}

// A grpcAuthorizer stands in for the module filter/grpcauth, which this one
// cannot import. It knows one message: the plain consent.
type grpcAuthorizer struct{}

func (grpcAuthorizer) Authorize(ctx context.Context, req *filter.AuthRequest) (filter.Verdict, error) {
	transport := &http.Transport{Protocols: new(http.Protocols)}
	transport.Protocols.SetUnencryptedHTTP2(true)
	defer transport.CloseIdleConnections()
	url := "http://" + req.Address + "/envoy.service.auth.v3.Authorization/Check"
	out, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(make([]byte, 5)))
	if err != nil {
		return filter.Verdict{}, err
	}
	out.Header.Set("Content-Type", "application/grpc")
	resp, err := transport.RoundTrip(out)
	if err != nil {
		return filter.Verdict{}, err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	consents := fmt.Sprintf("%x", body) == "00000000040a001a00" && resp.Trailer.Get("Grpc-Status") == "0"
	return filter.Verdict{Allow: consents}, err
}
