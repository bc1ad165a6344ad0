package controller

// These are the writes that the jobs share. None of them touches an object that
// someone else made under the same name.

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/dynamic"

	"github.com/routekit/routekit/route/api"
)

const (
	fieldManager = "routekit"
	// controllerAnnotation marks the objects that a controller made, by its name.
	controllerAnnotation = "routekit/controller"
)

// prepare returns the client for an object, and the object as that client takes
// it. It relies on routekit's objects having Kubernetes' JSON.
func (c *Controller) prepare(key api.Key, o any) (dynamic.ResourceInterface, *unstructured.Unstructured, error) {
	resource, err := c.store.resource(key)
	if err != nil {
		return nil, nil, err
	}
	data, err := json.Marshal(o)
	if err != nil {
		return nil, nil, err
	}
	u := new(unstructured.Unstructured)
	if err := json.Unmarshal(data, &u.Object); err != nil {
		return nil, nil, err
	}
	u.SetGroupVersionKind(resource.GroupVersion().WithKind(key.Kind))
	return c.writer.Resource(resource).Namespace(key.Namespace), u, nil
}

// delete deletes an object, unless it has changed since the store saw it.
func (c *Controller) delete(ctx context.Context, o api.Object) error {
	key, meta := o.Key(), o.Meta()
	resource, err := c.store.resource(key)
	if err != nil || !meta.DeletionTimestamp.IsZero() {
		return err
	}
	unchanged := metav1.DeleteOptions{Preconditions: &metav1.Preconditions{ResourceVersion: &meta.ResourceVersion}}
	return c.writer.Resource(resource).Namespace(key.Namespace).Delete(ctx, key.Name, unchanged)
}

func (c *Controller) owns(o api.Object) bool {
	return o != nil && o.Meta().Annotations[controllerAnnotation] == c.config.Name
}

// ensure applies an object, unless the stored one has its metadata and passes
// sameSpec.
func (c *Controller) ensure(ctx context.Context, o api.Object, sameSpec func(stored api.Object) bool) error {
	stored, _ := c.store.get(o.Key())
	switch {
	case stored.parsed == nil:
	case !c.owns(stored.parsed):
		return fmt.Errorf("%s belongs to someone else", o.Key())
	case hasMetadata(stored.parsed.Meta(), o.Meta()) && sameSpec(stored.parsed):
		return nil
	}
	client, u, err := c.prepare(o.Key(), o)
	if err == nil {
		_, err = client.Apply(ctx, u.GetName(), u, metav1.ApplyOptions{FieldManager: fieldManager, Force: true})
	}
	return err
}

// withdraw deletes the object with a key, if it exists and is ours.
func (c *Controller) withdraw(ctx context.Context, key api.Key) error {
	if stored, _ := c.store.get(key); c.owns(stored.parsed) {
		return c.delete(ctx, stored.parsed)
	}
	return nil
}

func hasMetadata(stored, wanted *api.ObjectMeta) bool {
	has := func(set, subset map[string]string) bool { return labels.Equals(set, labels.Merge(set, subset)) }
	return has(stored.Labels, wanted.Labels) && has(stored.Annotations, wanted.Annotations) &&
		slices.Contains(stored.OwnerReferences, wanted.OwnerReferences[0])
}

// ownedBy returns the reference that has Kubernetes delete an object with its owner.
func (c *Controller) ownedBy(owner api.Object) []api.OwnerRef {
	key := owner.Key()
	resource, _ := c.store.resource(key) // the owner came through a watch
	return []api.OwnerRef{{APIVersion: resource.GroupVersion().String(), Kind: key.Kind, Name: key.Name, UID: owner.Meta().UID, Controller: true}}
}

func ownerName(o api.Object, group, kind string) string {
	for _, ref := range o.Meta().OwnerReferences {
		if ref.Kind == kind && strings.HasPrefix(ref.APIVersion, group+"/") {
			return ref.Name
		}
	}
	return ""
}
