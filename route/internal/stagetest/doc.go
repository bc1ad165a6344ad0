// Package stagetest gives the tests of the compiler's stages their objects.
//
// A test writes one object a line, as its key and the rest of its manifest:
//
//	Service/shop/web: {spec: {ports: [{port: 80}]}}
//
// Objects get their defaults and are not validated, as those from a cluster.
// In a Secret or a ConfigMap, CERT and KEY stand for a certificate and its key.
package stagetest
