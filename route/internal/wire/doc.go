// Package wire holds the last changes that a request undergoes on its way to a
// backend. Package proxy makes them and route.Gateway.Outcome predicts them, so
// both call this package and cannot disagree.
package wire
