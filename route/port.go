package route

import "github.com/routekit/routekit/match"

// A port holds the listeners on one port number.
type port struct {
	byHost   *match.ConnTree[*Listener] // HTTP, or HTTPS and TLS
	only     *Listener                  // set if byHost has no listener with a hostname
	tcp, udp *Listener
}

// closedPort stands for every port that has no listener.
var closedPort port

// A portTable finds a port by three parts of its number. A copy of the table is a
// snapshot, since set writes only to new nodes.
type portTable struct {
	root *[64]*[32]*[32]*port
}

func (t portTable) get(number int) *port {
	if n := uint(number); t.root != nil && n < 1<<16 {
		if branch := t.root[n>>10]; branch != nil {
			if leaf := branch[n>>5%32]; leaf != nil && leaf[n%32] != nil {
				return leaf[n%32]
			}
		}
	}
	return &closedPort
}

func (t *portTable) set(number int, p *port) {
	branch := &renew(&t.root)[number>>10]
	leaf := &renew(branch)[number>>5%32]
	renew(leaf)[number%32] = p
}

// renew points node at a copy of itself, or at a zero value if it is nil.
func renew[T any](node **T) *T {
	fresh := new(T)
	if *node != nil {
		*fresh = **node
	}
	*node = fresh
	return fresh
}
