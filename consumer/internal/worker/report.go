package worker

import (
	"bytes"

	"github.com/sirupsen/logrus"

	"github.com/hookqueue/hookqueue/shared/telemetry"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// report logs a batch of jobs with one write.
func (w *Worker) report(jobs []*job) {
	lines := bytes.NewBuffer(make([]byte, 0, 192*len(jobs)))
	log := &logrus.Logger{Out: lines, Formatter: w.log.Formatter, Level: w.log.GetLevel()}
	for _, j := range jobs {
		w.reportOne(log, j)
	}
	_, _ = lines.WriteTo(w.log.Out)
}

// reportOne counts a job and gives it one line, which names no more of its URL than the host.
func (w *Worker) reportOne(log *logrus.Logger, j *job) {
	if j.move.Back != 0 {
		telemetry.HandBacks.Inc()
		return
	}
	fields := logrus.Fields{"id": j.ID}
	line := &logrus.Entry{Logger: log, Data: fields}
	if j.move.Status == webhook.Failed {
		telemetry.Failures.WithLabelValues(string(j.move.Reason)).Inc()
		fields["reason"] = j.move.Reason
	}
	a := j.attempt
	if a == nil {
		line.Warn("failed without an attempt")
		return
	}
	telemetry.Attempts.WithLabelValues(outcomeLabel(a.Outcome)).Inc()
	telemetry.AttemptDuration.Observe(a.Duration.Seconds())
	fields["destination"], fields["attempt"], fields["duration_ms"] = j.target.Address(), a.Number, a.Duration.Milliseconds()
	if a.StatusCode != 0 {
		fields["status"] = a.StatusCode
	}
	if a.Kind != webhook.Regular {
		fields["kind"] = a.Kind
	}
	if a.Succeeded() {
		w.delivered.Add(1)
		line.Info("delivered")
		return
	}
	// A redirect's error names a path, which may be a secret.
	if a.StatusCode == 0 {
		fields["error"] = a.Error
	}
	if j.move.Wait > 0 {
		fields["retry_in"] = j.move.Wait.String()
	}
	w.failed.Add(1)
	line.Warn("attempt failed")
}

func outcomeLabel(got webhook.Outcome) string {
	switch {
	case got.Succeeded():
		return "success"
	case got.Forbidden:
		return "forbidden"
	case got.Unreachable():
		return "unreachable"
	default:
		return "rejected"
	}
}
