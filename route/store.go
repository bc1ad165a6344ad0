package route

import "github.com/routekit/routekit/route/api"

// store sets or, given nil, removes one of the caller's objects.
func (c *Compiler) store(key api.Key, object api.Object) {
	old := c.object(key)
	if object == nil {
		c.objects.Delete(key)
	} else {
		c.objects.Set(key, object)
	}
	c.replace(key, old, c.object(key))
	c.touchSubroutes(key)
}

// object returns the object that is compiled under key, or nil.
func (c *Compiler) object(key api.Key) api.Object {
	if generated, ok := c.subroutes.generated[key]; ok {
		return generated
	}
	return c.objects.Get(key)
}

// replace schedules the work that follows when one object takes the place of
// another. Either may be nil.
func (c *Compiler) replace(key api.Key, old, current api.Object) {
	c.touch(fact{key, content})
	delete(c.keyPairs, key)
	c.file(key, old, func(list fact) {
		if delete(c.lists[list], key); len(c.lists[list]) == 0 {
			delete(c.lists, list)
		}
		c.touch(list)
	})
	c.file(key, current, func(list fact) {
		members := c.lists[list]
		members.add(key)
		c.lists[list] = members
		c.touch(list)
	})
}

// file schedules the tasks that an object brings, and calls update with each
// list that it belongs in.
func (c *Compiler) file(key api.Key, object api.Object, update func(list fact)) {
	switch object := object.(type) {
	case *api.GatewayClass, *api.Custom:
		c.schedule(classStage, key)
	case *api.Gateway:
		c.schedule(gatewayStage, key)
	case *api.ListenerSet:
		gateway := object.Spec.ParentRef.Key(key.Namespace)
		c.schedule(gatewayStage, gateway)
		update(fact{gateway, setsOn})
	case *api.ReferenceGrant:
		update(fact{namespaceKey(key.Namespace), grantsIn})
	case *api.KnativeRoute, *api.KnativeService:
		update(fact{namespaceKey(key.Namespace), subroutesIn})
	case *api.BackendTLSPolicy, *api.XBackendTrafficPolicy:
		c.schedule(policyStage, key)
		for _, ref := range targetsOf(object) {
			update(fact{targetKey(ref, key.Namespace), policiesOn})
		}
	default:
		spec, isRoute := specOf(object)
		if !isRoute {
			return
		}
		c.schedule(routeStage, key)
		if c.options.assume {
			for _, ref := range spec.common.ParentRefs {
				c.fileAssumable(ref.Key(key.Namespace), update)
			}
		}
	}
}

func (c *Compiler) fileAssumable(parent api.Key, update func(list fact)) {
	if !isGateway(parent) {
		return
	}
	update(fact{parent, routesOn})
	if c.objects.Get(parent) == nil {
		c.schedule(gatewayStage, parent)
	}
}
