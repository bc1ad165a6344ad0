package main

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/routekit/routekit/route/api"
)

// statusTrigger also fires when only an object's stored status has changed, so
// that one that someone overwrote is put right.
func statusTrigger(changed api.Object) (api.Key, bool) {
	key := changed.Key()
	return key, key.Group == api.GroupGateway || key.Group == api.GroupExperimental
}

func (w *writer) syncStatus(ctx context.Context, key api.Key) error {
	o, table := w.model.get(key)
	if o.parsed == nil {
		return nil
	}
	return w.writeStatus(ctx, o, table.Status(key))
}

// writeStatus carries the resource version that the merge saw, so it cannot undo
// another controller's write.
func (w *writer) writeStatus(ctx context.Context, o object, computed api.Status) error {
	merged, changed := api.MergeStatus(o.parsed, computed, w.controllerName, time.Now())
	if !changed {
		return nil
	}
	status, err := runtime.DefaultUnstructuredConverter.ToUnstructured(merged)
	if err != nil {
		return err
	}
	updated := o.raw.DeepCopy()
	updated.Object["status"] = status
	return w.client.Status().Update(ctx, updated)
}
