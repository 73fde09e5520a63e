package main

import (
	"fmt"
	"io"
	"sync"
	"time"
)

// A stageProgress says every few seconds what a long run is doing. A short run prints nothing.
type stageProgress struct {
	mutex sync.Mutex
	stage string
	share float64
	timer *time.Timer // nil once stopped
}

func startProgress(w io.Writer, stage string) *stageProgress {
	const interval = 3 * time.Second
	p, start := &stageProgress{stage: stage}, time.Now()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.timer = time.AfterFunc(interval, func() {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		if p.timer == nil {
			return
		}
		done := ""
		if p.share > 0 {
			done = fmt.Sprintf(", %.0f%%", 100*p.share)
		}
		fmt.Fprintf(w, "continuum: %s%s (%s)\n", p.stage, done, time.Since(start).Round(time.Second))
		p.timer.Reset(interval)
	})
	return p
}

func (p *stageProgress) enter(stage string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.stage, p.share = stage, 0
}

// reach records the share of the stage that is done.
func (p *stageProgress) reach(share float64) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.share = share
}

func (p *stageProgress) stop() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.timer != nil {
		p.timer.Stop()
		p.timer = nil
	}
}
