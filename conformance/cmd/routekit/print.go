package main

import (
	"bytes"
	"encoding/json"
	"strconv"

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

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

func heading(names ...string) (row term.Row) {
	for _, name := range names {
		row = append(row, term.Bold.Of(name))
	}
	return row
}
