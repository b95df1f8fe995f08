package exercise

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"strings"
	"time"
)

const stateLifetime = 10 * time.Minute

// signer protects the requestState that a client carries between rounds. The
// state names no principal because the server has only one: whoever holds its
// token or its stdin.
type signer struct{ key []byte }

type state struct {
	Expires time.Time         `json:"expires"`
	Answers map[string]string `json:"answers"`
}

func newSigner() signer { return signer{key: []byte(rand.Text())} }

// seal returns state that opens only for the same origin, which is the method,
// name and arguments of the request.
func (s signer) seal(origin []byte, answers map[string]string) (string, error) {
	data, err := json.Marshal(state{Expires: time.Now().Add(stateLifetime).UTC(), Answers: answers})
	if err != nil {
		return "", err
	}
	payload := base64.RawURLEncoding.EncodeToString(data)
	return payload + "." + s.sign(origin, payload), nil
}

func (s signer) open(origin []byte, sealed string) (answers map[string]string, err error) {
	payload, signature, _ := strings.Cut(sealed, ".")
	// Compared as text, since Base64 has several spellings of the same bytes.
	if !hmac.Equal([]byte(signature), []byte(s.sign(origin, payload))) {
		return nil, invalid("requestState was altered, or belongs to another request or server process; start again without it")
	}
	data, err := base64.RawURLEncoding.DecodeString(payload)
	if err != nil {
		return nil, err
	}
	var st state
	if err := json.Unmarshal(data, &st); err != nil {
		return nil, err
	}
	if time.Now().After(st.Expires) {
		return nil, invalid("requestState has expired; start again without it")
	}
	return st.Answers, nil
}

func (s signer) sign(origin []byte, payload string) string {
	digest := sha256.Sum256(origin) // of fixed length, so it cannot run into the payload
	mac := hmac.New(sha256.New, s.key)
	mac.Write(digest[:])
	mac.Write([]byte(payload))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}
