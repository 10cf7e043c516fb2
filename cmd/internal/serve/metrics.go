package serve

import (
	"net/http"
	"slices"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"github.com/jostle/jostle/rules"
)

// metrics has no label that a client chooses.
type metrics struct {
	handler                        http.Handler
	decisions, violations, reloads *prometheus.CounterVec
	checkSeconds                   prometheus.Histogram
	proxying, stale                prometheus.Gauge
	logFailures                    prometheus.Counter
}

func newMetrics() *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(registry)
	counters := func(name, help string, labels ...string) *prometheus.CounterVec {
		return with.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	return &metrics{
		handler:    promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		decisions:  counters("jostle_decisions_total", "Decisions, by door and by outcome: allow, mask, block or error.", "door", "outcome"),
		violations: counters("jostle_violations_total", "Violations, by test and by the action taken.", "test", "action"),
		reloads:    counters("jostle_reloads_total", "Reloads of the policy, by result: ok or refused.", "result"),
		checkSeconds: with.NewHistogram(prometheus.HistogramOpts{
			Name: "jostle_check_seconds", Help: "Time to decide on a record of /v1/check.", Buckets: prometheus.ExponentialBuckets(1e-5, 4, 10),
		}),
		proxying:    with.NewGauge(prometheus.GaugeOpts{Name: "jostle_proxy_requests", Help: "Requests under way in the proxy."}),
		stale:       with.NewGauge(prometheus.GaugeOpts{Name: "jostle_policy_stale", Help: "1 while the policy on disk is refused, and an older one is in force."}),
		logFailures: with.NewCounter(prometheus.CounterOpts{Name: "jostle_log_failures_total", Help: "Decisions that could not be written to the log."}),
	}
}

func (m *metrics) count(door string, decision rules.Decision, elsewhere rules.Violations) {
	violations := append(slices.Clip(decision.Violations), elsewhere...)
	outcome := "allow"
	for _, v := range violations {
		m.violations.WithLabelValues(v.Test, string(v.Action)).Inc()
		if v.Action == rules.ActionMask {
			outcome = "mask"
		}
	}
	if decision.Error != "" {
		outcome = "error"
	} else if !decision.Allow {
		outcome = "block"
	}
	m.decisions.WithLabelValues(door, outcome).Inc()
}

func (m *metrics) reloaded(err error) {
	result, stale := "ok", 0.0
	if err != nil {
		result, stale = "refused", 1
	}
	m.reloads.WithLabelValues(result).Inc()
	m.stale.Set(stale)
}
