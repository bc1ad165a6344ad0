// Package dataplane turns a compiled Gateway into plain data, for a translator that
// configures another proxy, such as HAProxy, NGINX, Envoy or a cloud's load balancer.
//
// [Export] returns a [Gateway]. Its ports hold listeners, its listeners hold hosts,
// and each host gives its rules in order. The first rule that matches wins, and its
// steps say exactly what to do. Precedence, listener isolation, defaults and broken
// references are all settled, so a translator needs to know nothing of Gateway API.
// The comment on [Gateway] follows a request from its port to its backend.
//
// Backends, certificates and authorities are listed once, and everything else refers
// to them by name. Two things are kept apart. A private key comes from
// [Certificate.PrivateKey], and a backend's addresses from [Backend.Ready].
//
// Each host, backend, certificate and authority has a hash, so a translator can send
// only those that have changed. To also export only those, keep an [Exporter].
//
// A translator must not drop what its proxy cannot do, since the route's status would
// still say Accepted. Compile with route.WithoutFeatures instead. Rules that need such
// a feature then fail closed, and say why in their status.
//
// A [Document] holds Gateways as JSON, for translators in other languages.
// [Schema] describes it.
package dataplane
