package schema

import (
	"fmt"
	"strings"
)

// DidYouMean returns the end of a message that suggests the known word nearest
// to word, or "" if none is near.
func DidYouMean(word string, known []string) string {
	if near := nearest(word, known); near != "" {
		return fmt.Sprintf("; did you mean %q?", near)
	}
	return ""
}

// nearest returns the known word that word most likely stands for: one within a
// few edits, or else the only one that it is a part of.
func nearest(word string, known []string) string {
	const longest = 64
	if len(word) > longest {
		return ""
	}
	word = strings.ToLower(strings.TrimSpace(word))
	best, fewest := "", max(1, len(word)/3)+1
	var wholes []string
	for _, k := range known {
		lower := strings.ToLower(k)
		if edits := Distance(word, lower); edits < fewest {
			best, fewest = k, edits
		}
		if len(word) >= 4 && strings.Contains(lower, strings.TrimSuffix(word, "s")) {
			wholes = append(wholes, k)
		}
	}
	if best == "" && len(wholes) == 1 {
		return wholes[0]
	}
	return best
}

// Distance returns how many insertions, deletions, replacements and swaps of
// neighbouring bytes turn a into b.
func Distance(a, b string) int {
	older, above, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		older, above, row = above, row, older
		row[0] = i + 1
		for j := range len(b) {
			edits := above[j]
			if a[i] != b[j] {
				edits = 1 + min(above[j], above[j+1], row[j])
			}
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				edits = min(edits, older[j-1]+1)
			}
			row[j+1] = edits
		}
	}
	return row[len(b)]
}
