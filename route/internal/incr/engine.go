package incr

import "slices"

// An Engine runs stages in the order in which they were made. The zero value is
// ready to use. It is for one goroutine at a time.
type Engine struct {
	// Once promises that no input changes after Run. Tasks are then nil, and
	// record nothing.
	Once bool

	stages []batcher
}

// A batcher is a Stage of any type of key.
type batcher interface {
	runBatch() (ran bool)
}

// Run runs tasks until none is due, and reports whether there were any. It always
// takes the earliest stage that has work.
func (e *Engine) Run() (ran bool) {
	for slices.ContainsFunc(e.stages, batcher.runBatch) {
		ran = true
	}
	return ran
}

// A Stage is one kind of work, which is done for one key at a time.
type Stage[K comparable] struct {
	// Order, if set, returns the keys that are due in the order in which to run
	// them. Otherwise they run in order of arrival, which is often their order in
	// memory too.
	Order func([]K) []K

	engine *Engine
	run    func(*Task, K)
	due    Map[K, struct{}]
	tasks  map[K]*Task // those that have read something
}

// NewStage adds a stage after all that e has.
func NewStage[K comparable](e *Engine, run func(t *Task, key K)) *Stage[K] {
	return newStageAt(len(e.stages), e, run)
}

func newStageAt[K comparable](position int, e *Engine, run func(*Task, K)) *Stage[K] {
	s := &Stage[K]{engine: e, run: run, tasks: map[K]*Task{}}
	e.stages = slices.Insert(e.stages, position, batcher(s))
	return s
}

// Schedule makes the task for key due. It runs once, however often it is scheduled.
func (s *Stage[K]) Schedule(key K) {
	s.due.Set(key, struct{}{})
}

func (s *Stage[K]) runBatch() bool {
	if s.due.Len() == 0 {
		return false
	}
	keys := slices.AppendSeq(make([]K, 0, s.due.Len()), s.due.Keys())
	s.due = Map[K, struct{}]{}
	if s.Order != nil {
		keys = s.Order(keys)
	}
	for _, key := range keys {
		s.runTask(key)
	}
	return true
}

func (s *Stage[K]) runTask(key K) {
	if s.engine.Once {
		s.run(nil, key)
		return
	}
	t := s.tasks[key]
	if t == nil {
		t = s.newTask(key)
	}
	t.Forget()
	s.run(t, key)
	if len(t.reads) == 0 {
		delete(s.tasks, key)
	} else {
		s.tasks[key] = t
	}
}

func (s *Stage[K]) newTask(key K) *Task {
	return &Task{schedule: func() { s.Schedule(key) }}
}
