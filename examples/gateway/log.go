package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/proxy"
)

// logError logs err, with a line for each problem in a manifest.
func logError(log *slog.Logger, message string, err error) {
	problems, ok := errors.AsType[api.Problems](err)
	if !ok {
		log.Error(message, "error", err)
	}
	for _, p := range problems {
		log.Error(message, "error", p.String())
	}
}

func logTable(log *slog.Logger, gateways []*route.Gateway, objects int) {
	var listeners []string
	for _, g := range gateways {
		for _, l := range g.Listeners() {
			listeners = append(listeners, fmt.Sprintf("%s/%s/%s=%s:%d", l.Parent.Namespace, l.Parent.Name, l.Name, l.Protocol, l.Port))
		}
	}
	if len(listeners) == 0 {
		log.Warn("there is no listener to serve")
	}
	log.Info("loaded", "objects", objects, "listeners", listeners)
}

// logEvent writes the access log. Queries are left out, as they may hold secrets.
func logEvent(log *slog.Logger, e proxy.Event) {
	level := slog.LevelInfo
	if e.Err != nil {
		level = slog.LevelWarn
	}
	if !log.Enabled(context.Background(), level) {
		return
	}
	var attrs []slog.Attr
	add := func(key string, value any, known bool) {
		if known {
			attrs = append(attrs, slog.Any(key, value))
		}
	}
	message, backend := "connection", e.Decision.Backend
	if r := e.Request; r != nil {
		message = "request"
		attrs = append(attrs, slog.String("client", r.RemoteAddr), slog.String("method", r.Method), slog.String("url", r.Host+r.URL.EscapedPath()))
		peer := match.Request{RemoteAddr: r.RemoteAddr}
		add("for", e.Source, e.Source != peer.Source()) // a trusted proxy's client
	} else {
		attrs = append(attrs, slog.Any("client", e.Conn.Source), slog.String("protocol", e.Conn.Protocol), slog.Int("port", e.Port))
	}
	if e.Mirror != nil {
		message, backend = "mirror", e.Mirror
	}
	if rule := e.Decision.Rule; rule != nil {
		attrs = append(attrs, slog.String("route", rule.Route.String()), slog.Int("rule", rule.Index))
	}
	if backend != nil {
		attrs = append(attrs, slog.String("backend", backend.Ref().String()))
	}
	add("endpoint", e.Endpoint, e.Endpoint != "")
	add("attempts", e.Attempts, e.Attempts > 1)
	add("status", e.Status, e.Status != 0)
	add("grpcStatus", e.GRPCStatus, e.GRPCStatus != "")
	add("error", e.Err, e.Err != nil)
	log.LogAttrs(context.Background(), level, message, append(attrs, slog.Duration("duration", e.Duration))...)
}
