package serve

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"time"

	"github.com/jostle/jostle/rules"
	"github.com/jostle/jostle/rules/proxy"
)

// decisionLog appends a line for each decision: the record, masked, with the decision under the key jostle.
type decisionLog struct {
	file   *os.File
	failed func(error)
}

type logEntry struct {
	Time       time.Time      `json:"time"`
	Door       string         `json:"door"`
	Stage      string         `json:"stage,omitempty"`
	Allow      bool           `json:"allow"`
	Error      string         `json:"error,omitempty"`
	Violations []logViolation `json:"violations"`
}

// logViolation has no message, since one may quote what a rule matched.
type logViolation struct {
	Test      string        `json:"test"`
	Verdict   rules.Verdict `json:"verdict"`
	Action    rules.Action  `json:"action"`
	Elsewhere bool          `json:"elsewhere,omitempty"`
}

func openDecisionLog(path string, failed func(error)) (*decisionLog, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	return &decisionLog{file, failed}, err
}

func (s *server) observe(policy *Policy, o proxy.Outcome) {
	s.metrics.count(o.API, o.Decision, o.Elsewhere)
	if s.decisions != nil {
		s.decisions.write(policy, o)
	}
	if o.Decision.Error != "" {
		s.upstreamNotes.Do(func() { s.Log(o.API + ": " + policy.Mask(o.Decision.Error)) })
	}
}

func (s *server) logFailed(err error) {
	s.metrics.logFailures.Inc()
	s.logNotes.Do(func() { s.Log("the decision log cannot be written: " + err.Error()) })
}

// writeJSON logs nothing of a record that cannot be read, since that cannot be masked.
func (l *decisionLog) writeJSON(policy *Policy, text []byte, decision rules.Decision) {
	var record map[string]any
	if decision.Error == "" {
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		_ = decoder.Decode(&record)
	}
	l.write(policy, proxy.Outcome{API: "check", Record: record, Decision: decision, Related: decision.Violations})
}

func (l *decisionLog) write(policy *Policy, o proxy.Outcome) {
	entry := logEntry{time.Now().UTC(), o.API, o.Stage, o.Decision.Allow, policy.Mask(o.Decision.Error), []logViolation{}}
	for _, v := range o.Decision.Violations {
		entry.Violations = append(entry.Violations, logViolation{v.Test, v.Verdict, v.Action, false})
	}
	for _, v := range o.Elsewhere {
		entry.Violations = append(entry.Violations, logViolation{v.Test, v.Verdict, v.Action, true})
	}
	line := map[string]any{}
	if !slices.ContainsFunc(o.Related, rules.Violation.Redacted) {
		line = concealed(o.Record, policy, o.Related)
	}
	line["jostle"] = entry
	data, err := json.Marshal(line)
	if err == nil {
		_, err = l.file.Write(append(data, '\n'))
	}
	if err != nil {
		l.failed(err)
	}
}
