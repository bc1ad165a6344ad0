//go:build cluster

package cluster

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"sync"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// A kubelet stands in for everything between a Deployment and a ready endpoint.
// It runs in one goroutine, which compares all that it runs with all that should
// run, again and again.
type kubelet struct {
	cluster *Cluster
	client  client.Client
	cache   cache.Cache

	lastIP netip.Addr
	pods   map[client.ObjectKey]*pod
	slices map[client.ObjectKey]*discoveryv1.EndpointSlice
}

func (c *Cluster) startKubelet(t *testing.T) {
	t.Helper()
	objects, err := cache.New(c.Config, cache.Options{})
	check(t, err)
	k := &kubelet{
		cluster: c,
		client:  c.Client,
		cache:   objects,
		lastIP:  netip.MustParseAddr("10.244.0.1"),
		pods:    make(map[client.ObjectKey]*pod),
	}
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		if err := objects.Start(ctx); err != nil {
			t.Errorf("kubelet: %v", err)
		}
	})
	running.Go(func() { k.run(ctx, t) })
	t.Cleanup(func() {
		cancel()
		running.Wait()
		for _, p := range k.pods {
			p.stop()
		}
	})
}

func (k *kubelet) run(ctx context.Context, t *testing.T) {
	k.cache.WaitForCacheSync(ctx)
	var reported string
	for ctx.Err() == nil {
		if err := k.sync(ctx); err != nil && ctx.Err() == nil && err.Error() != reported {
			reported = err.Error()
			t.Logf("kubelet, which will try again: %v", err)
		}
		time.Sleep(20 * time.Millisecond)
	}
}

func (k *kubelet) sync(ctx context.Context) error {
	var deployments appsv1.DeploymentList
	if err := k.cache.List(ctx, &deployments, client.UnsafeDisableDeepCopy); err != nil {
		return err
	}
	var errs []error
	wanted := make(map[client.ObjectKey]bool)
	for _, d := range deployments.Items {
		if d.Namespace == Namespace {
			continue // StartReplica runs the controller
		}
		for i := range *d.Spec.Replicas {
			// The suite strips the last two parts to find the Deployment.
			key := client.ObjectKey{Namespace: d.Namespace, Name: fmt.Sprintf("%s-%.8s-%d", d.Name, d.UID, i)}
			wanted[key] = true
			errs = append(errs, k.create(ctx, key, &d.Spec.Template))
		}
	}
	for key, p := range k.pods {
		if wanted[key] && !k.isDeleted(ctx, key) {
			errs = append(errs, k.start(ctx, p))
		} else {
			errs = append(errs, k.remove(ctx, key))
		}
	}
	errs = append(errs, k.syncSlices(ctx))
	for _, p := range k.pods {
		errs = append(errs, k.reportReady(ctx, p))
	}
	return errors.Join(errs...)
}

func (k *kubelet) create(ctx context.Context, key client.ObjectKey, template *corev1.PodTemplateSpec) error {
	if k.pods[key] != nil {
		return nil
	}
	template = template.DeepCopy()
	object := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name, Labels: template.Labels},
		Spec:       template.Spec,
	}
	object.Spec.NodeName = "local"
	if err := k.client.Create(ctx, object); apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) {
		return nil // its Deployment is about to go too
	} else if err != nil {
		return err
	}
	k.lastIP = k.lastIP.Next()
	k.pods[key] = &pod{object: object, ip: k.lastIP, dir: k.cluster.podDir(key.Namespace, key.Name)}
	return nil
}

// isDeleted reports whether a pod waits for its kubelet to end it. A namespace
// keeps its Deployments until its pods are gone.
func (k *kubelet) isDeleted(ctx context.Context, key client.ObjectKey) bool {
	var object corev1.Pod
	return k.cache.Get(ctx, key, &object, client.UnsafeDisableDeepCopy) == nil && object.DeletionTimestamp != nil
}

// start takes a pod one step towards serving.
func (k *kubelet) start(ctx context.Context, p *pod) error {
	if !p.started {
		// A volume's Secret often comes after its Deployment.
		if err := client.IgnoreNotFound(p.start(ctx, k.cache)); err != nil {
			return fmt.Errorf("starting pod %s: %w", p.object.Name, err)
		}
	}
	p.serving = p.serving || p.started && p.probe()
	return nil
}

func (k *kubelet) reportReady(ctx context.Context, p *pod) error {
	if !p.serving || p.object.Status.Phase == corev1.PodRunning {
		return nil
	}
	object := p.object.DeepCopy()
	object.Status.Phase = corev1.PodRunning
	object.Status.PodIP = p.ip.String()
	object.Status.PodIPs = []corev1.PodIP{{IP: p.ip.String()}}
	object.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
	if err := k.client.Status().Update(ctx, object); err != nil {
		return err
	}
	p.object = object
	return nil
}

func (k *kubelet) remove(ctx context.Context, key client.ObjectKey) error {
	p := k.pods[key]
	if err := client.IgnoreNotFound(k.client.Delete(ctx, p.object, client.GracePeriodSeconds(0))); err != nil {
		return err
	}
	p.stop()
	delete(k.pods, key)
	return nil
}
