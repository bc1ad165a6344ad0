package controller

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/go-logr/logr"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/routekit/routekit/route/api"
)

// A Controller runs for as long as the manager that [Add] added it to.
type Controller struct {
	config Config
	log    logr.Logger
	inbox  inbox // what has changed since the last batch
	store  store // what is being served

	question question

	servesTrustBundles atomic.Bool // as discovery last found

	// Each has a rate limit of its own, so that writes delay nothing else.
	discovery               *discovery.DiscoveryClient
	reader, writer, members dynamic.Interface
}

// Add adds a controller to mgr, with a readiness check that passes once the
// first table has been given to Serve. The controller runs on every replica.
// It does not use the manager's cache or scheme.
func Add(mgr manager.Manager, config Config) (*Controller, error) {
	if mgr == nil {
		return nil, errors.New("controller: the manager is nil")
	}
	config, err := config.withDefaults()
	if err != nil {
		return nil, fmt.Errorf("controller: %w", err)
	}
	c := &Controller{config: config, log: mgr.GetLogger().WithName("routekit")}
	c.inbox.wake = make(chan struct{}, 1)
	c.question.asked = make(chan struct{}, 1)
	c.store.init()

	var errs [4]error
	c.discovery, errs[0] = discovery.NewDiscoveryClientForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	c.reader, errs[1] = dynamic.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	c.writer, errs[2] = dynamic.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	c.members, errs[3] = dynamic.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err := errors.Join(errs[:]...); err != nil {
		return nil, fmt.Errorf("controller: %w", err)
	}
	lock, err := c.newLock(mgr.GetConfig())
	if err == nil {
		err = mgr.AddReadyzCheck(c.leaseName(), c.checkReady)
	}
	if err == nil {
		err = mgr.Add(everyReplica(func(ctx context.Context) error {
			c.run(logr.NewContext(ctx, c.log), func() { c.campaign(ctx, lock) })
			return nil
		}))
	}
	if err != nil {
		return nil, fmt.Errorf("controller: %w", err)
	}
	return c, nil
}

// Recompile has objects compiled again although they have not changed. Call it
// when a function in Options would now answer otherwise for them, as when a
// Gateway's load balancer has come up. It does not block, and any goroutine may
// call it. Keys given from within Observe join the batch that is being observed.
func (c *Controller) Recompile(keys ...api.Key) {
	c.inbox.recompile(keys)
}

// everyReplica is a runnable that does not wait for the manager's election.
type everyReplica func(context.Context) error

func (run everyReplica) Start(ctx context.Context) error { return run(ctx) }
func (everyReplica) NeedLeaderElection() bool            { return false }

// run returns when ctx has ended and all that it started has stopped.
func (c *Controller) run(ctx context.Context, campaign func()) {
	var running sync.WaitGroup
	defer running.Wait()
	if c.config.Ready != nil {
		// The leader must know of a replica before that can serve anything.
		member := &member{Controller: c}
		if !member.join(ctx) {
			return
		}
		running.Go(func() { member.run(ctx) })
	}
	var listed sync.WaitGroup
	for _, kind := range c.config.watchedKinds() {
		listed.Add(1)
		running.Go(func() { c.watch(ctx, kind, sync.OnceFunc(listed.Done)) })
	}
	if listed.Wait(); ctx.Err() != nil {
		return
	}
	s := newServer(c)
	s.step()
	running.Go(campaign)
	s.run(ctx)
}

func (c *Controller) checkReady(*http.Request) error {
	if c.store.current().table == nil {
		return errors.New("still reading the cluster")
	}
	return nil
}

// leaseName is a digest, since a controller's name is no name for an object.
func (c *Controller) leaseName() string {
	return fmt.Sprintf("routekit-%08x", crc32.ChecksumIEEE([]byte(c.config.Name)))
}
