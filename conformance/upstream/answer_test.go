//go:build cluster

package upstream

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/routekit/routekit/conformance/upstream/internal/cluster"
)

// An answer comes from a pod, or else from the Gateway itself.
type answer struct {
	pod    string
	status int
	body   string
	header http.Header
}

// String returns the pod's Deployment, or the status.
func (a answer) String() string {
	deployment, _, _ := strings.Cut(a.pod, "-")
	return cmp.Or(deployment, fmt.Sprint(a.status))
}

// ask requests a target such as "shop.test/cart" from the Gateway at an address.
func ask(address, target string, header http.Header) (answer, error) {
	host, path, _ := strings.Cut(target, "/")
	request, err := http.NewRequest(http.MethodGet, "http://"+address+"/"+path, nil)
	if err != nil {
		return answer{}, err
	}
	request.Host, request.Close = host, true
	if header != nil {
		request.Header = header
	}
	response, err := (&http.Client{Timeout: time.Minute}).Do(request)
	if err != nil {
		return answer{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	var echo struct{ Pod string }
	if response.Header.Get("Content-Type") == "application/json" {
		err = errors.Join(err, json.Unmarshal(body, &echo))
	}
	return answer{echo.Pod, response.StatusCode, string(body), response.Header}, err
}

func (s *site) awaitAnswer(address, target, want string) (got answer) {
	s.t.Helper()
	cluster.Eventually(s.t, func() (err error) {
		if got, err = ask(address, target, nil); err == nil && got.String() != want {
			err = fmt.Errorf("%s at %s: got %s, want %s", target, address, got, want)
		}
		return err
	})
	return got
}

// awaitPods waits until n different pods have answered.
func (s *site) awaitPods(address, target string, n int) {
	s.t.Helper()
	pods := make(map[string]bool)
	cluster.Eventually(s.t, func() error {
		got, err := ask(address, target, nil)
		if got.pod != "" {
			pods[got.pod] = true
		}
		if err == nil && len(pods) < n {
			err = fmt.Errorf("only %v have answered", pods)
		}
		return err
	})
}
