package target

// A token is this, in unpadded URL-safe base64:
//
//	version (1 byte) | salt (16 bytes) | nonce (12 bytes) | AES-256-GCM(payload)
//
// Every client without a session costs a token, so a busy gateway would pass
// GCM's limit for random nonces within days. Each token therefore has its own
// AES key, HMAC-SHA256(key, version | salt). The rule is the additional data.
//
// The payload is the start in Unix milliseconds, the port, and five strings
// behind their lengths, with all numbers as varints. Zeros pad it so that its
// length says little about the endpoint.
//
// Clients keep tokens across upgrades: a new layout needs a new version, and
// this one must still open.

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"time"
)

const (
	tokenVersion = 1
	tokenHead    = 1 + 16 // version and salt
	tokenPadding = 32
	tokenSealing = 12 + 16 // nonce and tag
)

var tokenEncoding = base64.RawURLEncoding.Strict()

func sealToken(key []byte, rule string, s Session) string {
	head := make([]byte, tokenHead)
	head[0] = tokenVersion
	rand.Read(head[1:])
	return tokenEncoding.EncodeToString(tokenCipher(key, head).Seal(head, nil, s.marshal(), []byte(rule)))
}

// decodeToken returns the bytes of text if it has the shape of a token.
func decodeToken(text string) ([]byte, bool) {
	raw, err := tokenEncoding.DecodeString(text)
	// The decoder skips line breaks, which the length check catches.
	if err != nil || len(text) != tokenEncoding.EncodedLen(len(raw)) {
		return nil, false
	}
	return raw, len(raw) >= tokenHead+tokenPadding+tokenSealing && raw[0] == tokenVersion
}

// openToken opens a result of decodeToken.
func openToken(key []byte, rule string, raw []byte) (Session, bool) {
	payload, err := tokenCipher(key, raw[:tokenHead]).Open(nil, nil, raw[tokenHead:], []byte(rule))
	if err != nil {
		return Session{}, false
	}
	return unmarshalSession(payload)
}

func tokenCipher(key, head []byte) cipher.AEAD {
	mac := hmac.New(sha256.New, key)
	mac.Write(head)
	block, err := aes.NewCipher(mac.Sum(nil))
	if err != nil {
		panic(err) // the key is always 32 bytes
	}
	aead, err := cipher.NewGCMWithRandomNonce(block)
	if err != nil {
		panic(err) // the block is always AES
	}
	return aead
}

// texts lists the strings of a payload, in order.
func (s *Session) texts() [5]*string {
	b := &s.Backend
	return [...]*string{&b.Group, &b.Kind, &b.Namespace, &b.Name, &s.Address}
}

func (s *Session) marshal() []byte {
	b := make([]byte, 0, 4*tokenPadding)
	b = binary.AppendVarint(b, s.Started.UnixMilli())
	b = binary.AppendVarint(b, int64(s.Backend.Port))
	for _, text := range s.texts() {
		b = binary.AppendVarint(b, int64(len(*text)))
		b = append(b, *text...)
	}
	return append(b, make([]byte, tokenPadding-len(b)%tokenPadding)...)
}

func unmarshalSession(b []byte) (s Session, ok bool) {
	ok = true
	number := func() int64 {
		v, n := binary.Varint(b)
		if n <= 0 {
			ok = false
			return 0
		}
		b = b[n:]
		return v
	}
	s.Started = time.UnixMilli(number())
	s.Backend.Port = int(number())
	for _, text := range s.texts() {
		n := number()
		if !ok || n < 0 || n > int64(len(b)) {
			return Session{}, false
		}
		*text, b = string(b[:n]), b[n:]
	}
	return s, true
}
