package main

import (
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/routekit/routekit/route"
)

func TestExternalAuthOnAListenerDenies(t *testing.T) {
	backend := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the backend was reached") }))
	defer backend.Close()
	text := strings.Replace(manifests(backend.Listener.Addr().(*net.TCPAddr).Port, ""), "protocol: HTTP",
		"protocol: HTTP, filters: {requests: [{type: ExternalAuth, externalAuth: {protocol: HTTP, backendRef: {name: web, port: 80}, http: {}}}]}", 1)
	objects, err := route.Parse("test", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	p, addresses, err := startOnFreePorts(objects)
	if err != nil || len(addresses) != 1 {
		t.Fatalf("got the addresses %v, and %v", addresses, err)
	}
	defer p.shutdown(time.Millisecond)
	for _, address := range addresses {
		if resp, _ := send(t, address, get); resp.StatusCode != http.StatusForbidden {
			t.Errorf("got %s", resp.Status)
		}
	}
}
