package main

import (
	"cmp"
	"runtime"
	"runtime/debug"
)

var versionCommand = &command{
	name:     "version",
	summary:  "Print the version",
	examples: "routekit version",
	setUp:    func(c *call, _ *flagSet) func([]string) error { return c.version },
}

func (c *call) version(args []string) error {
	if len(args) > 0 {
		return usagef("version takes no arguments")
	}
	v := struct {
		Version    string `json:"version"`
		GatewayAPI string `json:"gatewayAPI"`
		Go         string `json:"go"`
	}{toolVersion(), "v1.7.1", runtime.Version()}
	if c.format == "json" {
		return c.printJSON(v)
	}
	c.out.Linef("routekit %s (Gateway API %s, %s)", v.Version, v.GatewayAPI, v.Go)
	return nil
}

func toolVersion() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return "(devel)"
	}
	return cmp.Or(info.Main.Version, "(devel)")
}
