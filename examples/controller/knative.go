package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"sigs.k8s.io/yaml"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/subroute"
)

// knativeTrigger has one key for everything: Routes compete for names and hosts,
// so they are planned together.
func knativeTrigger(changed api.Object) (api.Key, bool) {
	return api.Key{}, knativeReads(changed)
}

func knativeReads(o api.Object) bool {
	switch o := o.(type) {
	case *api.KnativeRoute, *api.KnativeConfiguration, *api.Service, *api.HTTPRoute, *api.Gateway:
		return true
	case *api.ConfigMap:
		return o.Metadata.Namespace == subroute.SettingsNamespace
	case *api.EndpointSlice:
		return ownerName(o, api.GroupKnative, "Route") != ""
	}
	return false
}

func (w *writer) syncKnative(ctx context.Context, _ api.Key) error {
	objects, table := w.model.list(knativeReads)
	settings, problems := subroute.ReadSettings(objects, func(data []byte, v any) error { return yaml.Unmarshal(data, v) })
	for _, problem := range problems {
		slog.Warn("reading Knative's settings", "problem", problem)
	}
	var errs []error
	for _, plan := range subroute.Expand(objects, settings, subroute.Options{}) {
		if err := w.carryOut(ctx, plan, table); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", plan.Route.Key(), err))
		}
	}
	return errors.Join(errs...)
}

func (w *writer) carryOut(ctx context.Context, plan *subroute.Plan, table *route.Table) error {
	steps := plan.Steps(table.Status)
	for _, step := range steps {
		if err := w.take(ctx, step); err != nil {
			return fmt.Errorf("%s: %w", step, err)
		}
	}
	// Each step comes back as a change. The status waits for that, and so
	// speaks of HTTPRoutes that are being served.
	if o, _ := w.model.get(plan.Route.Key()); len(steps) == 0 && o.parsed == plan.Route {
		return w.writeStatus(ctx, o, plan.Status(table.Status))
	}
	return nil
}

func (w *writer) take(ctx context.Context, step subroute.Step) error {
	if step.Op == subroute.Delete {
		return w.delete(ctx, step.Object)
	}
	u, err := toUnstructured(step.Object)
	if err != nil {
		return err
	}
	if step.Op == subroute.Create {
		return w.client.Create(ctx, u)
	}
	// Keep the metadata that routekit's types have no fields for.
	if stored, _ := w.model.get(step.Object.Key()); stored.raw != nil {
		u.Object["metadata"] = stored.raw.DeepCopy().Object["metadata"]
		u.SetResourceVersion(step.Object.Meta().ResourceVersion)
	}
	return w.client.Update(ctx, u)
}
