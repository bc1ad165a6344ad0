package main

import (
	"flag"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// A flagSet is a [flag.FlagSet] with the habits of kubectl and curl: short and
// long names, flags after arguments, and values joined to a short name.
type flagSet struct {
	set  *flag.FlagSet
	docs []flagDoc
}

type flagDoc struct {
	Flag string `json:"flag"`
	Help string `json:"help"`
}

func newFlagSet() *flagSet {
	set := flag.NewFlagSet("", flag.ContinueOnError)
	set.SetOutput(io.Discard)
	return &flagSet{set: set}
}

// add declares a flag under names such as "f, filename". Without the name of a
// value, it is a switch.
func (f *flagSet) add(names, value, help string, set func(string) error) {
	var spellings []string
	for name := range strings.SplitSeq(names, ", ") {
		if value == "" {
			f.set.BoolFunc(name, "", set)
		} else {
			f.set.Func(name, "", set)
		}
		spellings = append(spellings, strings.Repeat("-", min(len(name), 2))+name)
	}
	f.docs = append(f.docs, flagDoc{strings.TrimSpace(strings.Join(spellings, ", ") + " " + value), help})
}

func (f *flagSet) bool(p *bool, names, help string) {
	f.add(names, "", help, func(s string) (err error) { *p, err = strconv.ParseBool(s); return err })
}

func (f *flagSet) string(p *string, names, value, help string) {
	f.add(names, value, help, func(s string) error { *p = s; return nil })
}

// list declares a flag that repeats and takes values separated by commas.
func (f *flagSet) list(p *[]string, names, value, help string) {
	f.add(names, value, help, func(s string) error { *p = append(*p, strings.Split(s, ",")...); return nil })
}

func (f *flagSet) choice(p *string, names, value, help string, choices ...string) {
	last := len(choices) - 1
	list := strings.Join(choices[:last], ", ") + " or " + choices[last]
	f.add(names, value, help+" "+list, func(s string) error {
		if !slices.Contains(choices, s) {
			return fmt.Errorf("want %s", list)
		}
		*p = s
		return nil
	})
}

// parse sets the flags among args and returns the rest.
func (f *flagSet) parse(args []string) (rest []string, err error) {
	var flags []string
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		switch {
		case arg == "--":
			rest, args = append(rest, args...), nil
		case !isFlag(arg):
			rest = append(rest, arg)
		case f.takesValue(strings.TrimLeft(arg, "-")) && len(args) > 0:
			flags, args = append(flags, arg, args[0]), args[1:]
		case f.isJoined(arg):
			flags = append(flags, arg[:2], arg[2:])
		default:
			flags = append(flags, arg)
		}
	}
	return rest, f.set.Parse(flags)
}

func isFlag(arg string) bool { return len(arg) > 1 && arg[0] == '-' }

func (f *flagSet) takesValue(name string) bool {
	found := f.set.Lookup(name)
	if found == nil {
		return false
	}
	_, isSwitch := found.Value.(interface{ IsBoolFlag() bool })
	return !isSwitch
}

// isJoined reports whether arg is like -ojson or -XPOST.
func (f *flagSet) isJoined(arg string) bool {
	name, _, _ := strings.Cut(arg[1:], "=")
	return f.set.Lookup(name) == nil && f.takesValue(arg[1:2])
}

// splitCommand takes the name of the command out of args. Flags may precede it.
func splitCommand(args []string) (name string, rest []string) {
	for i := 0; i < len(args); i++ {
		if !isFlag(args[i]) {
			return args[i], slices.Delete(slices.Clone(args), i, i+1)
		}
		if slices.ContainsFunc(commands(), func(cmd *command) bool {
			flags, _ := new(call).declare(cmd)
			return flags.takesValue(strings.TrimLeft(args[i], "-"))
		}) {
			i++
		}
	}
	for i, arg := range args {
		switch strings.TrimLeft(arg, "-") {
		case "version":
			return "version", slices.Delete(slices.Clone(args), i, i+1)
		case "h", "help":
			return "help", slices.Delete(slices.Clone(args), i, i+1)
		}
	}
	return "", args
}
