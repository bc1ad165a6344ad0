package route

import "strings"

// SpeaksHTTP2 reports whether the backend's appProtocol asks for HTTP/2. Beside the
// standard kubernetes.io/h2c, it knows h2c, http2 and grpc, which service meshes
// made common. Like all service names, they may have any letter case.
func (b *Backend) SpeaksHTTP2() bool {
	switch strings.ToLower(b.AppProtocol()) {
	case "kubernetes.io/h2c", "h2c", "http2", "grpc":
		return true
	}
	return false
}
