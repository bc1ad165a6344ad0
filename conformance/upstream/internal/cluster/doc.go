// Package cluster runs just enough Kubernetes for routekit's tests, as plain
// processes in a network namespace.
//
// The API server, etcd, the namespace controller and the garbage collector are
// the real ones, and so is the controller under test, which runs with its
// shipped service account. The rest are stand-ins:
//
//   - a kubelet, which runs each replica of a Deployment as a local process
//     and serves its log
//   - the controller that lists those pods in EndpointSlices
//
// Neither of them reads or writes a Gateway API object.
package cluster
