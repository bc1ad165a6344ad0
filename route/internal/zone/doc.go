// Package zone turns routes into DNS records, by the annotations of external-dns.
//
// Routes are taken oldest first. Each, through each parent that accepts it,
// gives its names the targets that its strategy picks. So whatever a name can
// have only one of (an owner, a CNAME, a TTL) goes to the first route that asks.
//
// A bad annotation is skipped with a warning, and so is any value that would
// make a cluster refuse the DNSEndpoint, which other routes may share.
package zone
