package main

import (
	"context"
	"fmt"
	"hash/crc32"
	"log/slog"
	"os"
	"sync"
	"time"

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

// campaign runs w whenever this replica holds the Lease, until ctx ends.
//
// The manager has an election of its own, but exits when it loses the Lease. An
// outage of the API server would then take a replica that serves traffic with it.
func campaign(ctx context.Context, config *rest.Config, w *writer) error {
	select {
	case <-w.model.ready:
	case <-ctx.Done():
		return nil
	}
	host, err := os.Hostname()
	if err != nil {
		return err
	}
	name := fmt.Sprintf("routekit-%08x", crc32.ChecksumIEEE([]byte(w.controllerName)))
	identity := resourcelock.ResourceLockConfig{Identity: host + "_" + string(uuid.NewUUID())}
	lock, err := resourcelock.NewFromKubeconfig(resourcelock.LeasesResourceLock, w.namespace, name, identity, config, renewDeadline)
	if err != nil {
		return err
	}

	var term sync.Mutex // a new term waits for the writes of the last
	lead := func(ctx context.Context) {
		term.Lock()
		defer term.Unlock()
		leader.Set(1)
		defer leader.Set(0)
		w.run(ctx)
	}
	for ctx.Err() == nil {
		leaderelection.RunOrDie(ctx, leaderelection.LeaderElectionConfig{
			Lock:            lock,
			LeaseDuration:   leaseDuration,
			RenewDeadline:   renewDeadline,
			RetryPeriod:     retryPeriod,
			ReleaseOnCancel: true,
			Callbacks: leaderelection.LeaderCallbacks{
				OnStartedLeading: lead,
				OnStoppedLeading: func() { slog.Info("not leading") },
			},
		})
	}
	return nil
}
