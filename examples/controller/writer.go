package main

import (
	"context"
	"encoding/json"
	"log/slog"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/routekit/routekit/route/api"
)

// A writer makes the cluster agree with the model. Only the leader runs one.
type writer struct {
	client client.Client
	model  *model
	options
}

// A job is one kind of write, with a queue of its own.
type job struct {
	name    string
	trigger func(changed api.Object) (api.Key, bool)
	sync    func(context.Context, api.Key) error
}

// run does the jobs until ctx ends.
func (w *writer) run(ctx context.Context) {
	jobs := []job{
		{"status", statusTrigger, w.syncStatus},
		{"services", serviceTrigger, w.syncService},
	}
	if w.knative {
		jobs = append(jobs, job{"knative", knativeTrigger, w.syncKnative})
	}
	var running sync.WaitGroup
	for _, j := range jobs {
		running.Go(func() {
			if err := w.runJob(ctx, j); err != nil {
				slog.Error("not running", "job", j.name, "error", err)
			}
		})
	}
	running.Wait()
}

func (w *writer) runJob(ctx context.Context, j job) error {
	c, err := controller.NewTypedUnmanaged(j.name, controller.TypedOptions[api.Key]{
		Logger:                  ctrl.Log,
		SkipNameValidation:      new(true), // each term as leader makes the same jobs
		MaxConcurrentReconciles: 4,
		Reconciler: reconcile.TypedFunc[api.Key](func(ctx context.Context, key api.Key) (reconcile.Result, error) {
			err := j.sync(ctx, key)
			if apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) || apierrors.IsNotFound(err) {
				// The model is behind, which is no fault. Its next
				// batch normally brings the key back much sooner.
				return reconcile.Result{RequeueAfter: 5 * time.Second}, nil
			}
			return reconcile.Result{}, err
		}),
	})
	if err != nil {
		return err
	}
	err = c.Watch(source.TypedFunc[api.Key](func(ctx context.Context, queue workqueue.TypedRateLimitingInterface[api.Key]) error {
		w.model.subscribe(ctx, func(changed api.Object) {
			if key, ok := j.trigger(changed); ok {
				queue.Add(key)
			}
		})
		return nil
	}))
	if err != nil {
		return err
	}
	return c.Start(ctx)
}

// toUnstructured relies on routekit's objects having Kubernetes' JSON.
func toUnstructured(o api.Object) (*unstructured.Unstructured, error) {
	data, err := json.Marshal(o)
	if err != nil {
		return nil, err
	}
	u := new(unstructured.Unstructured)
	return u, u.UnmarshalJSON(data)
}

// delete deletes an object, unless it has changed since the model saw it.
func (w *writer) delete(ctx context.Context, o api.Object) error {
	u, err := toUnstructured(o)
	if err != nil {
		return err
	}
	return w.client.Delete(ctx, u, client.Preconditions{ResourceVersion: &o.Meta().ResourceVersion})
}
