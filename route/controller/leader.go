package controller

// The manager has an election of its own, but exits when it loses the Lease. An
// outage of the API server would then take a replica that serves traffic with it.
// So the controller campaigns by itself.

import (
	"context"
	"os"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/leaderelection"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
)

// The timings of Kubernetes' own controllers.
const (
	leaseDuration = 15 * time.Second
	renewDeadline = 10 * time.Second
	retryPeriod   = 2 * time.Second
)

func (c *Controller) newLock(config *rest.Config) (resourcelock.Interface, error) {
	host, err := os.Hostname()
	if err != nil {
		return nil, err
	}
	identity := resourcelock.ResourceLockConfig{Identity: host + "_" + string(uuid.NewUUID())}
	return resourcelock.NewFromKubeconfig(resourcelock.LeasesResourceLock, c.config.LeaseNamespace, c.leaseName(), identity, config, renewDeadline)
}

// campaign runs the writers whenever this replica holds the Lease, until ctx ends.
func (c *Controller) campaign(ctx context.Context, lock resourcelock.Interface) {
	leading := leader.WithLabelValues(c.config.Name)
	var term sync.Mutex // a new term waits for the writes of the last
	lead := func(ctx context.Context) {
		term.Lock()
		defer term.Unlock()
		leading.Set(1)
		defer leading.Set(0)
		c.lead(ctx)
	}
	for ctx.Err() == nil {
		leaderelection.RunOrDie(logr.NewContext(ctx, c.log), leaderelection.LeaderElectionConfig{
			Lock:            lock,
			LeaseDuration:   leaseDuration,
			RenewDeadline:   renewDeadline,
			RetryPeriod:     retryPeriod,
			ReleaseOnCancel: true,
			Callbacks: leaderelection.LeaderCallbacks{
				OnStartedLeading: lead,
				OnStoppedLeading: func() { c.log.Info("not leading") },
			},
		})
	}
}
