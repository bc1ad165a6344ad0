package incr

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// words is a collection with one of everything built on it. A value such as "a1 b2"
// files the member "1" under "a" and the member "2" under "b".
type words struct {
	Engine
	values Collection[string, string]
	length *View[string, int]
	index  *Index[byte, byte]
	set    Set[byte]
	isOdd  *Memo[string, bool]

	computed int // how often the memo's function ran
}

func newWords() *words {
	w := new(words)
	w.values.Equal = strings.EqualFold
	w.length = NewView(&w.values, func(value string) int { return len(value) })
	w.index = NewIndex(&w.values, func(value string, add func(key, member byte)) {
		for word := range strings.FieldsSeq(value) {
			add(word[0], word[1])
		}
	}, cmp.Compare)
	w.set = NewSet(&w.values, func(value string, add func(byte)) { add(value[0]) })
	w.isOdd = NewMemo(&w.Engine, func(t *Task, key string) bool {
		w.computed++
		return len(w.values.Get(t, key))%2 == 1
	})
	return w
}

func (w *words) read(t *Task, what string) string {
	return fmt.Sprint(map[string]func() any{
		"value": func() any { return w.values.Get(t, "x") },
		"view":  func() any { return w.length.Get(t, "x") },
		"memo":  func() any { return w.isOdd.Get(t, "x") },
		"all":   func() any { return string(w.index.All(t, 'a')) },
		"len":   func() any { return w.index.Len(t, 'a') },
		"first": func() any { return w.index.First(t, 'a') },
		"set":   func() any { return w.set.Has(t, 'a') },
	}[what]())
}

var reads = strings.Fields("all first len memo set value view")

func TestOnlyReadersOfAChangedAnswerRunAgain(t *testing.T) {
	w := newWords()
	var ran []string
	stage := NewStage(&w.Engine, func(t *Task, what string) {
		w.read(t, what)
		ran = append(ran, what)
	})
	for _, what := range reads {
		stage.Schedule(what)
		stage.Schedule(what)
	}
	for _, step := range []struct{ name, key, value, want string }{
		{"each scheduled task, once", "x", "", "all first len memo set value view"},
		{"a key that was missing", "x", "a5", "all first len set value view"},
		{"an equal value", "x", "A5", ""},
		{"a member that is there already", "y", "a5", ""},
		{"a later member", "y", "a7", "all len"},
		{"an earlier member", "y", "a1", "all first len"},
		{"another key of the index", "z", "b1", ""},
		{"a value with the same parts", "x", "b5", "all len value"},
		{"a value with other parts", "x", "b5 b6", "memo value view"},
		{"the last member", "y", "", "all first len set"},
		{"a key that is still missing", "y", "", ""},
	} {
		ran = nil
		w.values.Set(step.key, step.value)
		worked := w.Run()
		if slices.Sort(ran); strings.Join(ran, " ") != step.want || worked != (step.want != "") {
			t.Errorf("after %s, Run gave %v and ran %v; want %s", step.name, worked, ran, step.want)
		}
	}
}

func TestTasksSeeWhatAFreshEngineWould(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	w, seen, values := newWords(), map[string]string{}, map[string]string{}
	stage := NewStage(&w.Engine, func(t *Task, what string) { seen[what] = w.read(t, what) })
	for _, what := range reads {
		stage.Schedule(what)
	}
	for step := range 500 {
		for range 1 + random.IntN(3) {
			var list []string
			for range random.IntN(4) {
				list = append(list, fmt.Sprintf("%c%d", 'a'+random.IntN(2), random.IntN(10)))
			}
			key := string(rune('u' + random.IntN(6)))
			values[key] = strings.Join(list, " ")
			w.values.Set(key, values[key])
		}
		w.Run()
		fresh := newWords()
		fresh.Once = true
		var members []byte
		for key, value := range values {
			fresh.values.Set(key, value)
			for word := range strings.FieldsSeq(value) {
				if word[0] == 'a' {
					members = append(members, word[1])
				}
			}
		}
		for _, what := range reads {
			if want := fresh.read(nil, what); seen[what] != want {
				t.Fatalf("step %d: %s is %s, want %s, among %q", step, what, seen[what], want, values)
			}
		}
		slices.Sort(members)
		if want := string(slices.Compact(members)); seen["all"] != want || want != "" && seen["first"] != fmt.Sprint(want[0]) {
			t.Fatalf("step %d: the members are %s and the first is %s, want %s", step, seen["all"], seen["first"], want)
		}
	}
}

func TestStagesRunInOrder(t *testing.T) {
	var e Engine
	var ran []string
	early := NewStage(&e, func(_ *Task, key string) { ran = append(ran, key) })
	middle := NewStage(&e, func(_ *Task, key string) { ran = append(ran, key); early.Schedule("again") })
	late := NewStage(&e, func(_ *Task, key string) { ran = append(ran, key) })
	late.Order = func(keys []string) []string { return slices.Sorted(slices.Values(keys)) }
	late.Schedule("z")
	late.Schedule("y")
	middle.Schedule("m")
	early.Schedule("b")
	early.Schedule("a")
	if e.Run(); strings.Join(ran, " ") != "b a m again y z" {
		t.Errorf("ran %v", ran)
	}
}

func TestAMemoLastsAsLongAsItsReaders(t *testing.T) {
	w, isDone := newWords(), false
	stage := NewStage(&w.Engine, func(t *Task, _ int) {
		if w.isOdd.Get(t, "x"); isDone {
			t.Forget()
		}
	})
	for range 2 {
		stage.Schedule(1)
		stage.Schedule(2)
		w.Run()
	}
	if w.computed != 1 {
		t.Errorf("the function ran %d times, want once", w.computed)
	}
	isDone = true
	stage.Schedule(1)
	stage.Schedule(2)
	w.Run()
	if kept := len(stage.tasks) + len(w.isOdd.results) + len(w.isOdd.stage.tasks) + len(w.values.readers.byKey); kept > 0 {
		t.Errorf("%d tasks, results and dependencies outlive their readers", kept)
	}
}

func TestOnceRecordsNothing(t *testing.T) {
	w := newWords()
	w.Once = true
	stage := NewStage(&w.Engine, func(task *Task, what string) {
		if w.read(task, what); task != nil {
			t.Errorf("%s has a task", what)
		}
		task.Forget()
	})
	for _, what := range reads {
		stage.Schedule(what)
	}
	w.Run()
	if w.values.Set("x", "a1"); w.Run() {
		t.Error("a change made a task due")
	}
}

func Example() {
	var engine Engine
	var prices Collection[string, int]
	stage := NewStage(&engine, func(t *Task, fruit string) { fmt.Println(fruit, prices.Get(t, fruit)) })
	stage.Schedule("apple")
	stage.Schedule("pear")
	engine.Run()

	prices.Set("pear", 3) // only the task that read this key runs again
	engine.Run()
	// Output:
	// apple 0
	// pear 0
	// pear 3
}
