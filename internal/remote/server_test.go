package remote

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"golang.org/x/time/rate"

	"github.com/lockcheck/lockcheck/engine"
)

// A stage is a client whose one server is a function, so that a test can run on a made-up clock.
type stage struct {
	*Client
	answer   func(n int64, req *http.Request) (*http.Response, error)
	requests atomic.Int64
	notices  []string
}

func newStage(answer func(n int64, req *http.Request) (*http.Response, error)) *stage {
	s := &stage{answer: answer}
	s.Client = New(Options{AllowPrivateHosts: true, Notice: func(line string) { s.notices = append(s.notices, line) }})
	s.transport.direct, s.transport.proxied = s, s
	return s
}

func (s *stage) RoundTrip(req *http.Request) (*http.Response, error) {
	time.Sleep(10 * time.Millisecond)
	resp, err := s.answer(s.requests.Add(1), req)
	if err == nil {
		resp.Request = req
	}
	return resp, err
}

func status(code int, retryAfter string) (*http.Response, error) {
	w := httptest.NewRecorder()
	if retryAfter != "" {
		w.Header().Set("Retry-After", retryAfter)
	}
	w.WriteHeader(code)
	return w.Result(), nil
}

// getAll asks for many documents at once, and returns the errors and the time that the clock shows afterwards.
func (s *stage) getAll(ctx context.Context, count int) (failures []error, took time.Duration) {
	start, errs := time.Now(), make(chan error)
	for i := range count {
		go func() {
			_, err := s.Get(ctx, engine.Request{URL: fmt.Sprint("https://files.example/", i)})
			errs <- err
		}()
	}
	for range count {
		if err := <-errs; err != nil {
			failures = append(failures, err)
		}
	}
	return failures, time.Since(start)
}

// quota allows so many requests in each minute, and says when the next one begins.
func quota(size int) func() (ok bool, wait time.Duration) {
	var mu sync.Mutex
	used := map[time.Time]int{}
	return func() (bool, time.Duration) {
		mu.Lock()
		defer mu.Unlock()
		minute := time.Now().Truncate(time.Minute)
		used[minute]++
		return used[minute] <= size, time.Until(minute.Add(time.Minute))
	}
}

func steady(perSecond int) func() (ok bool, wait time.Duration) {
	limiter := rate.NewLimiter(rate.Limit(perSecond), perSecond)
	return func() (bool, time.Duration) { return limiter.Allow(), time.Second }
}

func TestALimitIsWaitedOut(t *testing.T) {
	for form, retryAfter := range map[string]func(time.Duration) string{
		"seconds": func(wait time.Duration) string { return fmt.Sprint(int((wait + time.Second - 1) / time.Second)) },
		"date":    func(wait time.Duration) string { return time.Now().Add(wait).UTC().Format(http.TimeFormat) },
		"none":    func(time.Duration) string { return "" },
	} {
		for name, limit := range map[string]struct {
			start  func(int) func() (bool, time.Duration)
			size   int
			within time.Duration
		}{
			"1 a second": {steady, 1, 220 * time.Second}, "20 a second": {steady, 20, 15 * time.Second}, "60 a minute": {quota, 60, 250 * time.Second},
		} {
			t.Run(form+"/"+name, func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					allow := limit.start(limit.size)
					s := newStage(func(int64, *http.Request) (*http.Response, error) {
						if ok, wait := allow(); !ok {
							return status(http.StatusTooManyRequests, retryAfter(wait))
						}
						return status(http.StatusOK, "")
					})
					failures, took := s.getAll(t.Context(), 200)
					if len(failures) > 0 || took > limit.within || s.requests.Load() > 230 {
						t.Errorf("%d requests in %s left %v", s.requests.Load(), took, failures)
					}
					if len(s.notices) == 0 || len(s.notices) > 20 || !strings.HasPrefix(s.notices[0], "files.example has had too many requests; waiting ") {
						t.Errorf("the notices were %q", s.notices)
					}
				})
			})
		}
	}
}

func TestAServerThatNeverRelentsIsGivenUp(t *testing.T) {
	for _, c := range []struct {
		code             int
		retryAfter, says string
		within           time.Duration
	}{
		{429, "3600", "too many requests, and asks for a wait of 1h0m0s", time.Second},
		{503, "3600", "503 Service Unavailable, and asks for a wait", time.Second},
		{429, "", "too many requests, and still refuses after 15s", longestGuess},
		{429, "0", "still refuses", longestGuess},
		{429, "1", "still refuses", longestGuess},
		{429, "-5", "still refuses", longestGuess},
		{429, "60", "still refuses after 1m0s", longestWait},
		{500, "", "answered 500 Internal Server Error, 4 times", 5 * time.Second},
		{503, "", "answered 503 Service Unavailable, 4 times", 5 * time.Second},
		{0, "", "was silent for 15s", 16 * time.Second},
	} {
		synctest.Test(t, func(t *testing.T) {
			s := newStage(func(_ int64, req *http.Request) (*http.Response, error) {
				if c.code == 0 {
					<-req.Context().Done()
					return nil, req.Context().Err()
				}
				return status(c.code, c.retryAfter)
			})
			failures, took := s.getAll(t.Context(), 200)
			if len(failures) != 200 || took > c.within || s.requests.Load() > 2*maxConcurrent*maxTries {
				t.Errorf("%+v: %d failures and %d requests in %s", c, len(failures), s.requests.Load(), took)
			}
			for _, err := range failures {
				wantError(t, err, c.says)
			}
		})
	}
}

func TestOneRefusedRequestHoldsUpNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var refused atomic.Pointer[string]
		s := newStage(func(_ int64, req *http.Request) (*http.Response, error) {
			if refused.CompareAndSwap(nil, &req.URL.Path); *refused.Load() == req.URL.Path {
				return status(http.StatusTooManyRequests, "1")
			}
			return status(http.StatusOK, "")
		})
		if failures, took := s.getAll(t.Context(), 200); len(failures) != 1 || took > 5*time.Minute {
			t.Errorf("%d failures in %s", len(failures), took)
		}
	})
}

var errReset = &net.OpError{Op: "read", Err: syscall.ECONNRESET}

func TestOneSetbackCostsLittle(t *testing.T) {
	for name, first := range map[string]func() (*http.Response, error){
		"429":   func() (*http.Response, error) { return status(http.StatusTooManyRequests, "") },
		"503":   func() (*http.Response, error) { return status(http.StatusServiceUnavailable, "") },
		"reset": func() (*http.Response, error) { return nil, errReset },
		"reset in the body": func() (*http.Response, error) {
			return &http.Response{StatusCode: http.StatusOK, ContentLength: -1, Body: io.NopCloser(iotest.ErrReader(errReset))}, nil
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			s := newStage(func(n int64, _ *http.Request) (*http.Response, error) {
				if n == 1 {
					return first()
				}
				return status(http.StatusOK, "")
			})
			if failures, took := s.getAll(t.Context(), 200); len(failures) > 0 || took > 5*time.Second || s.requests.Load() != 201 {
				t.Errorf("%s: %d requests in %s left %v", name, s.requests.Load(), took, failures)
			}
		})
	}
}

func TestWhatMayHaveBeenDoneIsNotRepeated(t *testing.T) {
	for _, code := range []int{0, http.StatusServiceUnavailable} {
		s := newStage(func(int64, *http.Request) (*http.Response, error) {
			if code == 0 {
				return nil, errReset
			}
			return status(code, "1")
		})
		const address = "https://files.example/"
		_, _ = s.Send(t.Context(), Call{Method: http.MethodPut, URL: address, Body: strings.NewReader("data"), Size: 4})
		if resp, err := (&http.Client{Transport: s.transport}).Post(address, "text/plain", strings.NewReader("data")); err == nil {
			resp.Body.Close()
		}
		if s.requests.Load() != 2 {
			t.Errorf("%d: two calls made %d requests", code, s.requests.Load())
		}
	}
}

func TestAWaitCanBeInterrupted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newStage(func(int64, *http.Request) (*http.Response, error) { return status(http.StatusTooManyRequests, "60") })
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if failures, took := s.getAll(ctx, 20); len(failures) != 20 || took != time.Second {
			t.Errorf("%d failures after %s", len(failures), took)
		}
	})
}

func TestAWaitIsCountedOnTheServersClock(t *testing.T) {
	for name, value := range map[string]string{"Retry-After": "Thu, 01 Jan 1970 00:18:10 GMT", "X-Ratelimit-Reset": "1090"} {
		if wait, _ := statedWait(http.Header{"Date": {"Thu, 01 Jan 1970 00:16:40 GMT"}, name: {value}}); wait != 90*time.Second {
			t.Errorf("%s gives %s", name, wait)
		}
	}
}
