package api

// A KnativeRoute is Knative's kind Route: a main host that splits traffic over
// revisions, and one more host for each tag.
type KnativeRoute struct {
	Metadata ObjectMeta         `json:"metadata"`
	Spec     KnativeRouteSpec   `json:"spec"`
	Status   KnativeRouteStatus `json:"status,omitzero"`
}

// KnativeRouteSpec is the spec of a [KnativeRoute].
type KnativeRouteSpec struct {
	Traffic []TrafficTarget `json:"traffic,omitempty"`
}

// A TrafficTarget names a revision, or a Configuration for its latest ready one.
type TrafficTarget struct {
	Tag               string `json:"tag,omitempty"`
	RevisionName      string `json:"revisionName,omitempty"`
	ConfigurationName string `json:"configurationName,omitempty"`
	LatestRevision    *bool  `json:"latestRevision,omitempty"`
	Percent           *int   `json:"percent,omitempty"`
	URL               string `json:"url,omitempty"` // in a status, for a tagged target
}

// KnativeRouteStatus is the status of a [KnativeRoute].
type KnativeRouteStatus struct {
	ObservedGeneration int64           `json:"observedGeneration,omitempty"`
	Conditions         Conditions      `json:"conditions,omitempty"`
	URL                string          `json:"url,omitempty"`
	Address            KnativeAddress  `json:"address,omitzero"`
	Traffic            []TrafficTarget `json:"traffic,omitempty"`
}

// A KnativeAddress is where a [KnativeRoute] is reached from inside the cluster.
type KnativeAddress struct {
	URL string `json:"url,omitempty"`
}

// A KnativeConfiguration is what routing needs of Knative's kind Configuration.
type KnativeConfiguration struct {
	Metadata ObjectMeta                 `json:"metadata"`
	Status   KnativeConfigurationStatus `json:"status,omitzero"`
}

// KnativeConfigurationStatus is the status of a [KnativeConfiguration].
type KnativeConfigurationStatus struct {
	LatestReadyRevisionName string `json:"latestReadyRevisionName,omitempty"`
}

// A KnativeService is what routing needs of Knative's kind Service, from which
// Knative makes a Route and a Configuration of the same name.
type KnativeService struct {
	Metadata ObjectMeta                 `json:"metadata"`
	Spec     KnativeServiceSpec         `json:"spec"`
	Status   KnativeConfigurationStatus `json:"status,omitzero"`
}

// KnativeServiceSpec is the spec of a [KnativeService].
type KnativeServiceSpec struct {
	Template RevisionTemplate `json:"template,omitzero"`

	// Traffic is as in a Route, except that a target without a RevisionName means
	// the latest ready revision. If it is empty, that revision gets everything.
	Traffic []TrafficTarget `json:"traffic,omitempty"`
}

// A RevisionTemplate describes the next revision of a [KnativeService].
type RevisionTemplate struct {
	Metadata struct {
		Name string `json:"name,omitempty"` // if empty, Knative numbers the revision
	} `json:"metadata,omitzero"`
	Spec struct {
		Containers []RevisionContainer `json:"containers,omitempty"`
	} `json:"spec,omitzero"`
}

// A RevisionContainer is one container of a [RevisionTemplate].
type RevisionContainer struct {
	Ports []RevisionPort `json:"ports,omitempty"`
}

// A RevisionPort is the port on which a revision serves.
type RevisionPort struct {
	Name string `json:"name,omitempty"` // the protocol: "http1", the default, or "h2c"
}

// Key implements [Object].
func (o *KnativeService) Key() Key { return o.Metadata.key(GroupKnative, "Service") }

// Meta implements [Object].
func (o *KnativeService) Meta() *ObjectMeta { return &o.Metadata }

// MarshalJSON implements [json.Marshaler].
func (o *KnativeService) MarshalJSON() ([]byte, error) {
	type fields KnativeService
	return marshal(o.Key(), "v1", (*fields)(o))
}
