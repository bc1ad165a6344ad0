package interpret

import "net/netip"

// A Gateway is decoded from the JSON of one. Names in JSON match in any letter case.
type Gateway struct {
	Requests struct {
		KeepSlashes                bool
		InvalidPath, AmbiguousPath string
		TrustedProxies             []netip.Prefix
	}
	Ports []struct {
		Number    int
		Protocol  string
		Listeners []*listener
	}
	Backends []struct {
		Name string
		Ref  struct {
			Namespace, Name string
			Port            int
		}
	}

	// Evaluate runs an expression. It is for the caller to set.
	Evaluate func(language, source string, r *Request) (holds, gaveUp bool) `json:"-"`
}

type listener struct {
	Name, Protocol, Hostname string
	Steps                    []step
	Hosts                    []*host
}

type host struct {
	Hostname  string
	Rules     []*rule
	Fallbacks []string
}

type rule struct {
	Source struct {
		Route string
		Rule  int
	}
	Match struct {
		Path                    text
		Method, Scheme          string
		Headers, Query, Cookies []text
		Expression              *struct{ Language, Source string }
		Addresses               struct{ Source, Destination netip.Prefix }
	}
	Guard, AnswersPreflights bool
	Broken                   string
	Steps                    []step
	Targets                  []struct {
		Weight  int
		Backend string
		Steps   []step
	}
}

type text struct {
	Name, Type, Value string
	Values            []string
}

type step struct {
	Type, Host string
	Edits      []edit
	Path       *pathChange
	CORS       struct {
		Origins, ExposeHeaders, AllowMethods, AllowHeaders string
		Credentials                                        bool
		MaxAge                                             int
	}
	Auth     struct{ CopyHeaders []string }
	Redirect redirect
	Response struct {
		Status            int
		ContentType, Body string
	}
	Mirror mirror
}

type edit struct{ Op, Name, Value, Pair string }

type pathChange struct{ Full, CutPrefix, AddPrefix string }

type redirect struct {
	Status, Port                                   int
	Scheme, Hostname, Suffix                       string
	Path                                           *pathChange
	DropQuery, UnlessHTTPS, ProxyScheme, ProxyPort bool
}

type mirror struct {
	Backend                string
	Numerator, Denominator int
}
