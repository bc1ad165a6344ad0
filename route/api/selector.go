package api

import "slices"

// A LabelSelector selects the objects whose labels meet all its requirements.
type LabelSelector struct {
	MatchLabels      map[string]string  `json:"matchLabels,omitempty"`
	MatchExpressions []LabelRequirement `json:"matchExpressions,omitempty"`
}

// A LabelRequirement is a condition on one label.
type LabelRequirement struct {
	Key      string   `json:"key"`
	Operator string   `json:"operator"` // In, NotIn, Exists or DoesNotExist
	Values   []string `json:"values,omitempty"`
}

// Matches reports whether s selects an object with these labels. An empty
// selector selects everything. A nil or malformed one selects nothing.
func (s *LabelSelector) Matches(labels map[string]string) bool {
	if s == nil {
		return false
	}
	for key, want := range s.MatchLabels {
		if got, ok := labels[key]; !ok || got != want {
			return false
		}
	}
	for _, r := range s.MatchExpressions {
		if !r.matches(labels) {
			return false
		}
	}
	return true
}

func (r LabelRequirement) matches(labels map[string]string) bool {
	value, exists := labels[r.Key]
	listed := exists && slices.Contains(r.Values, value)
	switch r.Operator {
	case "In":
		return listed
	case "NotIn":
		return len(r.Values) > 0 && !listed
	case "Exists":
		return len(r.Values) == 0 && exists
	case "DoesNotExist":
		return len(r.Values) == 0 && !exists
	}
	return false
}
