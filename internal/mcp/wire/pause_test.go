package wire

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/time/rate"
)

func TestWaitsThatOverlapStopTheClockOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log Transcript
		began := log.Now()
		time.Sleep(time.Second)
		first := log.hold()
		log.Pause(2 * time.Second)
		second := log.hold()
		time.Sleep(3 * time.Second)
		first()
		time.Sleep(time.Second)
		log.Pause(time.Second)
		second()
		time.Sleep(3 * time.Second)
		if got := log.Now().Sub(began); got != 3*time.Second {
			t.Errorf("the clock has run for %v; want 3s", got)
		}
	})
}

type endpointOnly struct{}

func (endpointOnly) RoundTrip(req *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	recorder.Header().Set("Content-Type", MediaStream)
	_, err := recorder.WriteString("event: endpoint\ndata: /message\n\n")
	resp := recorder.Result()
	resp.Request = req
	return resp, err
}

func TestAStreamMayWaitForItsTurnBeyondTheTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limiter := rate.NewLimiter(rate.Every(time.Minute), 1)
		limiter.Reserve()
		conn := NewHTTP(&url.URL{Scheme: "http", Host: "localhost"}, Route{Client: &http.Client{Transport: endpointOnly{}}, Limiter: limiter})
		defer conn.Close()
		if err := conn.OpenSSE(t.Context(), time.Second); err != nil {
			t.Error(err)
		}
	})
}
