package target

import "strconv"

// A BackendRef names a backend and one of its ports. In a manifest, an empty
// Group and Kind mean a Service, and an empty Namespace means the namespace of
// the object that holds the reference.
type BackendRef struct {
	Group     string `json:"group,omitempty"`
	Kind      string `json:"kind,omitempty"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
	Port      int    `json:"port,omitempty"`
}

// String returns "namespace/name:port", without the parts that are not set.
func (b BackendRef) String() string {
	s := b.Name
	if b.Namespace != "" {
		s = b.Namespace + "/" + s
	}
	if b.Port != 0 {
		s += ":" + strconv.Itoa(b.Port)
	}
	return s
}
