package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"github.com/routekit/routekit/conformance/internal/safe"
	"github.com/routekit/routekit/route/api"
)

// The parts of SARIF 2.1.0 that a check needs.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver struct {
				Name    string      `json:"name"`
				Version string      `json:"version"`
				Rules   []sarifRule `json:"rules"`
			} `json:"driver"`
		} `json:"tool"`
		ColumnKind string        `json:"columnKind"`
		Results    []sarifResult `json:"results"`
	}
	sarifRule struct {
		ID               api.Code  `json:"id"`
		ShortDescription sarifText `json:"shortDescription"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifResult struct {
		RuleID    api.Code        `json:"ruleId"`
		RuleIndex int             `json:"ruleIndex"`
		Level     string          `json:"level"`
		Message   sarifText       `json:"message"`
		Locations []sarifLocation `json:"locations"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				StartLine   int `json:"startLine,omitempty"`
				StartColumn int `json:"startColumn,omitempty"`
			} `json:"region,omitzero"`
		} `json:"physicalLocation"`
	}
)

var sarifLevels = map[api.Severity]string{api.SeverityError: "error", api.SeverityWarning: "warning", api.SeverityNotice: "note"}

// In SARIF's plain text, [text](target) is a link and {0} a placeholder. A pair
// of brackets alone, as in a field's path, is neither.
var escapeSARIF = strings.NewReplacer("](", `\](`, "{", "{{", "}", "}}", "##[", `##\[`)

// SARIF returns a log with a result for each finding. Paths are as for [Check.GitHub].
func (c *Check) SARIF(top, toolVersion string) ([]byte, error) {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	driver := &run.Tool.Driver
	driver.Name, driver.Version = "routekit", toolVersion
	for _, code := range Codes {
		driver.Rules = append(driver.Rules, sarifRule{code.Name, sarifText{strings.ToUpper(code.Meaning[:1]) + code.Meaning[1:]}})
	}
	for _, f := range c.Findings {
		var at sarifLocation
		// GitHub refuses a result without a place, so one about the whole input gets the top folder.
		file := url.URL{Path: cmp.Or(pathFrom(top, f.File), ".")}
		if strings.HasPrefix(file.Path, "/") {
			file.Scheme = "file"
		}
		if at.Physical.Artifact.URI = file.String(); file.Path != "." && f.Line > 0 {
			at.Physical.Region.StartLine, at.Physical.Region.StartColumn = f.Line, f.Column
		}
		rule := slices.IndexFunc(Codes, func(code Code) bool { return code.Name == f.Code })
		run.Results = append(run.Results, sarifResult{f.Code, rule, sarifLevels[f.Severity], sarifText{escapeSARIF.Replace(f.What())}, []sarifLocation{at}})
	}
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetIndent("", "  ")
	err := enc.Encode(sarifLog{"https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json", "2.1.0", []sarifRun{run}})
	return safe.JSON(buf.Bytes()), err
}
