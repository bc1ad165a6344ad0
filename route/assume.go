package route

// A tool reads only a part of a cluster's objects, and knows only some of their kinds.
// The options in this file widen and narrow what [AssumeMissing] then takes for granted.

// AssumeUnknownKinds widens [AssumeMissing], and does nothing without it. A backend of a
// vendor's kind is then taken to work. A parent of such a kind, or a mesh's Service, gives
// a notice among [Table.Problems] in place of an error. Statuses still refuse that parent.
func AssumeUnknownKinds() Option {
	return func(o *options) { o.limits.UnknownKinds = true }
}

// RequireKinds narrows [AssumeMissing], so that it assumes nothing of objects of these
// kinds. A kind is spelled as in a manifest, such as "Gateway", in any letter case.
func RequireKinds(kinds ...string) Option {
	return func(o *options) { o.limits.Required = append(o.limits.Required, kinds...) }
}
