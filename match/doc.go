// Package match finds the rule that takes a request or a connection.
package match
