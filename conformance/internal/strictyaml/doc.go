// Package strictyaml reads a YAML document by walking it, and reports every
// value of the wrong shape with its line, column and path.
//
// yaml.v3's own strict mode stops at a custom unmarshaler and cannot tell null
// from absent, and test files need both.
package strictyaml
