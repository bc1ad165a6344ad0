//go:build cluster

package cluster

import (
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
)

// forward relays TCP connections from one address to another.
func forward(from, to string) (io.Closer, error) {
	listener, err := net.Listen("tcp", from)
	if err != nil {
		return nil, err
	}
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go relay(conn, to)
		}
	}()
	return listener, nil
}

func relay(front net.Conn, to string) {
	defer front.Close()
	back, err := net.Dial("tcp", to)
	if err != nil {
		return
	}
	go func() {
		defer back.Close()
		_, _ = io.Copy(back, front) // any end of one side closes both
	}()
	_, _ = io.Copy(front, back)
}

func (c *Cluster) podDir(namespace, name string) string {
	return filepath.Join(c.dir, "pods", namespace, name)
}

var podLogPath = regexp.MustCompile(`^/api/v1/namespaces/([^/]+)/pods/([^/]+)/log$`)

// withPodLogs answers the requests that the API server would pass to a kubelet.
// It always gives the whole log.
func (c *Cluster) withPodLogs(next http.RoundTripper) http.RoundTripper {
	return roundTripFunc(func(r *http.Request) (*http.Response, error) {
		pod := podLogPath.FindStringSubmatch(r.URL.Path)
		if pod == nil {
			return next.RoundTrip(r)
		}
		log, err := os.Open(filepath.Join(c.podDir(pod[1], pod[2]), "log"))
		if err != nil {
			return nil, err
		}
		return &http.Response{StatusCode: http.StatusOK, Header: http.Header{}, Body: log, Request: r}, nil
	})
}

type roundTripFunc func(*http.Request) (*http.Response, error)

func (f roundTripFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }
