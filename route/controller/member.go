package controller

// For the condition Ready, each replica keeps a Lease of its own, with a report in
// it. The leader's report asks how far the others have got, and theirs answer.
// One answer covers every route, and a replica that is not asked only renews.

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"

	"github.com/routekit/routekit/route/api"
)

const (
	memberLabel      = "routekit/replica-of"
	reportAnnotation = "routekit/report"
	reportVersion    = 1

	// reportInterval is the least time between two writes of one Lease.
	reportInterval = 100 * time.Millisecond
)

// A report is what a replica tells the others.
type report struct {
	Version  int      `json:"version"`
	Serves   marks    `json:"serves,omitempty"`
	Failures failures `json:"failures,omitempty"`
	Asks     marks    `json:"asks,omitempty"` // what the leader's routes wait for
}

// A peer is another replica.
type peer struct {
	lease api.Object
	report
}

// peers returns the other replicas. One whose report cannot be read serves nothing.
func (c *Controller) peers() []peer {
	var peers []peer
	for _, lease := range c.store.list(leaseKind) {
		if lease.Meta().Name == c.memberName() {
			continue
		}
		p := peer{lease: lease}
		if json.Unmarshal([]byte(lease.Meta().Annotations[reportAnnotation]), &p.report) != nil || p.Version != reportVersion {
			p.report = report{}
		}
		peers = append(peers, p)
	}
	return peers
}

func (c *Controller) memberName() string {
	return fmt.Sprintf("%s-%.8x", c.leaseName(), sha256.Sum256([]byte(c.config.Ready.Replica)))
}

// A question is what this replica asks of the others while it leads.
type question struct {
	marks atomic.Pointer[marks]
	asked chan struct{}
}

func (q *question) get() marks {
	if m := q.marks.Load(); m != nil {
		return *m
	}
	return nil
}

func (q *question) set(m marks) {
	q.marks.Store(&m)
	select {
	case q.asked <- struct{}{}:
	default:
	}
}

// A member keeps this replica's Lease.
type member struct {
	*Controller
	written report
	renewed time.Time
}

// join creates the Lease, or empties the one of an earlier process. It returns
// false if ctx ends first.
func (m *member) join(ctx context.Context) bool {
	for !m.write(ctx, report{Version: reportVersion}) {
		if !pause(ctx, retryPeriod) {
			return false
		}
	}
	return true
}

// run reports until ctx ends, and then leaves.
func (m *member) run(ctx context.Context) {
	defer m.leave(ctx)
	renewal := min(m.config.Ready.Timeout/5, 30*time.Second)
	for ctx.Err() == nil {
		changed := m.store.next()
		if r, news := m.compose(); news || time.Since(m.renewed) >= renewal {
			if !m.write(ctx, r) {
				pause(ctx, retryPeriod)
			}
			pause(ctx, reportInterval)
			continue
		}
		select {
		case <-changed:
		case <-m.question.asked:
		case <-time.After(renewal - time.Since(m.renewed)):
		case <-ctx.Done():
		}
	}
}

// compose returns the current report, and whether anyone is waiting for it.
func (m *member) compose() (r report, news bool) {
	served := m.store.current()
	r = report{Version: reportVersion, Serves: marks{}, Failures: served.failures, Asks: m.question.get()}
	news = !slices.Equal(r.Failures, m.written.Failures) || !maps.Equal(r.Asks, m.written.Asks)
	for _, p := range m.peers() {
		for name, asked := range p.Asks {
			if reached, ok := served.reached[name]; ok {
				r.Serves[name] = reached
				news = news || before(m.written.Serves[name], asked) && m.written.Serves[name] != reached
			}
		}
	}
	return r, news
}

func (m *member) leases() dynamic.ResourceInterface {
	return m.members.Resource(schema.GroupVersionResource{Group: leaseKind.Group, Version: "v1", Resource: "leases"}).Namespace(m.config.LeaseNamespace)
}

func (m *member) write(ctx context.Context, r report) (ok bool) {
	text, _ := json.Marshal(r) // it holds only strings and numbers
	now := time.Now()
	lease := &unstructured.Unstructured{Object: map[string]any{"spec": map[string]any{
		"holderIdentity":       m.config.Ready.Replica,
		"leaseDurationSeconds": int64(m.config.Ready.Timeout.Seconds()),
		"renewTime":            now.UTC().Format(metav1.RFC3339Micro),
	}}}
	lease.SetAPIVersion(leaseKind.Group + "/v1")
	lease.SetKind(leaseKind.Kind)
	lease.SetName(m.memberName())
	lease.SetLabels(map[string]string{memberLabel: m.leaseName()})
	lease.SetAnnotations(map[string]string{reportAnnotation: string(text)})

	// A write that is cut short at shutdown could arrive after the deletion.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), renewDeadline)
	defer cancel()
	if _, err := m.leases().Apply(ctx, lease.GetName(), lease, metav1.ApplyOptions{FieldManager: fieldManager, Force: true}); err != nil {
		m.log.Error(err, "writing this replica's Lease")
		return false
	}
	m.written, m.renewed = r, now
	return true
}

func (m *member) leave(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), retryPeriod)
	defer cancel()
	if err := m.leases().Delete(ctx, m.memberName(), metav1.DeleteOptions{}); err != nil && !apierrors.IsNotFound(err) {
		m.log.Error(err, "deleting this replica's Lease: new routes will wait for it to time out")
	}
}

// expire deletes the Leases of replicas that have gone silent, until ctx ends. It
// goes by when this leader saw each change, since clocks differ and nobody can
// renew during an outage of the API server.
func (c *Controller) expire(ctx context.Context) {
	var seen map[string]time.Time // by resource version
	for pause(ctx, min(c.config.Ready.Timeout/5, 5*time.Second)) {
		current := make(map[string]time.Time)
		for _, p := range c.peers() {
			version := p.lease.Meta().ResourceVersion
			if current[version] = seen[version]; current[version].IsZero() {
				current[version] = time.Now()
			}
			if time.Since(current[version]) >= c.config.Ready.Timeout {
				c.log.Info("no longer waiting for a silent replica", "lease", p.lease.Meta().Name)
				if err := c.delete(ctx, p.lease); err != nil {
					c.log.Error(err, "deleting its Lease")
				}
			}
		}
		seen = current
	}
}
