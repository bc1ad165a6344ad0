package main

import (
	"bytes"
	"encoding/json"

	"github.com/routekit/routekit/conformance/internal/report"
	"github.com/routekit/routekit/conformance/internal/safe"
	"github.com/routekit/routekit/conformance/internal/term"
)

func (c *call) printJSON(v any) error {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	if err := enc.Encode(v); err != nil {
		return err
	}
	_, err := c.out.Write(safe.JSON(buf.Bytes()))
	return err
}

// orEmpty makes a nil slice print as [] in JSON.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

var plural = report.Plural

func heading(names ...string) (row term.Row) {
	for _, name := range names {
		row = append(row, term.Bold.Of(name))
	}
	return row
}
