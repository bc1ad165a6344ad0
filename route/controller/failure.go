package controller

// A table says what should be programmed, and only the data plane knows what is.
// This file turns the error of Config.Serve into Programmed conditions.

import (
	"errors"
	"slices"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/proxy"
)

// A failure is a port that is not open. Without a Gateway it is the whole table.
type failure struct {
	Gateway string `json:"gateway,omitempty"`
	UDP     bool   `json:"udp,omitempty"`
	Port    int    `json:"port,omitempty"`
	message string
}

type failures []failure

func failuresOf(err error) failures {
	for inner := err; inner != nil; inner = errors.Unwrap(inner) {
		switch e := inner.(type) { //nolint:errorlint // errors.As would find only the first of several
		case *proxy.ListenError:
			return failures{{e.Gateway.String(), e.Network == "udp", e.Port, e.Error()}}
		case interface{ Unwrap() []error }:
			var all failures
			for _, part := range e.Unwrap() {
				all = append(all, failuresOf(part)...)
			}
			return all
		}
	}
	if err == nil {
		return nil
	}
	return failures{{message: "the data plane did not take the configuration: " + err.Error()}}
}

// of returns the failure that keeps a listener of g from being served, or nil.
func (fs failures) of(g *route.Gateway, l *route.Listener) *failure {
	for i, f := range fs {
		if f.Gateway == "" || f.Port == l.Port && f.UDP == (l.Protocol == "UDP") && f.Gateway == g.String() {
			return &fs[i]
		}
	}
	return nil
}

// status returns the table's status for an object, with the failures in it. A
// listener's failure also shows on the Gateway or ListenerSet that declares it.
func (s snapshot) status(o api.Object) api.Status {
	key := o.Key()
	status := s.table.Status(key)
	if len(s.failures) == 0 {
		return status
	}
	switch status := status.(type) {
	case *api.GatewayStatus:
		shown := *status
		s.showFailures(key, key, &shown.Conditions, &shown.Listeners)
		return &shown
	case *api.ListenerSetStatus:
		shown := *status
		s.showFailures(o.(*api.ListenerSet).Spec.ParentRef.Key(key.Namespace), key, &shown.Conditions, &shown.Listeners)
		return &shown
	}
	return status
}

func (s snapshot) showFailures(gateway, parent api.Key, conditions *api.Conditions, listeners *[]api.ListenerStatus) {
	g := s.table.Gateway(gateway.Namespace, gateway.Name)
	if g == nil {
		return
	}
	shown := slices.Clone(*listeners)
	for _, l := range g.Listeners() {
		if f := s.failures.of(g, l); f != nil && l.Parent == parent {
			*conditions = notProgrammed(*conditions, f)
			if i := slices.IndexFunc(shown, func(status api.ListenerStatus) bool { return status.Name == l.Name }); i >= 0 {
				shown[i].Conditions = notProgrammed(shown[i].Conditions, f)
			}
		}
	}
	*listeners = shown
}

// notProgrammed gives the reason Pending, because Serve is tried again.
func notProgrammed(conditions api.Conditions, f *failure) api.Conditions {
	conditions = slices.Clone(conditions)
	for i := range conditions {
		if c := &conditions[i]; c.Type == "Programmed" && c.Status == "True" {
			c.Status, c.Reason, c.Message = "False", "Pending", f.message
		}
	}
	return conditions
}
