package dataplane

// Hashing through JSON would cost more than all the rest of an export. So the fields
// that most rules have are written out by hand, and only the others go through JSON.
// A test changes every field in turn, and fails if the hash misses one.

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
)

// A hasher collects bytes from which its input could be read back.
type hasher struct{ buf []byte }

func (h *hasher) sum() string {
	sum := sha256.Sum256(h.buf)
	h.buf = h.buf[:0]
	return hex.EncodeToString(sum[:16])
}

func (h *hasher) numbers(numbers ...int) {
	for _, n := range numbers {
		h.buf = binary.AppendUvarint(h.buf, uint64(n))
	}
}

func (h *hasher) texts(texts ...string) {
	buf := h.buf
	for _, text := range texts {
		if buf = binary.AppendUvarint(buf, uint64(len(text))); text != "" {
			buf = append(buf, text...)
		}
	}
	h.buf = buf
}

func (h *hasher) flags(flags ...bool) {
	var bits byte
	for i, flag := range flags {
		if flag {
			bits |= 1 << i
		}
	}
	h.buf = append(h.buf, bits)
}

// optional adds a value that is seldom there.
func optional[T any](h *hasher, value *T) {
	if value == nil {
		h.buf = append(h.buf, 0)
		return
	}
	data, _ := json.Marshal(value) // plain data always has a JSON form
	h.texts(string(data))
}

func hashTexts(texts ...string) string {
	h := hasher{make([]byte, 0, 256)}
	h.texts(texts...)
	return h.sum()
}

func hashBackend(b *Backend) string {
	h := hasher{make([]byte, 0, 256)}
	h.texts(b.Name, b.Ref.Group, b.Ref.Kind, b.Ref.Namespace, b.Ref.Name, string(b.Protocol), b.AppProtocol, b.Address)
	h.numbers(b.Ref.Port)
	if h.flags(b.FixedProtocol, b.Endpoints != nil); b.Endpoints != nil {
		h.texts(b.Endpoints.Namespace, b.Endpoints.Service, b.Endpoints.Name, b.Endpoints.Protocol)
	}
	optional(&h, b.TLS)
	optional(&h, b.RetryBudget)
	h.texts(b.Addresses...)
	return h.sum()
}

func (h *hasher) rules(rules []Rule) string {
	for i := range rules {
		r := &rules[i]
		h.texts(r.Source.Route, r.Source.Name, r.Broken)
		h.numbers(r.Source.Rule, r.Source.Match, len(r.Targets))
		h.flags(r.Guard, r.AnswersPreflights)
		h.match(&r.Match)
		h.steps(r.Steps)
		for _, t := range r.Targets {
			h.numbers(t.Weight)
			h.texts(t.Backend, t.Broken)
			h.steps(t.Steps)
			optional(h, t.Session)
			h.policies(t.Policies)
		}
		optional(h, r.Retry)
		optional(h, r.Timeouts)
		h.policies(r.Policies)
	}
	return h.sum()
}

func (h *hasher) policies(policies []Policy) {
	h.numbers(len(policies))
	for i := range policies {
		optional(h, &policies[i])
	}
}

func (h *hasher) match(m *Match) {
	h.condition(m.Path)
	h.texts(m.Method, m.Scheme)
	for _, fields := range [...][]Field{m.Headers, m.Query, m.Cookies} {
		h.numbers(len(fields))
		for _, f := range fields {
			h.texts(f.Name)
			h.condition(f.Text)
		}
	}
	optional(h, m.Expression)
	optional(h, m.GRPC)
	optional(h, m.Addresses)
}

func (h *hasher) condition(t Text) {
	h.texts(string(t.Type), t.Value)
	h.numbers(len(t.Values))
	h.texts(t.Values...)
}

func (h *hasher) steps(steps []Step) {
	h.numbers(len(steps))
	for _, s := range steps {
		h.texts(string(s.Type), s.Host, s.Extension)
		h.numbers(len(s.Edits))
		for _, e := range s.Edits {
			h.texts(string(e.Op), e.Name, e.Value, e.Pair)
		}
		optional(h, s.Path)
		optional(h, s.CORS)
		optional(h, s.Auth)
		optional(h, s.Redirect)
		optional(h, s.Response)
		optional(h, s.Mirror)
	}
}
