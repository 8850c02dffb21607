package dashboard

import (
	"time"

	"github.com/hookqueue/hookqueue/shared/store"
)

// period is a choice of how far back the chart goes.
type period struct {
	Name         string
	Label, Title phrase
	step         time.Duration
	steps        int
	Ticks        []string // between the first and the last
}

var periods = []period{
	{"1h", "1 hour", "Attempts per minute", time.Minute, 60, []string{"45 min", "30 min", "15 min"}},
	{"24h", "24 hours", "Attempts per 20 minutes", 20 * time.Minute, 72, []string{"18 h", "12 h", "6 h"}},
	{"7d", "7 days", "Attempts per 2 hours", 2 * time.Hour, 84, []string{"6", "5", "4", "3", "2", "1"}},
}

func (p period) length() time.Duration { return p.step * time.Duration(p.steps) }

// chart is drawn in a box that is one unit wide for each bar, and 100 high.
type chart struct {
	Bars              []bar
	Top, Middle       int64
	Delivered, Failed int64
}

type bar struct {
	store.Tally
	// Failures stand on the baseline, where their heights can be compared.
	FailedHeight, DeliveredHeight float64
}

func (b bar) FailedY() float64    { return 100 - b.FailedHeight }
func (b bar) DeliveredY() float64 { return b.FailedY() - b.DeliveredHeight }

func newChart(p period, history []store.Tally, now time.Time) chart {
	c := chart{Bars: make([]bar, p.steps)}
	start := now.Truncate(p.step).Add(p.step - p.length())
	var tallest int64
	for _, tally := range history {
		if tally.Minute.Before(start) {
			continue
		}
		b := &c.Bars[min(int(tally.Minute.Sub(start)/p.step), p.steps-1)] // A consumer's clock may run ahead.
		b.Delivered, b.Failed = b.Delivered+tally.Delivered, b.Failed+tally.Failed
		c.Delivered, c.Failed = c.Delivered+tally.Delivered, c.Failed+tally.Failed
		tallest = max(tallest, b.Delivered+b.Failed)
	}
	c.Top = roundUp(tallest)
	c.Middle = c.Top / 2
	for i := range c.Bars {
		b := &c.Bars[i]
		b.Minute = start.Add(time.Duration(i) * p.step)
		b.FailedHeight, b.DeliveredHeight = c.height(b.Failed), c.height(b.Delivered)
	}
	return c
}

// height keeps one failure among thousands in sight.
func (c chart) height(n int64) float64 {
	if n == 0 {
		return 0
	}
	return max(1, float64(n*1000/c.Top)/10)
}

// Success is a percentage. It never rounds up to 100 while something has failed.
func (c chart) Success() float64 { return float64(c.Delivered*1000/max(1, c.Delivered+c.Failed)) / 10 }

// roundUp gives a round number whose half is whole.
func roundUp(n int64) int64 {
	for scale := int64(1); ; scale *= 10 {
		for _, round := range []int64{2, 4, 6, 8, 10, 12, 16} {
			if round*scale >= n {
				return round * scale
			}
		}
	}
}
