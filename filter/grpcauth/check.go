package grpcauth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"unicode/utf8"

	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	authv3 "github.com/envoyproxy/go-control-plane/envoy/service/auth/v3"
	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/match"
)

func checkRequest(req *filter.AuthRequest) *authv3.CheckRequest {
	r := &req.Request
	path := r.Path
	if r.Query != "" {
		path += "?" + r.Query
	}
	request := &authv3.AttributeContext_HttpRequest{
		Scheme:   text(r.Scheme),
		Method:   text(r.Method),
		Host:     text(r.Host),
		Path:     text(path),
		Protocol: protocol(req.Proto),
		Headers:  headers(r.Header),
		Size:     -1, // unknown
		RawBody:  req.Body,
	}
	// Many servers read only these, and not the fields.
	request.Headers[":scheme"], request.Headers[":method"] = request.Scheme, request.Method
	request.Headers[":authority"], request.Headers[":path"] = request.Host, request.Path
	if len(req.Body) > 0 {
		request.Size = int64(len(req.Body))
	}
	if utf8.Valid(req.Body) {
		request.Body = string(req.Body)
	}
	attributes := &authv3.AttributeContext{
		Source:      peer(r.RemoteAddr, req.ClientCertificate),
		Destination: peer(req.LocalAddr, nil),
		Request:     &authv3.AttributeContext_Request{Time: timestamppb.Now(), Http: request},
	}
	if r.SNI != "" {
		attributes.TlsSession = &authv3.AttributeContext_TLSSession{Sni: text(r.SNI)}
	}
	return &authv3.CheckRequest{Attributes: attributes}
}

// text makes s fit for a protocol buffer's string.
func text(s string) string { return strings.ToValidUTF8(s, "!") }

// protocol returns Envoy's name for a version of HTTP.
func protocol(proto string) string {
	if major, _, ok := http.ParseHTTPVersion(proto); ok && major >= 2 {
		return fmt.Sprint("HTTP/", major)
	}
	return text(proto)
}

func headers(h match.Header) map[string]string {
	if h == nil {
		return map[string]string{}
	}
	lines := make(map[string][]string)
	for name, value := range h.All() {
		name = strings.ToLower(name)
		lines[name] = append(lines[name], value)
	}
	delete(lines, "x-envoy-auth-partial-body") // servers trust it to come from the gateway
	joined := make(map[string]string, len(lines))
	for name, values := range lines {
		separator := ","
		if name == "cookie" {
			separator = "; "
		}
		joined[name] = text(strings.Join(values, separator))
	}
	return joined
}

// verdict reads the reply about a request with the given query.
func verdict(ctx context.Context, reply *authv3.CheckResponse, query string) (filter.Verdict, error) {
	switch {
	case reply.GetStatus() == nil: // the getters would read it as OK
		return filter.Verdict{}, errors.New("its reply has no status")
	case reply.GetErrorResponse() != nil:
		return filter.Verdict{}, fmt.Errorf("it reports an error: %q", reply.GetStatus().GetMessage())
	case reply.GetStatus().GetCode() != int32(codes.OK), reply.GetDeniedResponse() != nil:
		return filter.Verdict{Denial: denial(reply.GetDeniedResponse())}, nil
	}
	ok := reply.GetOkResponse()
	v := filter.Verdict{Allow: true}
	for _, h := range ok.GetHeaders() {
		v.RequestEdits = append(v.RequestEdits, edit(h, false))
	}
	for _, name := range ok.GetHeadersToRemove() {
		v.RequestEdits = append(v.RequestEdits, filter.Edit{Op: filter.Remove, Name: name})
	}
	for _, h := range ok.GetResponseHeadersToAdd() {
		action := h.GetAppendAction()
		overwrites := action == corev3.HeaderValueOption_OVERWRITE_IF_EXISTS_OR_ADD || action == corev3.HeaderValueOption_OVERWRITE_IF_EXISTS
		v.ResponseEdits = append(v.ResponseEdits, edit(h, !overwrites))
	}
	var err error
	v.Query, err = editQuery(ctx, ok, query)
	return v, err
}

func denial(d *authv3.DeniedHttpResponse) filter.Answer {
	answer := filter.Answer{Status: int(d.GetStatus().GetCode()), Header: make(http.Header), Body: d.GetBody()}
	for _, h := range d.GetHeaders() {
		e := edit(h, true)
		answer.Header.Add(e.Name, e.Value)
	}
	return answer
}

// edit converts a header option. Unless the option says, appends tells whether
// it keeps the lines that are there.
func edit(h *corev3.HeaderValueOption, appends bool) filter.Edit {
	if set := h.GetAppend(); set != nil { //nolint:staticcheck // deprecated, but what ext_authz documents
		appends = set.GetValue()
	}
	header := h.GetHeader()
	e := filter.Edit{Op: filter.Set, Name: header.GetKey(), Value: cmp.Or(header.GetValue(), string(header.GetRawValue()))}
	if appends {
		e.Op = filter.Add
	}
	return e
}

// editQuery returns the query as ok wants it, or nil if ok leaves it alone.
func editQuery(ctx context.Context, ok *authv3.OkHttpResponse, query string) (*string, error) {
	var steps []filter.QueryModifier
	for _, p := range ok.GetQueryParametersToSet() {
		steps = append(steps,
			filter.QueryModifier{Remove: []string{p.GetKey()}},
			filter.QueryModifier{Add: []filter.Pair{{Name: p.GetKey(), Value: p.GetValue()}}},
		)
	}
	for _, name := range ok.GetQueryParametersToRemove() {
		steps = append(steps, filter.QueryModifier{Remove: []string{name}})
	}
	if len(steps) == 0 {
		return nil, nil
	}
	x := filter.Exchange{Request: match.Request{Query: query}}
	for _, step := range steps {
		if err := step.Apply(ctx, &x); err != nil {
			return nil, fmt.Errorf("its edit of the query: %w", err)
		}
	}
	return &x.Request.Query, nil
}
