package retry

import "time"

// windowSlots is how finely a window slides: an event is forgotten at most
// 1/windowSlots of the window's length early.
const windowSlots = 20

// A window counts the events of the recent past in a ring of equal time slots.
type window struct {
	width time.Duration // of one slot
	start time.Time     // of the current slot
	slots [windowSlots]int64
	head  int // index of the current slot
	total int64
}

func (w *window) add(now time.Time) {
	w.advance(now)
	w.slots[w.head]++
	w.total++
}

func (w *window) count(now time.Time) int64 {
	w.advance(now)
	return w.total
}

// resize changes the window's length. Its events stay in their slots.
func (w *window) resize(now time.Time, length time.Duration) {
	w.advance(now)
	if width := length / windowSlots; width != w.width {
		w.width, w.start = width, now
	}
}

// advance empties the slots that have expired.
func (w *window) advance(now time.Time) {
	if w.width == 0 {
		return
	}
	steps := now.Sub(w.start) / w.width
	w.start = w.start.Add(steps * w.width)
	for range min(steps, windowSlots) {
		w.head = (w.head + 1) % windowSlots
		w.total -= w.slots[w.head]
		w.slots[w.head] = 0
	}
}
