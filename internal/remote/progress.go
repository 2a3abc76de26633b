package remote

import (
	"fmt"
	"sync"
	"time"
)

// noticeEvery spaces the lines about a run that a server holds up.
const noticeEvery = 15 * time.Second

// progress counts the questions, and says why a run is slow.
type progress struct {
	show, notice func(string)

	mu              sync.Mutex
	asked, answered int
	noticed         time.Time // zero until a server has held up the run
}

func (p *progress) add(asked, answered int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.asked, p.answered = p.asked+asked, p.answered+answered
	if !p.noticed.IsZero() && time.Since(p.noticed) >= noticeEvery {
		p.say(fmt.Sprintf("still asking servers: %d answered", p.answered))
	}
	p.showCount()
}

func (p *progress) waiting(reason string, wait time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if time.Since(p.noticed) >= noticeEvery || wait >= noticeEvery {
		p.say(fmt.Sprintf("%s; waiting %s", reason, wait.Round(time.Second)))
		p.showCount()
	}
}

func (p *progress) say(line string) {
	p.noticed = time.Now()
	if p.notice != nil {
		p.notice(line)
	}
}

func (p *progress) showCount() {
	switch {
	case p.show == nil:
	case p.answered < p.asked:
		p.show(fmt.Sprintf("asking servers: %d of %d answered", p.answered, p.asked))
	default:
		p.show("")
	}
}
