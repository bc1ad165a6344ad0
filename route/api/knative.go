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
