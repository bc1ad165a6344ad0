package filter

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strconv"
	"strings"
)

// A Redirect answers with an absolute Location. Whatever it leaves unset comes
// from the request.
type Redirect struct {
	// Scheme is "http" or "https".
	Scheme   string `json:"scheme,omitempty"`
	Hostname string `json:"hostname,omitempty"`
	// Path changes the path. A "?" in a full path starts a query, which
	// replaces the request's, and a "#" starts a fragment.
	Path *PathModifier `json:"path,omitempty"`
	// Port defaults to the usual port of Scheme if that is set, and otherwise
	// to the request's Port or else [Exchange.Port].
	Port int `json:"port,omitempty"`
	// StatusCode is 301, 302, 303, 307 or 308. The default is 302.
	StatusCode int `json:"statusCode,omitempty"`
}

// Validate reports why r cannot be carried out, if it cannot.
func (r *Redirect) Validate() error {
	path, _, _ := r.splitPath()
	_, err := path.parse()
	return cmp.Or(r.checkFields(), err)
}

func (r *Redirect) checkFields() error {
	switch r.StatusCode {
	case 0, http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther,
		http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
	default:
		return fmt.Errorf("statusCode: %d is not 301, 302, 303, 307 or 308", r.StatusCode)
	}
	if r.Scheme != "" && defaultPort(r.Scheme) == 0 {
		return fmt.Errorf("scheme: %q is neither http nor https", r.Scheme)
	}
	if r.Port < 0 || r.Port > 65535 {
		return fmt.Errorf("port: %d is not between 1 and 65535", r.Port)
	}
	return checkHostname(r.Hostname)
}

// Apply implements [Filter]. If the Location needs the request's host and that
// is missing or malformed, the answer is 400.
func (r *Redirect) Apply(_ context.Context, x *Exchange) error {
	if err := r.checkFields(); err != nil {
		return err
	}
	uri, err := r.uri(x)
	if err != nil {
		return err
	}
	origin, ok := r.origin(x)
	if !ok {
		x.Answer = &Answer{Status: http.StatusBadRequest, Err: checkHost(x.Request.Host)}
		return nil
	}
	x.Answer = &Answer{
		Status: cmp.Or(r.StatusCode, http.StatusFound),
		Header: http.Header{"Location": {origin + uri}},
	}
	return nil
}

// origin returns the scheme, host and port of the Location.
func (r *Redirect) origin(x *Exchange) (string, bool) {
	host, _, ok := splitHost(cmp.Or(r.Hostname, x.Request.Host))
	scheme := "http"
	if cmp.Or(r.Scheme, x.Request.Scheme) == "https" {
		scheme = "https"
	}
	if port := cmp.Or(r.Port, defaultPort(r.Scheme), x.Request.Port, x.Port); port != 0 && port != defaultPort(scheme) {
		host += ":" + strconv.Itoa(port)
	}
	return scheme + "://" + host, ok
}

// uri returns the path, query and fragment of the Location.
func (r *Redirect) uri(x *Exchange) (string, error) {
	modifier, ownQuery, fragment := r.splitPath()
	edit, err := modifier.parse()
	if err != nil {
		return "", err
	}
	path, err := edit.apply(x)
	if err != nil {
		return "", err
	}
	// Without its slash, a path would run on from the host.
	uri := "/" + escapeBreaks(strings.TrimPrefix(path, "/"), `?#\`)
	query := escapeBreaks(x.Request.Query, "#")
	if ownQuery != nil {
		query = escapeQuery(*ownQuery)
	}
	if query != "" {
		uri += "?" + query
	}
	if fragment != nil { // even an empty one, which stops a browser from keeping its own
		uri += "#" + escapeQuery(*fragment)
	}
	return uri, nil
}

// splitPath separates r.Path from the query and the fragment in its full path.
// Each of those is nil if there is none.
func (r *Redirect) splitPath() (m *PathModifier, query, fragment *string) {
	if m = r.Path; m == nil || m.Type != ReplaceFullPath || m.ReplaceFullPath == nil {
		return m, nil, nil
	}
	path := *m.ReplaceFullPath
	if before, after, ok := strings.Cut(path, "#"); ok {
		path, fragment = before, &after
	}
	if before, after, ok := strings.Cut(path, "?"); ok {
		path, query = before, &after
	}
	return &PathModifier{Type: ReplaceFullPath, ReplaceFullPath: &path}, query, fragment
}
