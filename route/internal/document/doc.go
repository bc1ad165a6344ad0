// Package document turns YAML and JSON text into trees that remember where
// each value was written. It knows nothing of any kind's fields.
//
// [Split] cuts a stream into chunks that can be parsed independently, and
// refuses an oversized document without reading the rest of it. [Parse] turns
// one document of a chunk into a tree of [Node] values, with aliases and merge
// keys expanded and scalars typed as kubectl types them.
//
// A fault that only matters if the value is used, such as a repeated key, stays
// in the tree. So a document of a foreign kind fails only on its syntax.
//
// No message quotes the text, since that may be a Secret.
package document
