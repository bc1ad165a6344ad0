// Package jsonyaml writes values as YAML under their JSON names, since routekit's
// types have JSON tags only. [Node] converts a value, and [Encode] prints it.
package jsonyaml
